"""Search as a game meets it, against boxes over 16 and 64 frames, in microseconds a query."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

import motion_match as mm
from benchmarks import Report, interleaved
from benchmarks._baselines import ffi, lib
from benchmarks._poses import TRAJECTORY, Floats, Poses, Queries, o3de_database, poses_of
from motion_match._native.search import Index, available_kernels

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
    biases: Floats
    """Of each row: infinite where it is barred."""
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
    ends = [0, *np.flatnonzero(case.biases[1:] != case.biases[:-1]) + 1, len(points)]
    runs = [run for run in itertools.pairwise(ends) if case.biases[run[0]] < np.inf]
    ranges = ffi.new("int32_t[]", list(itertools.chain(*runs)))
    biases = ffi.new("float[]", [case.biases[first] for first, _ in runs])

    def search(part: slice) -> NDArray[np.int32]:
        bounds = case.queries.bounds[part]
        rows = np.empty(len(bounds), np.int32)
        lib.frame_boxes_search(
            ffi.new("frame_boxes *", [*buffers, *points.shape]),
            ffi.from_buffer("float[]", values[part]),
            ffi.from_buffer("float[]", bounds),
            len(bounds),
            ranges,
            biases,
            len(runs),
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


def _group_costs(database: mm.Database, tag: str) -> Floats:
    """A character never enters some poses, nor a context that it has not asked for. Made loops cost more."""
    view = database._view
    groups, required = list(view.pointer.groups[0 : view.pointer.group_count]), view.mask([tag])
    judged = required | view.mask(database.contexts)
    allowed = [group.tags & judged == required and not group.no_entry for group in groups]
    return np.where(allowed, [group.bias for group in groups], np.inf).astype(np.float32)


def _filtered_cases(database: mm.Database, poses: Poses, count: int) -> list[_Case]:
    usual, cases = _group_costs(database, ""), []
    for name, costs, word, target in (
        ("a character with no tags asked for", usual, "", 35),
        ("`crouch` required", _group_costs(database, "crouch"), "", 15),
        ('only the clips named "Walk"', usual, "Walk", 0),
        ('only the clip named "Snake"', usual, "Snake", 15),
        ('only the clips named "Crouch", with every tag allowed', np.zeros_like(usual), "Crouch", 15),
    ):
        barred, biases = [rows for clip, rows in poses.clips.items() if word not in clip], costs[poses.groups]
        biases[list(itertools.chain(*barred))] = np.inf
        if share := np.mean(biases < np.inf):
            queries = poses.play_queries(count, biases)
            ours = _ours(database._view.index, queries, None, costs, barred)
            cases.append(_Case(f"{name}: {share:.0%} of poses", poses, queries, ours, biases, target=target))
    return cases


def _cases(database: mm.Database, count: int) -> list[_Case]:
    poses = poses_of(database)
    index, queries = database._view.index, poses.play_queries(count)
    free = np.zeros(int(poses.groups.max()) + 1, np.float32)
    every = _Case("every tag allowed", poses, queries, _ours(index, queries, None, free), free[poses.groups])
    usual, *others = _filtered_cases(database, poses, count)
    evicted = f"the same, caches evicted every {_SEARCHES_A_FRAME} searches"
    cases = [
        usual,
        replace(usual, name=evicted, frame=_SEARCHES_A_FRAME, target=12),
        replace(usual, name="the same, caches evicted before every search", frame=1, target=0),
        *others,
        replace(every, target=35),
    ]
    for kernel in available_kernels()[:-1]:
        other = index.refitted(poses.weights.data)
        other.kernel = kernel
        cases.append(
            replace(every, name=f"the same, {kernel} kernel", ours=_ours(other, queries, None, free))
        )
    for factor in (1.25, 4):
        changed = replace(poses, weights=poses.weights.copy())
        changed.weights[TRAJECTORY] *= factor
        theirs = changed.play_queries(count)
        ours = _ours(index, theirs, changed.weights, free)
        cases.append(_Case(f"the same, trajectory weight x {factor}", changed, theirs, ours, every.biases))
    return cases


def _measure(case: _Case, quick: bool) -> tuple[float, float]:
    searches = {"ours": case.ours, "baseline": _baseline(case)}
    for search in searches.values():
        case.poses.check(case.queries, search(slice(16)), case.biases)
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
    database = o3de_database(report)
    measured = [
        (case, *_measure(case, report.quick)) for case in _cases(database, 64 if report.quick else 4096)
    ]
    report.table(
        [f"{len(database):,} poses, {available_kernels()[-1]}", "ours", "baseline", "baseline / ours"],
        [[case.name, ours, baseline, baseline / ours] for case, ours, baseline in measured],
    )
    for case, ours, baseline in measured:
        if case.target:
            report.target(f"{case.name}, baseline / ours", baseline / ours, at_least=case.target)
