"""What would look wrong in one clip. Limits are for a person, in metres, and scale with the body's size."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion_match.assets.quaternions import Floats, angle_between
from motion_match.baker import spans
from motion_match.baker.motion import GROUND, length, turn
from motion_match.project.checks.findings import Finding
from motion_match.project.checks.playback import Playback

_TOES = ("left_toe", "right_toe")
_FEET = ("left_foot", "right_foot", *_TOES)
_AIRBORNE = ("jump", "fall")

_LOOP_GAP = 0.05
_DEEP = 0.05
_NOTICED = 0.15
"""Seconds."""
_HIGHEST = 0.2
_SPEED_SHARE, _SPEED_SLACK = 0.12, 0.05
_LOW = 0.01
_SLIDE = 0.3
_JUMP = 0.15
_FLIP = np.radians(100)


def check_clip(playback: Playback, size: float, loop_gap: float) -> Iterator[Finding]:
    if loop_gap > _LOOP_GAP * size:
        yield _finding(
            playback,
            "loop",
            f"the loop does not close: its last pose is {_cm(loop_gap)} from its first, and spreading that "
            'over the clip bends it. Trim it to a cycle with "start" and "end", or set "loop": false.',
        )
    in_place = playback.clip.path_source in ("feet", "declared") and not playback.tagged(_AIRBORNE).any()
    if in_place and not playback.clip.loop and length(playback.velocities[0]) > 0.2 * size:
        text = 'it travels at a steady speed but is no loop, so it ends mid-stride. Set "loop": true.'
        yield _finding(playback, "loop", text)
    yield from _floor(playback, size)
    yield from _speed(playback, size)
    yield from _jumps(playback, size)


def _floor(playback: Playback, size: float) -> Iterator[Finding]:
    lowest = (playback.positions(*_FEET)[..., 1] + playback.path.positions[:, 1:2]).min(axis=1)
    below, airborne = lowest < -_DEEP * size, playback.tagged(_AIRBORNE)
    # In mocap, a toe often dips a little as it pushes off, too briefly to be seen.
    if np.sum(below & ~airborne) * playback.step > _NOTICED or lowest.min() < -2 * _DEEP * size:
        seconds = below.sum() * playback.step
        text = (
            f"a foot goes {_cm(-lowest.min())} through the floor, for {seconds:.2g} s. "
            'Trim that part, bar it with "no_entry", or correct "floor".'
        )
        yield _finding(playback, "floor", text, int(lowest.argmin()))
    elif lowest.min() > _HIGHEST * size and not airborne.any():
        text = f'the feet stay {_cm(lowest.min())} above the floor. Correct "floor", or tag it "jump".'
        yield _finding(playback, "floor", text)


def _speed(playback: Playback, size: float) -> Iterator[Finding]:
    """Whether the feet go along with the path."""
    if playback.tagged(_AIRBORNE).mean() > 0.5:
        return
    toes, velocities = playback.positions(*_TOES), playback.velocities * GROUND
    velocity = velocities.mean(axis=0)
    steady = length(velocities - velocity).max() < 0.1 * length(velocity) + 1e-3
    slides = np.diff(playback.path.carry(toes), axis=0) * GROUND / playback.step
    if steady and playback.clip.path_source != "feet":
        heights = np.maximum(toes[1:, :, 1], toes[:-1, :, 1])
        low = heights < np.percentile(heights, 10, axis=0) + _LOW * size
        given = velocity - turn(slides, -playback.path.yaws[1:, None])[low]
        measured = np.median(given, axis=0)
        agreement = np.mean(length(given - measured) < 0.25 * length(measured) + _SPEED_SLACK * size)
        allowed = _SPEED_SHARE * max(length(measured), length(velocity)) + _SPEED_SLACK * size
        # Hand-keyed feet may keep no one speed, and then any that they often have will do.
        if agreement > 0.4 and np.mean(length(given - velocity) < allowed) < 0.2:
            whose = "declared speed" if playback.clip.path_source == "declared" else "path's speed"
            text = (
                f"its {whose}, {_described(velocity)}, disagrees with its feet, which give "
                f'{_described(measured)}, so they will slide. Set "path": "feet" in place of it.'
            )
            yield _finding(playback, "speed", text)
        return
    slower = length(slides).min(axis=1)
    # A runner is in the air for most of the time, so only the stillest frames tell.
    if (slide := np.percentile(slower, 15)) > _SLIDE * size + 0.15 * length(velocities).mean():
        text = f"its feet never stand still: the slower slides at {slide:.2f} m/s. "
        text += 'If the character should travel while it plays, give the clip a "velocity" or a "path".'
        yield _finding(playback, "speed", text)


def _jumps(playback: Playback, size: float) -> Iterator[Finding]:
    """A step that is unlike those around it. Their median follows a real impact, and ignores a glitch."""
    skeleton = playback.database.skeleton
    bones = sorted({bone for role, bone in skeleton.roles.items() if role != "root"})
    motion = playback.motion[:, bones]
    steps = np.diff(playback.path.carry(motion.positions), axis=0)
    reach = max(2, round(0.05 / playback.step))
    padded = np.pad(steps, ((reach, reach), (0, 0), (0, 0)), mode="reflect")
    usual = np.median(sliding_window_view(padded, 2 * reach + 1, axis=0), axis=-1)
    pace = np.median(sliding_window_view(length(padded), 2 * reach + 1, axis=0), axis=-1)
    excess = length(steps - usual) - 1.5 * pace
    turns = angle_between(motion.rotations[1:], motion.rotations[:-1])
    for amounts, limit in ((excess, _JUMP * size), (turns, _FLIP * max(1, 30 * playback.step))):
        if (over := amounts.max(axis=1) > limit).any():
            frame, bone = np.unravel_index(amounts.argmax(), amounts.shape)
            what = f"turns {np.degrees(turns.max()):.0f} degrees"
            what = f"jumps {_cm(length(steps[frame, bone]))}" if amounts is excess else what
            others = f", one of {count} such places" if (count := len(spans.runs(over))) > 1 else ""
            text = f'"{skeleton.bones[bones[bone]].name}" {what} in one frame{others}. '
            text += "If that looks wrong, mend the key, or cut it off with the clip's `start` or `end`."
            yield _finding(playback, "jump", text, int(frame))
            return


def _finding(playback: Playback, check: str, message: str, frame: int | None = None) -> Finding:
    origin = playback.clip.origin
    time = None if frame is None else round(origin.start + float(playback.times[frame]) * origin.speed, 3)
    return Finding("warning", check, playback.clip.name, message, time)


def _cm(metres: float | Floats) -> str:
    return f"{100 * metres:.0f} cm"


def _described(velocity: Floats) -> str:
    if (speed := length(velocity)) < 0.005:
        return "0 m/s"
    angle = round(float(np.degrees(np.arctan2(velocity[0], velocity[2]))))
    side = f"at {abs(angle)} degrees {'left' if angle > 0 else 'right'}"
    return f"{speed:.2f} m/s {'forward' if abs(angle) < 5 else 'backward' if abs(angle) > 175 else side}"
