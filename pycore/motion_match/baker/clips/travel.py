"""Separates a clip into a pose that stays in place and the path that carries it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.hips_path import path_of_hips
from motion_match.baker.clips.in_place import STILL, Pace, ToeTracks
from motion_match.baker.clips.named_gait import pace_by_name
from motion_match.baker.clips.sampling import Sampled
from motion_match.baker.documents.motion_file import MotionFile
from motion_match.baker.guesses import Choices, Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import (
    FRONT,
    GROUND,
    UP,
    GroundPath,
    Motion,
    ancestors,
    length,
    subtree,
    turn,
    wrap,
    yaw_of,
)
from motion_match.base.errors import MotionMatchError

PathSource = Literal["declared", "feet", "root", "hips", "file"]

_SIDELONG = np.radians(75)
"""How far an animator may turn the body from the character's front, as in a strafe."""
_GOES_NOWHERE: Choices = {"It goes nowhere": {"velocity": [0, 0, 0], "path": None}, "Leave it out": None}


@dataclass(frozen=True)
class Travel:
    motion: Motion
    """In the character's frame."""
    path: GroundPath
    source: PathSource
    pace: Pace | None
    """Of an in-place clip that keeps a steady one."""
    untouched: bool
    """Whether the motion is still the clip's own."""


def separate_travel(body: Body, source: SourceClip, sampled: Sampled, notes: Notes) -> Travel:
    entry, frames = source.entry, len(sampled.motion)
    heading = np.radians(entry.heading_degrees or 0.0)
    path_source, own = _own_path(body, source, sampled)
    if (
        source.moves
        and not source.motion_file
        and not entry.declares_path
        and (rise := _rise(body, sampled)) is not None
    ):
        level = own or GroundPath.still(frames)
        path_source, own = path_source or "hips", GroundPath(level.positions + np.outer(rise, UP), level.yaws)
    motion, path = sampled.motion, own or GroundPath.still(frames)
    untouched = own is None and not heading
    if not untouched:
        path = GroundPath(path.positions, path.yaws - heading)
        motion = _with_root_at_rest(body, path.taken_out_of(motion), motion)

    if source.motion_file:
        return Travel(motion, _path_of_file(source.motion_file, sampled.times), "file", None, untouched)
    if entry.declares_path:
        pace = Pace(
            np.array(entry.velocity or (0.0, 0.0, 0.0)), np.radians(entry.turn_degrees_per_second or 0.0)
        )
        return Travel(motion, pace.path(frames, sampled.step), "declared", pace, untouched)
    if (
        entry.path != "feet"
        and path_source
        and (entry.path or source.moves or not _on_a_treadmill(body, source, sampled, path))
    ):
        return Travel(motion, path, path_source, None, untouched)
    pace = _pace_of_feet(body, source, motion, sampled, notes)
    steady = pace if pace.velocity.ndim == 1 else None
    return Travel(motion, pace.path(frames, sampled.step), "feet", steady, untouched)


def _own_path(
    body: Body, source: SourceClip, sampled: Sampled
) -> tuple[PathSource | None, GroundPath | None]:
    """The travel that is in the clip itself; None for a clip that stays at the origin and faces front."""
    asked, motion = source.entry.path, sampled.motion
    root = _path_of_root(body, motion)
    if asked == "root":
        if root is None:
            raise MotionMatchError(
                f"{source.place}.path: {source.asset.path.name} has no root bone above its hips. "
                'Use "hips", or name the "root" under "bones".'
            )
        return "root", root
    hips = motion.positions[:, body.roles["hips"]]
    named = source.words & (clip_names.IDLE | clip_names.GAIT) and "turn" not in source.words
    sways = (named or body.legless) and body.authored and sampled.loop and asked is None and not source.moves
    if (
        sways
        and length(hips[-1] - hips[0]) < 0.02 * body.leg
        and np.abs(wrap(body.facing(motion))).max() < _SIDELONG
    ):
        return None, None
    if asked != "hips":
        if root is not None and _carries_the_body(body, motion, root, _is_an_action(source, sampled)):
            if source.moves or not _shadows_the_hips(body, sampled, root):
                return "root", root
        elif _stays_in_place(body, source, sampled):
            return None, None
    path = path_of_hips(body, motion, sampled.step, sampled.loop)
    return "hips", _facing_as_authored(body, source, sampled.loop, path)


def _rise(body: Body, sampled: Sampled) -> Floats | None:
    """How high an action has taken the body in each frame: as its root says, or else if it ends on another
    level."""
    heights = sampled.motion.positions[..., 1]
    root = body.roles.get("root")
    if root is not None and np.ptp(heights[:, root]) > 0.1 * body.leg:
        rise = heights[:, root] - body.rest.positions[root, 1]
        if (
            rise.min() > -0.1 * body.leg or body.upright(sampled.motion)[-1]
        ):  # Else the root is the hips' shadow.
            return np.asarray(rise)
    toes, hips = heights[:, body.toes].min(axis=1), heights[:, body.roles["hips"]]
    gain = float(toes[-1] - toes[0])
    if body.legless or abs(gain) < 0.25 * body.leg or abs(hips[-1] - hips[0] - gain) > 0.5 * body.leg:
        return None
    so_far = np.maximum.accumulate(np.maximum((hips - hips[0]) * np.sign(gain), 0))
    return np.asarray(gain * so_far / max(so_far[-1], 1e-9))


def _path_of_root(body: Body, motion: Motion) -> GroundPath | None:
    if (root := body.roles.get("root")) is None:
        return None
    turned = quaternions.multiply(motion.rotations[:, root], quaternions.inverse(body.rest.rotations[root]))
    yaws = np.unwrap(yaw_of(quaternions.rotate(turned, FRONT)))
    return GroundPath((motion.positions[:, root] - turn(body.rest.positions[root], yaws)) * GROUND, yaws)


def _carries_the_body(body: Body, motion: Motion, root: GroundPath, may_spin: bool) -> bool:
    """Whether the root moves, and the hips both travel and turn with it."""
    moves = length(np.ptp(root.positions, axis=0)) > 0.02 * body.leg or np.ptp(root.yaws) > np.radians(2)
    strays = length(motion.positions[:, body.roles["hips"]] * GROUND - root.positions) > body.leg
    askew = np.abs(wrap(body.facing(motion) - root.yaws)) > _SIDELONG
    return bool(moves and strays.mean() < 0.2 and (may_spin or askew.mean() < 0.35))


def _shadows_the_hips(body: Body, sampled: Sampled, root: GroundPath) -> bool:
    """Whether the root is just the hips dropped to the floor, with all their sway, as in much mocap."""
    hips = root.taken_out_of(sampled.motion[:, [body.roles["hips"]]]).positions[:, 0] * GROUND
    velocities = turn(np.gradient(root.positions, sampled.step, axis=0), -root.yaws)
    surges = (velocities - spans.blur(velocities, 0.15 / sampled.step)) > 0.03 * body.size
    count = max(len(spans.runs(along_an_axis)) for along_an_axis in surges.T)
    sways = count >= max(2 if sampled.loop else 4, 0.3 * len(hips) * sampled.step)
    return sways and bool(length(hips.std(axis=0)) < 0.015 * body.leg)


def _is_an_action(source: SourceClip, sampled: Sampled) -> bool:
    """An attack or the like lunges, twists and shifts its feet without meaning to go anywhere."""
    named = source.words & clip_names.ACTION and not source.words & (clip_names.WALK | clip_names.RUN)
    return bool((source.moves or (named and not sampled.loop)) and source.entry.path is None)


def _stands(body: Body, source: SourceClip, sampled: Sampled) -> bool:
    """An animator's idle may shift its feet and sway, and still goes nowhere."""
    named = source.words & clip_names.IDLE and not source.words & (clip_names.GAIT | {"turn"})
    return bool(named and sampled.loop and body.authored and source.entry.path is None)


def _stays_in_place(body: Body, source: SourceClip, sampled: Sampled) -> bool:
    any_heading = source.entry.heading_degrees is not None
    hips, facing = sampled.motion.positions[:, body.roles["hips"]] * GROUND, body.facing(sampled.motion)
    if body.authored and _is_an_action(source, sampled):
        return bool(length(hips[-1] - hips[0]) < (1.0 if "root" in body.roles else 0.35) * body.leg)
    rests_at = body.rest.positions[body.roles["hips"]] * GROUND
    lenient = body.authored or sampled.loop
    travel = (0.35 if body.authored and not sampled.loop else 0.12) * body.leg
    return bool(
        length(hips[-1] - hips[0]) < travel
        and min(length(hips).max(), length(hips - rests_at).max()) < (0.6 if lenient else 0.25) * body.leg
        and abs(facing[-1] - facing[0]) < (_SIDELONG if "strafe" in source.words else np.radians(20))
        and (any_heading or abs(wrap(facing.mean())) < (_SIDELONG if lenient else np.radians(15)))
    )


def _facing_as_authored(body: Body, source: SourceClip, loop: bool, path: GroundPath) -> GroundPath:
    """An animator's straight loop or strafe faces the file's front, however far its hips are turned."""
    facing, travel = float(wrap(path.yaws.mean())), path.positions[-1] - path.positions[0]
    straight = (loop and np.ptp(path.yaws) < np.radians(5)) or "strafe" in source.words
    walks_askew = abs(facing) > np.radians(10) and abs(wrap(yaw_of(travel) - facing)) < np.radians(8)
    if body.authored and straight and not walks_askew and np.abs(wrap(path.yaws)).max() < _SIDELONG:
        return GroundPath(path.positions, np.zeros_like(path.yaws))
    return path


def _on_a_treadmill(body: Body, source: SourceClip, sampled: Sampled, path: GroundPath) -> bool:
    """Whether the planted feet slide under a body that goes nowhere much."""
    if np.ptp(path.yaws) > np.radians(45):
        return False
    if (
        sampled.loop
        and source.words & clip_names.GAIT
        and length(path.positions[-1] - path.positions[0]) < 0.02 * body.leg
    ):
        return True
    slide, agreement = ToeTracks(body, sampled.motion, sampled.step).steady_pace()
    return bool(
        agreement > 0.5 and length(slide.velocity) > 2 * spans.speeds(path.positions, sampled.step).mean()
    )


def _pace_of_feet(body: Body, source: SourceClip, motion: Motion, sampled: Sampled, notes: Notes) -> Pace:
    toes, words = ToeTracks(body, motion, sampled.step), source.words
    leaves_the_ground = words & clip_names.IN_THE_AIR
    if leaves_the_ground and not words & (clip_names.WALK | clip_names.RUN):
        return STILL
    goes = words & clip_names.GAIT and not (leaves_the_ground or source.moves or "turn" in words)
    if (
        goes
        and sampled.loop
        and body.authored
        and (named := pace_by_name(body, toes, words, source.insists, notes))
    ):
        return named
    if (
        _stands(body, source, sampled)
        or body.legless
        or _is_an_action(source, sampled)
        or not (goes or toes.takes_steps(body.leg))
    ):
        return STILL
    pace, agreement = toes.steady_pace()
    if not (sampled.loop or leaves_the_ground) and len(motion) > 3:
        changing = toes.changing_pace()
        wander = length(changing.velocity - pace.velocity).max() / (length(pace.velocity) + 0.5 * body.size)
        if wander > 0.3 or np.ptp(changing.turn_rate) > np.radians(30):
            if source.entry.path is None:
                text = "in place, at a pace that changes; its path is pieced together from its steps"
                notes.doubt("path", text, {"Follow its steps": {"path": "feet"}, **_GOES_NOWHERE})
            return changing
    pace = Pace(np.round(pace.velocity, 3) + 0.0, np.radians(np.round(np.degrees(pace.turn_rate), 1)))
    if not pace.velocity.any() and not pace.turn_rate:
        return pace
    text = f"in place; its planted feet give {length(pace.velocity):.2f} m/s, as {pace.velocity.tolist()}"
    if pace.turn_rate:
        text += f", turning {np.degrees(pace.turn_rate):.0f} degrees a second"
    if agreement < 0.6 and not leaves_the_ground:
        choices = {"Keep that speed": {"velocity": pace.velocity.tolist(), "path": None}, **_GOES_NOWHERE}
        notes.doubt("velocity", f"{text}, but they keep no steady speed", choices)
    else:
        notes.guess("velocity", text)
    return pace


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
    stayed[ancestors(body.parents, hips)] = True
    stayed[body.landmarks] = False
    in_place.positions[:, stayed] = body.rest.positions[stayed]
    in_place.rotations[:, stayed] = body.rest.rotations[stayed]
    return in_place
