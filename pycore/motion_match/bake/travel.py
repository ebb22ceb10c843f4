"""Separates a clip into a pose that stays in place and the path that carries it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.bake import spans
from motion_match.bake.body import Body
from motion_match.bake.choices import Choice
from motion_match.bake.documents.motion_file import MotionFile
from motion_match.bake.guesses import Notes
from motion_match.bake.hips_path import path_of_hips
from motion_match.bake.in_place import measure_velocity, steady_path
from motion_match.bake.motion import (
    FRONT,
    GROUND,
    GroundPath,
    Motion,
    ancestors,
    length,
    subtree,
    turn,
    wrap,
    yaw_of,
)
from motion_match.bake.sampling import Sampled
from motion_match.errors import MotionMatchError

PathSource = Literal["declared", "feet", "root", "hips", "file"]

_SIDELONG = np.radians(75)
"""How far an animator may turn the body from the character's front, as in a strafe."""


@dataclass(frozen=True)
class Travel:
    motion: Motion
    """In the character's frame."""
    path: GroundPath
    source: PathSource
    velocity: Floats | None
    """Of an in-place clip that keeps one."""
    untouched: bool
    """Whether the motion is still the clip's own."""


def separate_travel(body: Body, choice: Choice, sampled: Sampled, notes: Notes) -> Travel:
    entry, frames = choice.entry, len(sampled.motion)
    heading = np.radians(entry.heading_degrees or 0.0)
    source, own = _own_path(body, choice, sampled)
    motion, path = sampled.motion, own or GroundPath.still(frames)
    untouched = own is None and heading == 0
    if not untouched:
        path = GroundPath(path.positions, path.yaws - heading)
        motion = _with_root_at_rest(body, path.taken_out_of(motion), motion)

    if entry.declares_path:
        velocity = np.array(entry.velocity or (0.0, 0.0, 0.0))
        turn_rate = np.radians(entry.turn_degrees_per_second or 0.0)
        return Travel(
            motion, steady_path(velocity, turn_rate, frames, sampled.step), "declared", velocity, untouched
        )
    if choice.motion_file:
        return Travel(motion, _path_of_file(choice.motion_file, sampled.times), "file", None, untouched)
    if entry.path != "feet" and source and (entry.path or not _on_a_treadmill(body, sampled, path)):
        return Travel(motion, path, source, None, untouched)
    velocity = _velocity_of_feet(body, motion, sampled, notes)
    return Travel(motion, steady_path(velocity, 0, frames, sampled.step), "feet", velocity, untouched)


def _own_path(body: Body, choice: Choice, sampled: Sampled) -> tuple[PathSource | None, GroundPath | None]:
    """The travel that is in the clip itself; None for a clip that stays at the origin and faces front."""
    asked, motion = choice.entry.path, sampled.motion
    root = _path_of_root(body, motion)
    if asked == "root":
        if root is None:
            raise MotionMatchError(
                f"{choice.place}.path: {choice.asset.path.name} has no root bone above its hips. "
                'Use "hips", or name the "root" under "bones".'
            )
        return "root", root
    if asked != "hips":
        if root is not None and _carries_the_body(body, motion, root):
            return "root", root
        if _stays_in_place(body, sampled, choice.entry.heading_degrees is not None):
            return None, None
    return "hips", _facing_as_authored(body, sampled, path_of_hips(body, motion, sampled.step, sampled.loop))


def _path_of_root(body: Body, motion: Motion) -> GroundPath | None:
    if (root := body.roles.get("root")) is None:
        return None
    turned = quaternions.multiply(motion.rotations[:, root], quaternions.inverse(body.rest.rotations[root]))
    yaws = np.unwrap(yaw_of(quaternions.rotate(turned, FRONT)))
    return GroundPath((motion.positions[:, root] - turn(body.rest.positions[root], yaws)) * GROUND, yaws)


def _carries_the_body(body: Body, motion: Motion, root: GroundPath) -> bool:
    """Whether the root moves, and the hips both travel and turn with it."""
    moves = length(np.ptp(root.positions, axis=0)) > 0.02 * body.leg or np.ptp(root.yaws) > np.radians(2)
    strays = length(motion.positions[:, body.roles["hips"]] * GROUND - root.positions) > body.leg
    askew = np.abs(wrap(body.facing(motion) - root.yaws)) > _SIDELONG
    return bool(moves and strays.mean() < 0.2 and askew.mean() < 0.35)


def _stays_in_place(body: Body, sampled: Sampled, any_heading: bool) -> bool:
    hips, facing = sampled.motion.positions[:, body.roles["hips"]] * GROUND, body.facing(sampled.motion)
    rests_at = body.rest.positions[body.roles["hips"]] * GROUND
    lenient = body.authored or sampled.loop
    travel = (0.35 if body.authored and not sampled.loop else 0.12) * body.leg
    return bool(
        length(hips[-1] - hips[0]) < travel
        and min(length(hips).max(), length(hips - rests_at).max()) < (0.6 if lenient else 0.25) * body.leg
        and abs(facing[-1] - facing[0]) < np.radians(20)
        and (any_heading or abs(wrap(facing.mean())) < (_SIDELONG if lenient else np.radians(15)))
    )


def _facing_as_authored(body: Body, sampled: Sampled, path: GroundPath) -> GroundPath:
    """An animator's straight loop faces the file's front, even where its hips are turned toward its travel."""
    facing, travel = float(wrap(path.yaws.mean())), path.positions[-1] - path.positions[0]
    if not (body.authored and sampled.loop and np.ptp(path.yaws) < np.radians(5) and abs(facing) < _SIDELONG):
        return path
    walks_askew = abs(facing) > np.radians(10) and abs(wrap(yaw_of(travel) - facing)) < np.radians(8)
    return path if walks_askew else GroundPath(path.positions, np.zeros_like(path.yaws))


def _on_a_treadmill(body: Body, sampled: Sampled, path: GroundPath) -> bool:
    """Whether the planted feet slide under a body that goes nowhere much."""
    pace = float(spans.speeds(path.positions, sampled.step).mean())
    if np.ptp(path.yaws) > np.radians(45):
        return False
    slide, agreement = measure_velocity(sampled.motion.positions[:, body.toes], sampled.step, body.size)
    return bool(agreement > 0.5 and length(slide) > 2 * pace)


def _velocity_of_feet(body: Body, motion: Motion, sampled: Sampled, notes: Notes) -> Floats:
    toes = motion.positions[:, body.toes]
    velocity, agreement = measure_velocity(toes, sampled.step, body.size)
    # In a step, one foot passes the other. Feet that move together are jumping or dangling.
    apart = (toes[:, 0] - toes[:, 1]) @ quaternions.normalize(velocity)
    if np.ptp(apart) < 0.15 * body.leg or (not sampled.loop and len(spans.runs(apart > apart.mean())) < 2):
        return np.zeros(3)
    velocity = np.round(velocity, 3) + 0.0
    text = f"in place; its planted feet give {length(velocity):.2f} m/s, as {velocity.tolist()}"
    if agreement < 0.6:
        notes.doubt("velocity", f"{text}, but they keep no steady speed")
    else:
        notes.guess("velocity", text)
    return velocity


def _path_of_file(file: MotionFile, times: Floats) -> GroundPath:
    points = [point if len(point) == 3 else (point[0], 0.0, point[1]) for point in file.positions]
    columns = [*np.transpose(points), np.unwrap(file.yaws or np.zeros(len(file.times)))]
    # Past either end the path keeps its speed, so that a loop's added last key does not stand still.
    inside = np.clip(times, file.times[0], file.times[-1])
    beyond = np.clip(times - inside, 0, 2 * (times[1] - times[0])) / (file.times[-1] - file.times[-2])
    *position, yaws = (np.interp(inside, file.times, c) + beyond * (c[-1] - c[-2]) for c in columns)
    return GroundPath(np.stack(position, axis=1), yaws)


def _with_root_at_rest(body: Body, in_place: Motion, travelling: Motion) -> Motion:
    """Bones that did not travel with the body, such as a root left at the origin, come along at rest."""
    hips = body.roles["hips"]
    stayed = length(np.ptp(travelling.positions, axis=0)) < 1e-4 * body.leg
    stayed &= ~subtree(body.parents, hips)
    for bone in (*ancestors(body.parents, hips)[:-1],):
        stayed[bone] = True
    stayed[body.landmarks] = False
    in_place.positions[:, stayed] = body.rest.positions[stayed]
    in_place.rotations[:, stayed] = body.rest.rotations[stayed]
    return in_place
