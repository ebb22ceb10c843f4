"""Trajectory prediction, on its own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from motion_match._native.character import vector
from motion_match._native.parts import TrajectoryHandle
from motion_match.runtime import arguments, settings
from motion_match.runtime.skeleton import Vector
from motion_match.runtime.tunable import Tunable


class TrajectoryPoint(NamedTuple):
    position: Vector
    yaw: float
    velocity: Vector


class Trajectory(Tunable):
    """A point that is steered as a character's body is, by the half-lives and `turn_rate` of the settings."""

    def __init__(self, **values: settings.Value) -> None:
        self._handle = TrajectoryHandle(settings.to_c(values), (0, 0, 0, 0))
        super().__init__(self._handle.settings, values)

    @property
    def position(self) -> Vector:
        return vector(self._handle.place)

    @property
    def yaw(self) -> float:
        return float(self._handle.place.yaw)

    def reset(self, position: Sequence[float] = (0, 0, 0), yaw: float = 0.0) -> None:
        self._handle.reset((*arguments.vector("position", position), arguments.number("yaw", yaw)))

    def update(
        self, dt: float, velocity: Sequence[float], facing: Sequence[float] | float | None = None
    ) -> None:
        """Sets what is wanted, and moves toward it for `dt` seconds, which may be 0."""
        dt = arguments.time_step(dt)
        self._handle.goal[0] = arguments.goal(velocity, facing)
        if dt > 0:
            self._handle.update(dt)

    def predict(self, horizons: Iterable[float]) -> list[TrajectoryPoint]:
        """Where it will be after each of these numbers of seconds, if what is wanted stays as it is."""
        seconds = [
            arguments.number("a horizon", horizon, 0, arguments.LONGEST_STEP)
            for horizon in arguments.several(horizons)
        ]
        return [TrajectoryPoint(*self._handle.predict(each)) for each in seconds]
