"""The pace of an in-place loop that is named as a gait. Hand-keyed feet drag, float and overshoot."""

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.in_place import Pace, ToeTracks
from motion_match.baker.guesses import Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.motion import FRONT, length

_CURVED = clip_names.LEFT | clip_names.RIGHT | {"arc", "circle", "curve"}
_WALK, _RUN = 0.46, 1.1
"""Usual speeds, as shares of sqrt(9.81 x leg)."""


def _named_way(words: frozenset[str]) -> Floats:
    aside = bool(words & clip_names.LEFT) - bool(words & clip_names.RIGHT)
    ahead = -1 if words & clip_names.BACK else 0 if aside and "forward" not in words else 1
    return np.asarray(np.array([aside, 0, ahead]) / np.hypot(aside, ahead))


def pace_by_name(
    body: Body, toes: ToeTracks, words: frozenset[str], insists: bool, notes: Notes
) -> Pace | None:
    """None where its planted feet can be believed. With `insists` it goes the way that its name says."""
    way, (line, swing) = _named_way(words), toes.swing()
    if body.legless or swing < 0.08 * body.leg:
        speed = (_RUN if words & clip_names.RUN else _WALK) * np.sqrt(9.81 * body.leg)
        pace = Pace(np.round(way * speed, 3) + 0.0, np.array(0.0))
        text = f"in place, with no steps to measure; its size suggests {speed:.2f} m/s"
        if body.legless:
            notes.guess("velocity", text)
        else:
            notes.doubt("velocity", text, {"Keep that speed": {"velocity": pace.velocity.tolist()}})
        return pace

    planted, agreement = toes.steady_pace()
    speed = float(length(planted.velocity))
    if abs(line @ way) < 0.6 and not insists:  # "left" may name the foot that leads.
        if abs(line @ FRONT) < 0.6 or planted.turn_rate:
            return None
        way = FRONT
    stroke, _ = toes.stroke(way)
    along = float(planted.velocity @ way)
    if (
        along > 0.7 * speed
        and (agreement > 0.6 or along > 0.9 * speed)
        and 0.55 * stroke < speed < (4 if agreement > 0.6 else 2.2) * stroke
    ):
        # Feet that twist a little, or land a little askew, mean nothing by it.
        curves = abs(planted.turn_rate) > np.radians(30) or (planted.turn_rate and words & _CURVED)
        veers = along > 0.966 * speed and (along < 0.9995 * speed or planted.turn_rate) and not curves
        return (
            None
            if agreement > 0.6 and not veers
            else _noted(Pace(np.round(way * along, 3) + 0.0, np.array(0.0)), notes)
        )
    # A walker's foot is down for over half of the time. If such a foot goes the other way, the name misleads.
    if not insists and along < 0 and agreement > 0.6 and toes.stroke(planted.velocity / speed)[1] > 0.55:
        return None
    return _noted(Pace(np.round(way * stroke, 3) + 0.0, np.array(0.0)), notes)


def _noted(pace: Pace, notes: Notes) -> Pace:
    text = (
        f"in place; the strokes of its feet give {length(pace.velocity):.2f} m/s, as {pace.velocity.tolist()}"
    )
    notes.guess("velocity", text)
    return pace
