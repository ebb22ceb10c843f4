"""How a run looked, in numbers."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.simulation.run import Run

_SETTLING = 1.0
_RESPONDED = 0.8
_NEW_INPUT = 0.2
"""Metres a second: a smaller change from one frame to the next is a thumb's tremor."""


@dataclass(frozen=True)
class Metrics:
    """A figure is None if the stick gave no occasion to measure it."""

    foot_slide: float | None
    """Metres a second: the mean ground speed of the slower toe, while the stick asks for movement."""
    pop: float
    """Metres a second squared: the 99.9th percentile of the acceleration of feet, toes and hips."""
    tracking_error: float | None
    """Metres a second: the mean distance from the wanted velocity, one second after each change of input."""
    response_time: float | None
    """Seconds: the mean time to make 80% of a change of velocity."""
    switches_per_second: float


def slower_toe_speeds(run: Run) -> NDArray[np.float64]:
    """For each frame after the first."""
    steps = np.diff(run.bones[:, :2, ::2], axis=0)
    return np.asarray(np.linalg.norm(steps, axis=-1).min(axis=1) / run.dt)


def accelerations(run: Run) -> NDArray[np.float64]:
    """[frames - 2, bones]"""
    return np.asarray(np.linalg.norm(np.diff(run.bones, 2, axis=0), axis=-1) / run.dt**2)


def _holds(run: Run) -> list[tuple[int, int]]:
    """The frames from each change of input to the next."""
    jumps = np.linalg.norm(np.diff(run.wanted, axis=0, prepend=0), axis=1)
    return list(pairwise([*np.flatnonzero(jumps > _NEW_INPUT).tolist(), len(jumps)]))


def _mean(values: list[Any] | NDArray[np.float64]) -> float | None:
    return float(np.mean(values)) if len(values) else None


def measure(run: Run) -> Metrics:
    errors = np.linalg.norm(run.velocities - run.wanted, axis=1)
    settling = round(_SETTLING / run.dt)
    holds = [errors[start:end] for start, end in _holds(run) if end - start >= settling]
    responses = [np.append(hold > hold[0] * (1 - _RESPONDED), False).argmin() * run.dt for hold in holds]
    return Metrics(
        foot_slide=_mean(slower_toe_speeds(run)[run.wanted[1:].any(axis=1)]),
        pop=float(np.percentile(accelerations(run), 99.9)),
        tracking_error=_mean([hold[settling - 1] for hold in holds]),
        response_time=_mean(responses),
        switches_per_second=float(run.switched.mean() / run.dt),
    )
