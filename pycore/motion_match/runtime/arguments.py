"""Checks on what a game passes in, so that C never sees a NaN and every mistake has a message."""

import math
from collections.abc import Callable, Iterable
from typing import Any, TypeGuard, TypeVar

from motion_match.base.errors import MotionMatchError
from motion_match.runtime.skeleton import Vector

LARGEST = 1e9
FASTEST = 1000.0
LONGEST_STEP = 3600.0
F = TypeVar("F", bound=Callable[..., object])


def number(name: str, value: Any, low: float = -LARGEST, high: float = LARGEST) -> float:
    try:
        if not isinstance(value, str | bytes) and low <= (result := float(value)) <= high:
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    raise MotionMatchError(f"{name} is {value!r}. Pass a finite number from {low:g} to {high:g}.")


def integer(name: str, value: Any, low: int, high: int) -> int:
    try:
        if (result := number(name, value, low, high)).is_integer():
            return int(result)
    except MotionMatchError:
        pass
    raise MotionMatchError(f"{name} is {value!r}. Pass a whole number from {low:,} to {high:,}.")


def time_step(dt: Any) -> float:
    """A step too short to divide by is no step."""
    seconds = number("dt", dt, 0, LONGEST_STEP)
    return seconds if seconds > 1e-6 else 0.0


def vector(name: str, value: Any, limit: float = LARGEST) -> Vector:
    try:
        x, y, z = (number(name, part, -limit, limit) for part in value)
    except (TypeError, ValueError, MotionMatchError):
        raise MotionMatchError(
            f"{name} is {value!r}. Pass three finite numbers (x, y, z), none beyond {limit:g}."
        ) from None
    return x, y, z


def direction(name: str, value: Any) -> Vector:
    """A vector, a yaw, or None for no direction."""
    if value is None:
        return 0.0, 0.0, 0.0
    if is_several(value):
        return vector(name, value)
    yaw = number(name, value)
    return math.sin(yaw), 0.0, math.cos(yaw)


def goal(velocity: Any, facing: Any) -> tuple[Vector, Vector]:
    return vector("velocity", velocity, FASTEST), direction("facing", facing)


def is_several(value: Any) -> TypeGuard[Iterable[Any]]:
    """Text is one thing, and so is a numpy array with no axes."""
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def several(value: Any) -> list[Any]:
    """None, one thing or several, as a list."""
    return list(value) if is_several(value) else [] if value is None else [value]


def names(name: str, value: Any) -> tuple[str, ...]:
    found = tuple(several(value))
    if not all(isinstance(each, str) for each in found):
        raise MotionMatchError(f"{name} is {value!r}. Pass a name, or a list of names.")
    return found


def function(name: str, value: F) -> F:
    if not callable(value):
        raise MotionMatchError(f"{name} is {value!r}. Pass a function.")
    return value
