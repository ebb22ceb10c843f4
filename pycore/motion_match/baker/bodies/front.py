"""Which way a figure faces. Each clue has a say, and none decides alone."""

from collections.abc import Sequence

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.figure import Figure
from motion_match.baker.motion import FRONT, Motion, length

_AHEAD = r"head|neck|mouth|jaw|nose|eye|snout|beak|front(?!al)"
_BEHIND = r"tail|hind|(?<!fo)rear|back.*(leg|foot)|(leg|foot).*back"


def frontness(figure: Figure, up: Floats, across: Floats, legs: Sequence[Sequence[int]]) -> float:
    """Over 0 if `across` points to its left. Each leg is a hip, perhaps a knee, an ankle and perhaps a
    toe."""
    ahead, rest = np.cross(across, up), figure.rest.positions
    named = any(name.side for name in figure.words)
    votes = 2.0 * named + 0.6 * float(ahead @ FRONT) + 2.5 * _by_parts(figure, ahead)
    if figure.gaits:
        votes += 2.5 * float(np.mean([_by_gait(figure, gait, up, ahead, legs) for gait in figure.gaits]))
    at, share = figure.poses.positions, 1 / max(len(legs), 1)
    # Each pose may face its own way.
    fronts = (
        np.cross(quaternions.normalize((at[:, legs[0][:2]] - at[:, legs[1][:2]]).sum(axis=1)), up)
        if legs
        else up
    )
    for hip, knee, ankle, *toe in (leg for leg in legs if len(leg) > 2):
        size = len(legs) * length(rest[hip] - rest[ankle]) + 1e-12
        bend = at[:, knee] - (at[:, hip] + at[:, ankle]) / 2
        # Animals' hocks bend backward, so knees count only on two legs.
        for weight, offset in (1.3 * (len(legs) == 2), bend), (1.5, at[:, (ankle, *toe)[-1]] - at[:, ankle]):
            votes += weight * float(
                np.clip(20 * np.mean(np.sum(offset * fronts, axis=1)) / size, -share, share)
            )
    return votes


def _by_parts(figure: Figure, ahead: Floats) -> float:
    """A head and forelegs are ahead of a tail and hind legs."""
    along, bones = figure.centres @ ahead, range(len(figure.names))
    middle = along[figure.solid].mean() if figure.solid.any() else 0.0
    front, back = (
        [along[b] for b in bones if figure.says(b, words)] or [middle] for words in (_AHEAD, _BEHIND)
    )
    return float(np.clip(4 * (np.median(front) - np.median(back)) / (figure.extent + 1e-12), -1, 1))


def _by_gait(figure: Figure, gait: Motion, up: Floats, ahead: Floats, legs: Sequence[Sequence[int]]) -> float:
    """The way that it travels or, in place, the way that its feet go while they are high."""
    if not legs:
        return 0.0
    travel = (gait.positions[-1, legs[0][0]] - gait.positions[0, legs[0][0]]) @ ahead
    if abs(travel) > 0.2 * figure.extent:
        return float(np.sign(travel))
    toes = gait.positions[:, [leg[-1] for leg in legs]]
    heights, strokes = toes @ up, toes @ ahead
    areas = ((heights[1:] + heights[:-1] - 2 * heights.mean(axis=0)) / 2 * np.diff(strokes, axis=0)).sum(
        axis=0
    )
    boxes = (np.ptp(heights, axis=0) + 0.01 * figure.extent) * (
        np.ptp(strokes, axis=0) + 0.01 * figure.extent
    )
    return float(np.clip(4 * np.mean(areas / boxes), -1, 1))
