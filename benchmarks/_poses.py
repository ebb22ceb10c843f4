"""The real poses that the search is measured on, and the queries that are put to it."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import motion_match as mm
from benchmarks import Report
from motion_match.base.errors import MotionMatchError

Floats = NDArray[np.float32]

# Columns of the `locomotion` schema.
_VELOCITIES, _PATH, _FACING = slice(6, 15), slice(15, 21), slice(21, 27)
TRAJECTORY = slice(15, 27)
_GROUND_VELOCITY = [12, 14]
_HORIZONS = np.array([0.2, 0.4, 0.6])
_MIRROR_ORDER = [3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8, *range(12, 27)]
_MIRROR_SIGNS = np.array([-1, 1, 1] * 5 + [-1, 1] * 6, np.float32)


@dataclass(frozen=True)
class Queries:
    values: Floats
    bounds: Floats


@dataclass(frozen=True)
class Poses:
    features: Floats
    weights: Floats
    clips: dict[str, range]
    groups: NDArray[np.uint16]
    """Of each row: the bake's own, by tags, bias and right of entry."""

    def normalised(self, values: Floats) -> Floats:
        """In the space where cost is plain squared distance, which is what the peers search."""
        return np.ascontiguousarray((values - self.features.mean(axis=0)) * np.sqrt(self.weights), np.float32)

    def resized(self, rows: int) -> "Poses":
        """Fewer: a stretch from the middle of every take. More: mirrored and retimed copies."""
        if rows <= len(self.features):
            share = rows / len(self.features)
            parts = [
                self.features[clip[len(clip) // 2] :][: int(len(clip) * share) + 1]
                for clip in self.clips.values()
            ]
        else:
            speeds = np.linspace(0.8, 1.2, -(-rows // (2 * len(self.features))))
            parts = [_retimed(self.features, speed) for speed in speeds]
            parts += [part[:, _MIRROR_ORDER] * _MIRROR_SIGNS for part in parts]
        return Poses(np.ascontiguousarray(np.concatenate(parts)[:rows]), self.weights, {}, self.groups[:0])

    def play_queries(self, count: int, biases: Floats | None = None) -> Queries:
        """A pose that is playing, a trajectory that eases toward a random stick, and that pose's cost.

        `biases` has one for each row, which is infinite where it is barred.
        """
        random = np.random.default_rng(1)
        biases = np.zeros(len(self.features), np.float32) if biases is None else biases
        rows = random.choice(np.flatnonzero(biases < np.inf), count)
        playing = self.features[rows]
        angle, speed = random.uniform(-np.pi, np.pi, (count, 1)), random.uniform(0, 3.5, (count, 1))
        wanted = (speed * np.hstack([np.sin(angle), np.cos(angle)]))[:, None]
        rate = 2 * np.log(2) / 0.27  # a critically damped spring, with a half-life of 0.27 s
        decay = np.exp(-rate * _HORIZONS)
        lag = ((2 - decay * (2 + rate * _HORIZONS)) / rate)[:, None]
        path = wanted * _HORIZONS[:, None] + (playing[:, None, _GROUND_VELOCITY] - wanted) * lag
        yaw = angle * (1 - decay * (1 + rate * _HORIZONS))
        values = playing.copy()
        values[:, _PATH] = path.reshape(count, -1)
        values[:, _FACING] = np.stack([np.sin(yaw), np.cos(yaw)], axis=2).reshape(count, -1)
        return Queries(values, (values - playing) ** 2 @ self.weights + biases[rows])

    def cold_queries(self, count: int) -> Queries:
        """The pose of one row and the trajectory of another, with no bound."""
        values, others = self.features[np.random.default_rng(2).integers(len(self.features), size=(2, count))]
        values[:, TRAJECTORY] = others[:, TRAJECTORY]
        return Queries(values, np.full(count, np.inf, np.float32))

    def check(self, queries: Queries, rows: NDArray[np.int32], biases: Floats | None = None) -> None:
        """Holds the first answers to a float64 scan: a fast wrong answer is no result."""
        for query, bound, row in zip(queries.values[:16].astype(float), queries.bounds, rows, strict=False):
            costs = (self.features - query) ** 2 @ self.weights + (0 if biases is None else biases)
            least, found = min(bound, costs.min()), bound if row < 0 else costs[row]
            if not np.isclose(found, least, rtol=1e-5):
                raise MotionMatchError(f"a search gave a cost of {found}, and a scan {least}")


def _retimed(features: Floats, speed: float) -> Floats:
    """Each row moves part of the way to the next, and everything travels at another speed."""
    result = features + np.float32(speed * 7 % 1) * (np.roll(features, -1, axis=0) - features)
    result[:, _VELOCITIES] *= speed
    result[:, _PATH] *= speed
    return result


def o3de_takes(report: Report) -> list[Path]:
    takes = sorted(report.data("o3de_locomotion_bvh").glob("*.bvh"))
    return [take for take in takes if "RunPivot" in take.name] if report.quick else takes


@functools.cache
def _bake(takes: tuple[Path, ...]) -> mm.Database:
    return mm.bake(takes)


def o3de_database(report: Report) -> mm.Database:
    return _bake(tuple(o3de_takes(report)))


def poses_of(database: mm.Database) -> Poses:
    return Poses(
        np.array(database.features),
        np.array(database.weights),
        {clip.name: clip.rows for clip in database.clips},
        np.frombuffer(database._sections["groups"], np.uint16),
    )
