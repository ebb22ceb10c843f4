"""Telling whether a clip loops, and closing the gap between its last pose and its first."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.guesses import Choices, Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.motion import GROUND, GroundPath, Motion, compose, length, turn

LOOPS_OR_NOT: Choices = {"It loops": {"loop": True}, "It plays once": {"loop": False}}


@dataclass(frozen=True)
class Seam:
    gap: float
    """Metres by which the worst joint misses its first position."""
    stride: float
    """Metres that the fastest joint moves in one key there."""
    lacks_last_key: bool
    """Whether the clip stops one key short of its first pose, as many tools write loops."""


def _frame_of(body: Body, motion: Motion) -> GroundPath:
    return GroundPath(motion.positions[:, body.roles["hips"]] * GROUND, body.facing(motion))


def measure_seam(body: Body, ends: Motion) -> Seam:
    """`ends` holds the first two keys and the last two."""
    first, second, before_last, last = _frame_of(body, ends).taken_out_of(ends[:, body.landmarks]).positions
    gap = float(length(first - last).max())
    stride = (second - first + last - before_last) / 2
    gap_after_a_key = float(length(first - last - stride).max())
    lacks = gap > 0.004 * body.size and gap_after_a_key < 0.5 * gap
    return Seam(gap_after_a_key if lacks else gap, float(length(stride).max()), lacks)


def end_of_cycle(body: Body, keys: Motion, is_gait: bool) -> int:
    """The key at which it is as it began, where it goes on past that or a gait ends in a hold. Else the
    last."""
    frame = _frame_of(body, keys)
    if abs(frame.yaws[-1] - frame.yaws[0]) > np.radians(25):
        return len(keys) - 1
    points = frame.taken_out_of(keys[:, body.landmarks]).positions / body.size
    moves = length(np.diff(keys.positions[:, body.landmarks], axis=0)).max(axis=1) / body.size
    last, moving = len(keys) - 1, np.flatnonzero(moves > 0.01 * moves.max())
    if is_gait and len(moving) > 3 and last - moving[-1] > 2:
        last = int(moving[-1]) + 1
    gaps = length(points - points[0]).max(axis=1)
    slack = 0.015 + 0.25 * moves[0]
    if (
        moves[:3].max() < 0.05 * moves.max()
        and length(keys.positions[-1] - keys.positions[0]).min() > body.leg
    ):
        return len(keys) - 1  # It sets off from a stand.
    if min(gaps[last], length(points[last] + points[1] - 2 * points[0]).max()) < slack:
        return last
    onward = np.sum(np.diff(points, axis=0) * (points[1] - points[0]), axis=(1, 2)) >= 0
    ends = [
        key for key in range(last // 2, last) if onward[key] and gaps[key] < min(2 * slack, gaps[last] / 2)
    ]
    return min(ends, key=lambda key: gaps[key], default=len(keys) - 1)


def first_pose_again(body: Body, ends: Motion) -> Motion:
    """The first pose, where it falls one key after the last."""
    frame = _frame_of(body, ends)
    step = (frame.positions[3] - frame.positions[2] + frame.positions[1] - frame.positions[0]) / 2
    turned = (
        frame.yaws[3] - frame.yaws[0] + (frame.yaws[3] - frame.yaws[2] + frame.yaws[1] - frame.yaws[0]) / 2
    )
    if abs(turned) < np.radians(5):
        turned = 0.0
    else:
        step = frame.positions[3] - frame.positions[2]
    place = frame.positions[3] + step
    if length(place - frame.positions[0]) < 0.03 * body.size:
        place = frame.positions[0]
    return ends[0].moved(-frame.positions[0]).turned(quaternions.from_yaw(turned)).moved(place)


def guess_loop(
    body: Body, motion: Motion, step: float, seam: Seam, words: frozenset[str], notes: Notes
) -> bool:
    """`said` holds the words of the clip's name."""
    if words & clip_names.LOOP:
        return True
    once = clip_names.ONE_SHOT | clip_names.WIND_UP
    if words & once or (words & clip_names.JUMP and not words & (clip_names.IDLE | clip_names.FALL)):
        return False
    if words & clip_names.ACTION and not words & clip_names.LOCOMOTION:
        return False
    if "turn" in words and any(word.isdecimal() and float(word) >= 30 for word in words):
        return False
    frame = _frame_of(body, motion)
    turned = frame.yaws[-1] - frame.yaws[0]
    travels = length(frame.positions[-1] - frame.positions[0]) > 0.3 * body.leg or abs(turned) > np.radians(
        20
    )
    closes = seam.gap < 0.015 * body.size + 0.25 * seam.stride
    gait = words & (clip_names.IDLE | clip_names.GAIT)
    # An animator's walk on the spot is meant to loop, however its keys ease, and however well they meet.
    meant = words & clip_names.GAIT or (closes and words & (clip_names.IDLE | clip_names.FALL))
    if meant and body.authored and not travels and "turn" not in words and len(motion) * step < 6:
        return True
    if not _is_steady(body, motion, frame, step, bool(travels) or "turn" in words):
        return False
    if not closes and gait and not travels and seam.gap < 0.12 * body.size + seam.stride:
        notes.guess("loop", f"it loops, though its last pose is {100 * seam.gap:.0f} cm from its first")
        return True
    return closes


def _is_steady(body: Body, motion: Motion, frame: GroundPath, step: float, travels: bool) -> bool:
    """False for a clip that leaves a standing pose and returns to it, such as a turn or a few steps."""
    feet = spans.speeds(motion.positions[:, body.toes], step).max(axis=1)
    ends = max(2, round(0.1 / step))
    if max(feet[:ends].max(), feet[-ends:].max()) < 0.15 * body.size:
        return not travels and float(np.mean(feet > 0.5 * body.size)) < 0.25
    if not travels:
        return True
    even = np.linspace(frame.yaws[0], frame.yaws[-1], len(motion))
    steps: Floats = turn(np.diff(frame.positions, axis=0), -even[:-1])
    drift = length(np.cumsum(steps - steps.mean(axis=0), axis=0)).max()
    return bool(np.ptp(frame.yaws - even) < np.radians(45) and drift < 0.4 * body.leg)


def close_loop(body: Body, motion: Motion) -> tuple[Motion, float]:
    """Spreads the gap over an in-place clip. Also gives the gap, in metres."""
    gap = float(length(motion.positions[0] - motion.positions[-1])[body.landmarks].max())
    translations, rotations = motion.local(body.parents)
    share = np.linspace(0, 1, len(motion))[:, None]
    mend = quaternions.multiply(quaternions.inverse(rotations[-1]), rotations[0])
    rotations = quaternions.multiply(rotations, quaternions.slerp(quaternions.IDENTITY, mend, share))
    translations = translations + share[..., None] * (translations[0] - translations[-1])
    return compose(body.parents, translations, rotations), gap
