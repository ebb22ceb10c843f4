"""Search as a game meets it, against boxes over 16 and 64 frames, in microseconds a query."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from benchmarks import Report, interleaved
from benchmarks._baselines import ffi, lib
from benchmarks._poses import TRAJECTORY, Floats, Poses, Queries, o3de_poses
from motion_match._native.search import Index, available_kernels, build_index

Search = Callable[[slice], NDArray[np.int32]]
"""Answers a stretch of the queries."""

_SEARCHES_A_FRAME = 50
"""300 characters, each searching ten times a second, at 60 frames a second."""
_EVICTING_BYTES = 256 << 20


@dataclass(frozen=True)
class _Case:
    name: str
    poses: Poses
    queries: Queries
    ours: Search
    allowed: Sequence[range]
    frame: int = 0
    """Caches are evicted after this many searches; 0 is never."""
    target: float = 0


def _baseline(case: _Case) -> Search:
    points, values = case.poses.normalised(case.poses.features), case.poses.normalised(case.queries.values)
    arrays = [points]
    for size in (lib.SMALL_BOX, lib.LARGE_BOX):
        arrays += [
            side.reduceat(points, np.arange(0, len(points), size)) for side in (np.minimum, np.maximum)
        ]
    buffers = [ffi.from_buffer("float[]", array) for array in arrays]
    ranges = [end for rows in case.allowed for end in (rows.start, rows.stop)]

    def search(part: slice) -> NDArray[np.int32]:
        bounds = case.queries.bounds[part]
        rows = np.empty(len(bounds), np.int32)
        lib.frame_boxes_search(
            ffi.new("frame_boxes *", [*buffers, *points.shape]),
            ffi.from_buffer("float[]", values[part]),
            ffi.from_buffer("float[]", bounds),
            len(bounds),
            ranges,
            len(case.allowed),
            ffi.from_buffer("int32_t[]", rows),
        )
        return rows

    return search


def _ours(
    index: Index,
    queries: Queries,
    weights: Floats | None = None,
    group_costs: Floats | None = None,
    excluded: Sequence[range] = (),
) -> Search:
    options = None if weights is None else weights.data, None if group_costs is None else group_costs.data
    ranges = [(rows.start, rows.stop) for rows in excluded]
    return lambda part: np.asarray(
        index.search(queries.values[part].data, queries.bounds[part].data, *options, ranges)[0]
    )


def _index(poses: Poses, groups: NDArray[np.uint16] | None = None) -> Index:
    features, dimensions = poses.features.data, len(poses.weights)
    data = build_index(features, dimensions, poses.weights.data, None if groups is None else groups.data)
    return Index(memoryview(data), features, dimensions, 1 if groups is None else int(groups.max()) + 1)


def _filtered_cases(poses: Poses, index: Index, count: int) -> list[_Case]:
    """Each take is a group of its own, which is the most that tags on whole clips can ask for."""
    clips = list(poses.clips.values())
    grouped = _index(poses, np.repeat(np.arange(len(clips), dtype=np.uint16), [len(clip) for clip in clips]))
    cases = []
    for word, target in (("", 0), ("Walk", 0), ("Crouch", 15)):
        is_allowed = np.array([word in name for name in poses.clips])
        if not (allowed := list(itertools.compress(clips, is_allowed))):
            continue
        queries = poses.play_queries(count, np.concatenate(allowed))
        share = f"{sum(map(len, allowed)) / len(poses.features):.0%} allowed"
        ours = _ours(grouped, queries, group_costs=np.where(is_allowed, 0, np.inf).astype(np.float32))
        name = f"{share} by tags, {len(allowed)} of {len(clips)} groups"
        cases.append(_Case(name, poses, queries, ours, allowed, target=target))
        if barred := list(itertools.compress(clips, ~is_allowed)):
            ours = _ours(index, queries, excluded=barred)
            cases.append(_Case(f"{share}, {len(barred)} clips excluded", poses, queries, ours, allowed))
    return cases


def _cases(poses: Poses, count: int) -> list[_Case]:
    index, queries = _index(poses), poses.play_queries(count)
    warm = _Case("play queries", poses, queries, _ours(index, queries), [range(len(poses.features))])
    sets = sorted(set(poses.tags))
    tagged = _index(poses, np.array([sets.index(tags) for tags in poses.tags], np.uint16))
    cases = [
        replace(warm, target=30),
        replace(
            warm,
            name=f"caches evicted every {_SEARCHES_A_FRAME} searches",
            frame=_SEARCHES_A_FRAME,
            target=12,
        ),
        replace(warm, name="caches evicted before every search", frame=1),
        replace(
            warm, name=f"a tree for each of the bake's {len(sets)} sets of tags", ours=_ours(tagged, queries)
        ),
        *_filtered_cases(poses, index, count),
    ]
    for factor, is_refitted in ((1.25, False), (4, False), (4, True)):
        changed = replace(poses, weights=poses.weights.copy())
        changed.weights[TRAJECTORY] *= factor
        theirs = changed.play_queries(count)
        ours = _ours(index.refitted(changed.weights.data) if is_refitted else index, theirs, changed.weights)
        name = f"trajectory weight x {factor}{', refitted' * is_refitted}"
        cases.append(_Case(name, changed, theirs, ours, warm.allowed))
    portable = _index(poses)
    portable.kernel = "portable"
    return [*cases, replace(warm, name="the portable kernel", ours=_ours(portable, queries))]


def _measure(case: _Case, quick: bool) -> tuple[float, float]:
    searches = {"ours": case.ours, "baseline": _baseline(case)}
    for search in searches.values():
        case.poses.check(case.queries, search(slice(16)), np.concatenate(case.allowed))
    count = len(case.queries.bounds)
    if not case.frame:
        whole = {name: partial(search, slice(count)) for name, search in searches.items()}
        seconds = interleaved(whole, 1 if quick else 5)
        return 1e6 * seconds["ours"] / count, 1e6 * seconds["baseline"] / count

    other_work = np.zeros(_EVICTING_BYTES // 8 // (64 if quick else 1))

    def by_frames(search: Search, size: int) -> Callable[[], object]:
        starts = itertools.cycle(range(0, count - case.frame + 1, case.frame))
        return lambda: search(slice(start := next(starts), start + size))

    # A game calls from C. The way in from Python is timed on an empty frame, and taken off.
    frames = {name: by_frames(search, case.frame) for name, search in searches.items()}
    frames |= {f"empty {name}": by_frames(search, 0) for name, search in searches.items()}

    def evict() -> None:
        np.add(other_work, 1, out=other_work)
        for name in searches:
            frames[f"empty {name}"]()

    seconds = interleaved(frames, 1 if quick else 60, before=evict)
    ours, baseline = (1e6 * (seconds[name] - seconds[f"empty {name}"]) / case.frame for name in searches)
    return ours, baseline


def run(report: Report) -> None:
    poses = o3de_poses(report)
    measured = [(case, *_measure(case, report.quick)) for case in _cases(poses, 64 if report.quick else 4096)]
    report.table(
        [f"{len(poses.features):,} poses, {available_kernels()[-1]}", "ours", "baseline", "baseline / ours"],
        [[case.name, ours, baseline, baseline / ours] for case, ours, baseline in measured],
    )
    for case, ours, baseline in measured:
        if case.target:
            report.target(f"{case.name}, baseline / ours", baseline / ours, at_least=case.target)
