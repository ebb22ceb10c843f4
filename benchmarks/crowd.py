"""A crowd with no engine: how its cost grows with its size, and falls with threads

Every character has the default settings and a stick of its own, which picks a new direction at 1.25 m/s or
stops every 2.25 s on average. A frame includes foot lock, leg IK and writing every bone.
"""

import time
from collections.abc import Callable

import numpy as np

import motion_match as mm
from benchmarks import Report
from benchmarks._poses import o3de_takes

_DT = 1 / 60


class _Wandering:
    def __init__(self, database: mm.Database, count: int, threads: int = 1) -> None:
        self.crowd = mm.Crowd(database, count, threads=threads)
        self._random = np.random.default_rng(0)
        self._velocities = np.zeros((count, 3), np.float32)
        self._steer(1)

    def _steer(self, chance: float) -> None:
        turning = np.flatnonzero(self._random.random(len(self.crowd)) < chance)
        angles = self._random.uniform(-np.pi, np.pi, len(turning))
        speeds = 1.25 * (self._random.random(len(turning)) > 0.25)
        self._velocities[turning, ::2] = np.column_stack([speeds * np.sin(angles), speeds * np.cos(angles)])

    def frames(self, count: int, clock: Callable[[], float]) -> list[float]:
        """The seconds that each of the next frames takes."""
        seconds = []
        for _ in range(count):
            self._steer(_DT / 2.25)
            start = clock()
            self.crowd.update(_DT, self._velocities)
            seconds.append(clock() - start)
        return seconds


def run(report: Report) -> None:
    database = mm.bake(o3de_takes(report))
    few, many, rounds, burst = (10, 100, 1, 5) if report.quick else (1_000, 10_000, 20, 30)
    crowds = [_Wandering(database, few), _Wandering(database, many), _Wandering(database, many, threads=2)]
    for crowd in crowds:
        crowd.frames(3 * burst, time.perf_counter)
    # They take turns, in bursts that are long enough for each to have the cache as it would alone.
    bursts = [[crowd.frames(burst, time.perf_counter)[1:] for crowd in crowds] for _ in range(rounds)]
    frames = np.array(bursts).transpose(1, 0, 2).reshape(len(crowds), -1)
    medians, slowest = np.median(frames, axis=1), np.percentile(frames, 99, axis=1)
    each = medians / (few, many, many)
    rows = zip((few, many, many), (1, 1, 2), medians * 1e3, slowest * 1e3, each * 1e6, strict=True)
    report.table(
        ["characters", "threads", "median frame, ms", "slowest in 100, ms", "a character, µs"], list(rows)
    )

    report.target(
        f"cost of a character among {many:,}, over that among {few:,}", each[1] / each[0], at_most=1.2
    )
    report.target("two threads, times as fast as one", medians[1] / medians[2], at_least=1.6)
    report.target("slowest frame in a hundred, over the median", max(slowest / medians), at_most=2)
    bones = len(database.skeleton.bones)
    own = crowds[0].crowd._handle.stride + crowds[0].crowd.bones.nbytes / few
    report.target("memory of a character, with its bones as shown, KB", own / 1000, at_most=16)
    packed = database._sections["poses"].nbytes / (len(database) * bones * 7 * 4)
    report.target("size of the poses, over float32 rotations and translations", packed, at_most=1 / 3)
