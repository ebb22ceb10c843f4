"""Sorts rows into the groups that a search treats alike: the same tags, bias and right of entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.baker.pack.limits import check_group_count, check_tags
from motion_match.baker.pack.manifest import StoredGroup
from motion_match.baker.takes.take import Take
from motion_match.base.errors import MotionMatchError

_LEAST_PLAY = 0.25
"""Seconds: no search lands closer than this to the end of a clip."""
_LEAST_REST = 1.5
"""Seconds."""
_MOVING = 0.23
"""Leg lengths a second."""


@dataclass(frozen=True)
class RowGroups:
    tags: list[str]
    groups: list[StoredGroup]
    rows: NDArray[np.uint16]
    clip_tags: list[list[str]]
    searchable: NDArray[np.bool_]
    """For each row, whether a search with no tags asked for can land on it."""


def _during(times: NDArray[np.float64], start: float, end: float) -> NDArray[np.bool_]:
    return (times >= start - 1e-6) & (times <= end + 1e-6)


def _no_entry(
    take: Take, times: NDArray[np.float64], contexts: NDArray[np.uint64], horizon: float, leg: float
) -> Any:
    barred = times == take.duration
    if not take.loop:
        # The future holds still past the end, so the end of a clip that is cut mid-stride looks like a stop.
        moving = np.linalg.norm(take.path[-1] - take.path[-2]) / times[1] > _MOVING * leg
        tail = max(horizon, _LEAST_PLAY) if moving else _LEAST_PLAY
        barred |= times > max(take.duration - tail, take.duration / 2)
    # What leads into a crouch or a jump already looks like one.
    for frame in np.flatnonzero(contexts[1:] & ~contexts[:-1]):
        barred |= _during(times, times[frame] - max(horizon, _LEAST_PLAY), times[frame]) & (contexts == 0)
    declared = times == take.duration
    for start, end in take.no_entry:
        declared |= _during(times, start, end)
    barred |= declared
    for context in np.unique(contexts[contexts != 0]):  # A short jump must still have a way in.
        if (
            barred[contexts == context].all()
            and (ways := np.flatnonzero((contexts == context) & ~declared)).size
        ):
            barred[ways[0]] = False
    return barred


def _idle_left(take: Take) -> NDArray[np.float64]:
    """For each frame, for how many seconds more the take stands idle; infinite if it loops or is not idle."""
    times = np.linspace(0, take.duration, len(take.yaws))
    left = np.full(len(times), np.inf)
    for span in (span for span in take.tags if span.tag == "idle"):
        if not (take.loop and span.start <= 0 and span.end >= take.duration):
            during = _during(times, span.start, span.end)
            left[during] = min(span.end, take.duration) - times[during]
    return left


def _brief_idles(takes: Sequence[Take]) -> list[NDArray[np.bool_]]:
    """Idle frames that end too soon to rest in. Going round a short one again and again looks like a tic."""
    lefts = [_idle_left(take) for take in takes]
    longest = max(np.max(left, where=np.isfinite(left), initial=0) for left in lefts)
    return [left < min(_LEAST_REST, longest / 2) for left in lefts]


def group_rows(
    name: str, takes: Sequence[Take], contexts: Sequence[str], horizon: float, leg: float
) -> RowGroups:
    """`horizon` is how far ahead the schema looks, in seconds."""
    tags = sorted({span.tag for take in takes for span in take.tags})
    check_tags(name, tags)

    def named(mask: int) -> list[str]:
        return [tag for bit, tag in enumerate(tags) if mask >> bit & 1]

    context_mask = np.uint64(sum(1 << bit for bit, tag in enumerate(tags) if tag in contexts))
    ids: dict[tuple[int, float, bool, bool, bool], int] = {}
    rows, clip_tags, searchable = [], [], []
    for take, brief in zip(takes, _brief_idles(takes), strict=True):
        times = np.linspace(0, take.duration, len(take.yaws))
        masks = np.zeros(len(times), np.uint64)
        for span in take.tags:
            masks[_during(times, span.start, span.end)] |= np.uint64(1 << tags.index(span.tag))
        barred = _no_entry(take, times, masks & context_mask, horizon, leg)
        keys = zip(masks.tolist(), repeat(float(take.cost_bias)), barred.tolist(), (brief & ~barred).tolist())
        rows += [ids.setdefault((*key, bool(take.loop)), len(ids)) for key in keys]
        clip_tags.append(named(int(np.bitwise_and.reduce(masks))))
        searchable.append(~barred & (masks & context_mask == 0))
    check_group_count(name, len(ids))
    if all(bar for _, _, bar, _, _ in ids):
        raise MotionMatchError(f"{name}: no_entry covers every clip, so nothing could play. Shorten a range.")
    groups = [StoredGroup(named(mask), bias, bar, brief, loops) for mask, bias, bar, brief, loops in ids]
    return RowGroups(tags, groups, np.array(rows, "<u2"), clip_tags, np.concatenate(searchable))
