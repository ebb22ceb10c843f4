"""Exact search against faiss, cKDTree and numpy, on one thread, in microseconds a query."""

from collections.abc import Callable
from functools import partial

import faiss
import numpy as np
from scipy.spatial import cKDTree
from threadpoolctl import threadpool_limits

from benchmarks import Report, interleaved
from benchmarks._poses import Floats, Poses, o3de_database, poses_of
from motion_match.runtime.search_index import SearchIndex

_SLOW_PEER_QUERIES = 256
"""cKDTree and numpy gain nothing from a longer batch, and would take minutes over one."""


def _peers(points: Floats) -> dict[str, Callable[[Floats], object]]:
    faiss.cvar.distance_compute_blas_threshold = 1
    flat = faiss.IndexFlatL2(points.shape[1])
    flat.add(points)
    half_norms = (points**2).sum(axis=1) / 2
    batch = max(16, (1 << 20) // len(points))

    def by_numpy(queries: Floats) -> object:
        parts = (queries[start : start + batch] @ points.T for start in range(0, len(queries), batch))
        return [np.subtract(part, half_norms, out=part).argmax(axis=1) for part in parts]

    return {"faiss": partial(flat.search, k=1), "cKDTree": cKDTree(points).query, "numpy": by_numpy}


def _measure(poses: Poses, count: int, rounds: int) -> dict[str, dict[str, float]]:
    index, peers = SearchIndex(poses.features, poses.weights), _peers(poses.normalised(poses.features))
    figures = {}
    for kind, queries in {"play": poses.play_queries(count), "cold": poses.cold_queries(count)}.items():
        poses.check(queries, np.asarray(index.search(queries.values, queries.bounds)[0]))
        points = poses.normalised(queries.values)
        batches = {name: points if name == "faiss" else points[:_SLOW_PEER_QUERIES] for name in peers}
        work: dict[str, Callable[[], object]] = {
            "ours": partial(index.search, queries.values, queries.bounds)
        }
        work |= {name: partial(peer, batches[name]) for name, peer in peers.items()}
        seconds = interleaved(work, rounds)
        figures[kind] = {name: 1e6 * time / len(batches.get(name, points)) for name, time in seconds.items()}
    return figures


def run(report: Report) -> None:
    real = poses_of(o3de_database(report))
    sets = (
        [real.resized(600), real]
        if report.quick
        else [*map(real.resized, (600, 10_000)), real, real.resized(10**6)]
    )
    rows: list[list[str | float]] = []
    leads = {}
    with threadpool_limits(1):
        for poses in sets:
            size = len(poses.features)
            count, rounds = (64, 1) if report.quick else (1024, 3) if size > 100_000 else (4096, 7)
            for kind, times in _measure(poses, count, rounds).items():
                ours = times.pop("ours")
                leads[size, kind] = min(times.values()) / ours
                rows.append([size, kind, ours, *times.values(), leads[size, kind]])
    report.table(["poses", "queries", "ours", "faiss", "cKDTree", "numpy", "best peer / ours"], rows)
    report.target(
        "play queries, real poses, best peer / ours", leads[len(real.features), "play"], at_least=18
    )
    report.target(
        "cold queries, real poses, best peer / ours", leads[len(real.features), "cold"], at_least=10
    )
    report.target("the least lead at any size", min(leads.values()), at_least=1)
