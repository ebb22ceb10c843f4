"""When each foot is planted: its toe is still, on the ground."""

from itertools import pairwise

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.clips.gait import Gait
from motion_match.baker.inputs import clip_names
from motion_match.baker.motion import GROUND, Flags, length

_LONGEST_HAND_OVER = 0.7
"""Seconds."""


def find_contacts(gait: Gait) -> Flags:
    """[frames, legs], over all of the gait's frames."""
    if gait.body.legless or clip_names.is_airborne(gait.words, gait.loop):
        return np.zeros(gait.toe_speeds.shape, dtype=bool)
    contacts = np.stack([_planted(gait, foot) for foot in range(len(gait.body.legs))], axis=1)
    if gait.loop and gait.pace.min() > 0.05 and gait.body.authored:
        # Feet may be keyed too loosely to be still and low. Such a foot is down while it keeps up with the
        # floor.
        least, slack = (0.06, 0.4) if gait.running.all() else (0.35, 0.65)
        for foot in np.flatnonzero(contacts.mean(axis=0) < least):
            keeps_up = gait.toe_speeds[:, foot] < slack * gait.pace
            contacts[:, foot] |= spans.without_short_runs(keeps_up, gait.frames(0.05))
    if contacts.shape[1] == 2:
        _hand_over(gait, contacts)
    return contacts


def _planted(gait: Gait, foot: int) -> Flags:
    """A contact needs a moment of real stillness, and then lasts while the toe is nearly still.

    What counts as still grows with the body's speed, as do capture noise and an animator's liberties.
    """
    pace, speed, toe = gait.blur(gait.pace, 0.1), gait.toe_speeds[:, foot], gait.toes[:, foot]
    # A toe that dips into the floor does not take the floor down with it.
    ground = np.where(gait.ground > -0.12, np.maximum(gait.ground, 0), gait.ground)
    height = toe[:, 1] - ground
    still = (speed < 0.1 + 0.15 * pace) & (height < 0.04)
    planted = spans.grown_from(still, (speed < 0.16 + 0.2 * pace) & (height < 0.04 + 0.006 * pace))
    for (_, lifts), (lands, _) in pairwise(spans.runs(planted)):
        if _is_a_tremor(toe[lifts - 1 : lands + 1], gait.step, float(pace[lifts])):
            planted[lifts:lands] = True
    least = gait.frames(0.08 / max(1.0, float(pace.max()) / 2))
    return planted if planted.all() else spans.without_short_runs(planted, least)


def _is_a_tremor(toe: Floats, step: float, pace: float) -> bool:
    """Whether a toe that moved between two contacts did too little for it to be a step."""
    moved = length((toe - toe[0]) * GROUND).max()
    lift = toe[:, 1].max() - max(toe[0, 1], toe[-1, 1])
    return bool(len(toe) * step < 0.35 and moved < 0.03 + 0.05 * pace and lift < 0.025)


def _hand_over(gait: Gait, contacts: Flags) -> None:
    """A walk always has a foot down. While a heel bears it and neither toe is still, the slower counts."""
    for start, end in spans.runs(~(contacts[:, 0] | contacts[:, 1])):
        if start == 0 or end == len(contacts) or end - start > gait.frames(_LONGEST_HAND_OVER):
            continue
        leaving, landing = int(np.argmax(contacts[start - 1])), int(np.argmax(contacts[end]))
        speeds = gait.toe_speeds[start:end]
        clearance = gait.toes[start:end, :, 1].min(axis=1) - gait.ground[start:end]
        steps = leaving != landing and (gait.loop or clearance.max() < 0.07)
        if steps and not gait.running[start:end].any():
            slide = np.concatenate([[0], np.cumsum(speeds[:, leaving] - speeds[:, landing])])
            moment = start + int(np.argmin(slide))
            contacts[start:moment, leaving] = contacts[moment:end, landing] = True
