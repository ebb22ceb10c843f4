"""Vectors, and unit quaternions as XYZW, for a game, which has no numpy.

`cross`, `inverse`, `multiply` and `rotate` only add and multiply, so each number may as well be an array of
them. That is how the baker uses them.
"""

import math
from collections.abc import Sequence

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

IDENTITY: Quaternion = (0.0, 0.0, 0.0, 1.0)
ZERO: Vector = (0.0, 0.0, 0.0)


def add(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    """a + b * times"""
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def between(start: Vector, end: Vector) -> Vector:
    return add(end, start, -1)


def scaled(v: Vector, factor: float) -> Vector:
    return add(ZERO, v, factor)


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cross(a: Sequence[float], b: Sequence[float]) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(v: Sequence[float]) -> float:
    return math.hypot(*v)


def unit(v: Vector) -> Vector:
    return scaled(v, 1 / (length(v) or 1))


def inverse(q: Quaternion) -> Quaternion:
    return -q[0], -q[1], -q[2], q[3]


def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    """The rotation `b`, then `a`."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def rotate(q: Quaternion, v: Vector) -> Vector:
    x, y, z = cross(q, v)
    twice = 2 * x, 2 * y, 2 * z
    (x, y, z), (a, b, c) = add(v, twice, q[3]), cross(q, twice)
    return x + a, y + b, z + c


def _normalised(q: Sequence[float]) -> Quaternion:
    size = length(q)
    return (q[0] / size, q[1] / size, q[2] / size, q[3] / size) if size > 1e-9 else IDENTITY


def from_axes(x: Vector, y: Vector, z: Vector) -> Quaternion:
    """The rotation that takes the unit axes to these. Each row below is it, times one of its own parts."""
    rows = [
        (1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    ]
    return _normalised(max(rows, key=length))


def swing(start: Vector, end: Vector) -> Quaternion:
    """The shortest rotation from one direction to another."""
    return _normalised((*cross(unit(start), unit(end)), 1 + dot(unit(start), unit(end))))


def align(first: Vector, second: Vector, first_goal: Vector, second_goal: Vector) -> Quaternion:
    """Turns `first` exactly to its goal, and `second` as near as that allows."""

    def frame(a: Vector, b: Vector) -> Quaternion:
        normal = unit(cross(a, b))
        return from_axes(unit(a), cross(normal, unit(a)), normal)

    if length(cross(unit(first), unit(second))) < 1e-3:
        return swing(first, first_goal)
    return multiply(frame(first_goal, second_goal), inverse(frame(first, second)))


def turned(v: Sequence[float], yaw: float) -> Vector:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return cos * v[0] + sin * v[2], v[1], cos * v[2] - sin * v[0]
