"""The tags that a clip's motion and name show, frame by frame."""

import numpy as np

from motion_match.baker import spans
from motion_match.baker.clips.context_tags import guess_contexts
from motion_match.baker.clips.gait import Gait
from motion_match.baker.motion import Flags, turn

GAITS = ("idle", "walk", "run")

_STANDING = 0.12
"""Metres a second, for a person; so are the next."""
_SHUFFLING = 0.35
_UNDER_WAY = 0.5
_SHORTEST_STAND = 0.8
"""Seconds; so is the next."""
_LONGEST_STOP = 1.2


def guess_tags(gait: Gait, contacts: Flags) -> dict[str, Flags]:
    contexts = guess_contexts(gait, contacts)
    plain = np.ones(len(contacts), dtype=bool)
    for tag, frames in contexts.items():
        if tag != "crouch":
            plain &= ~frames
    turning = _turning_in_place(gait)
    # A pivot passes through a standstill without standing, and a shuffle goes nowhere.
    moving = spans.grown_from(gait.pace > _SHUFFLING, gait.pace > _STANDING) & ~turning
    if gait.loop and gait.pace.min() > 0.05:
        moving = ~turning
    moving = spans.without_short_gaps(moving, gait.frames(_SHORTEST_STAND)) & ~turning
    tags = {
        "idle": _at_rest(gait, ~moving & ~turning),
        "walk": moving & ~gait.running,
        "run": moving & gait.running,
        "stop": _stopping(gait, moving),
        "turn_in_place": turning,
    }
    return {tag: frames & plain for tag, frames in tags.items()} | contexts


def _at_rest(gait: Gait, standing: Flags) -> Flags:
    """The stands that a character can rest in: no pause between two turns, and no stride that was frozen."""
    if standing.all():
        return standing
    stride = np.abs(turn(gait.toes[:, 0] - gait.toes[:, 1], -gait.path.yaws)[:, 2])
    animated = gait.body.authored and len(standing) < gait.frames(10)
    resting = np.zeros_like(standing)
    for start, end in spans.runs(standing):
        lasts = end - start >= gait.frames(_SHORTEST_STAND) or start == 0 or end == len(standing)
        # A fighter's stance is wide, and an animator's clips begin and end in it.
        resting[start:end] = lasts and (animated or np.median(stride[start:end]) < 0.25)
    return resting


def _turning_in_place(gait: Gait) -> Flags:
    turning = np.zeros(len(gait.pace), dtype=bool)
    for start, end in spans.runs(np.abs(gait.turn_rate) > np.radians(8)):
        for first, after in spans.runs(gait.pace[start:end] < _SHUFFLING):
            span = slice(start + first, start + after)
            turned = np.abs(gait.turn_rate[span]).sum() * gait.step
            in_a_pivot = first > 0 and after < end - start and after - first < gait.frames(1.0)
            leads_off = (first > 0 or after < end - start) and after - first < gait.frames(0.6)
            turning[span] = turned > np.radians(25) and not (in_a_pivot or leads_off)
    return turning


def _stopping(gait: Gait, moving: Flags) -> Flags:
    """The braking that ends in a stand."""
    stopping = np.zeros_like(moving)
    braking = np.gradient(gait.blur(gait.pace, 0.05), gait.step) < -0.35
    for start, end in spans.runs(moving):
        earliest = max(start, end - round(gait.frames(_LONGEST_STOP)))
        if end < len(moving) and gait.pace[earliest:end].max() > _UNDER_WAY:
            cruising = np.flatnonzero(~braking[earliest:end] & (gait.pace[earliest:end] > _UNDER_WAY))
            stopping[earliest + (cruising[-1] + 1 if len(cruising) else 0) : end] = True
    return stopping
