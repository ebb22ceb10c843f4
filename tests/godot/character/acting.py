"""Plays characters in Godot, and measures what they showed."""

import textwrap
from pathlib import Path

import numpy as np

from tests.godot.harness import Project

_MEMBERS = """
const Actor := preload("res://actor.gd")
var actors := {}

func spawn(key: String, source: String, database: String, properties := {}) -> Actor:
    actors[key] = Actor.new(source, database, properties)
    root.add_child(actors[key])
    return actors[key]

func hold(stick: Vector3, seconds: float) -> void:
    for actor in actors.values():
        actor.stick = stick
    await frames(roundi(seconds / root.get_process_delta_time() * Engine.time_scale))

func box(size: Vector3, at: Vector3, body: PhysicsBody3D = null) -> PhysicsBody3D:
    body = body if body else StaticBody3D.new()
    var shape := CollisionShape3D.new()
    shape.shape = BoxShape3D.new()
    shape.shape.size = size
    body.add_child(shape)
    body.position = at
    root.add_child(body)
    return body

func _finish() -> void:
    for key in actors:
        if is_instance_valid(actors[key]):
            report(key, actors[key].frames)
"""


class Stage(Project):
    """A project that has actor.gd. Its scripts get `spawn`, `hold` and `box`."""

    def __init__(self, godot, folder, settings=""):
        super().__init__(godot, folder, settings)
        self.copy(Path(__file__).with_name("actor.gd"))

    def play(self, body, *, members="", **options):
        """As `run`; each actor's frames are reported under its key."""
        script = textwrap.dedent(body) + "\n_finish()"
        return self.run(script, members=_MEMBERS + textwrap.dedent(members), **options)


class Take:
    """One actor's frames. Its first two bones are the toes, and the third is the hips."""

    def __init__(self, frames, fps=60):
        self.fps = fps
        self.clips = [frame["clip"] for frame in frames]
        self.bones, self.positions, self.yaws, self.times, self.switches = (
            np.array([frame[key] for frame in frames])
            for key in ("bones", "position", "yaw", "time", "switches")
        )

    def span(self, start, end):
        return slice(round(start * self.fps), round(end * self.fps))

    def clip_at(self, seconds):
        return self.clips[round(seconds * self.fps)]

    def velocity(self, start, end):
        return np.diff(self.positions[self.span(start, end)], axis=0).mean(axis=0) * self.fps

    def slide(self, start, end, ground_velocity=(0, 0, 0)):
        """The mean ground speed of the slower toe."""
        velocities = np.diff(self.bones[self.span(start, end), :2], axis=0) * self.fps - ground_velocity
        return np.linalg.norm(velocities[..., ::2], axis=-1).min(axis=1).mean()

    def largest_step(self, start, end):
        """How far any bone went in one frame, relative to the body."""
        local = (self.bones - self.positions[:, None])[self.span(start, end)]
        return np.linalg.norm(np.diff(local, axis=0), axis=-1).max()

    def pop(self, start, end):
        """The largest acceleration of any bone."""
        return (
            np.linalg.norm(np.diff(self.bones[self.span(start, end)], 2, axis=0), axis=-1).max() * self.fps**2
        )
