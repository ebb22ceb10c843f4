"""Curves over time, and the small vector maths that the other modules share."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats

RATE = 60
"""Frames a second."""
GRAVITY = 9.81
UP = np.array([0.0, 1.0, 0.0])

Keys = Sequence[tuple[float, float]]
"""Times and values."""


def ease(fraction: ArrayLike) -> Floats:
    """From 0 to 1, at rest at both ends, and holding beyond them."""
    u = np.clip(np.asarray(fraction, float), 0, 1)
    return np.asarray(u * u * (3 - 2 * u))


def surge(fraction: ArrayLike) -> Floats:
    """Like `ease`, but quick to leave and slow to settle, as a body that answers a stick is."""
    u = np.clip(np.asarray(fraction, float), 0, 1)
    return np.asarray(1 - (1 - u) ** 3 * (1 + 3 * u))


def bump(fraction: Floats, peak: float, sharpness: float = 2.0) -> Floats:
    """1 at `peak`, and flat at 0 by both ends. More `sharpness` narrows it."""
    u = np.clip(fraction, 0, 1)
    scale = sharpness / min(peak, 1 - peak)
    return np.asarray((u / peak) ** (scale * peak) * ((1 - u) / (1 - peak)) ** (scale * (1 - peak)))


def hermite(
    u: Floats, start: ArrayLike, start_slope: ArrayLike, end: ArrayLike, end_slope: ArrayLike
) -> Floats:
    a, b = np.asarray(start), np.asarray(end)
    slopes = u * (1 - u) * ((1 - u) * np.asarray(start_slope) - u * np.asarray(end_slope))
    return np.asarray(a + (b - a) * ease(u) + slopes)


def through(times: Floats, keys: Keys) -> Floats:
    """A smooth curve through keys, which never overshoots them and holds beyond the ends."""
    at, values = np.array(keys, float).T
    if len(at) == 1:
        return np.full(len(times), values[0])
    spans = np.diff(at)
    rises = np.diff(values) / spans
    same_way = rises[:-1] * rises[1:] > 0
    slopes = np.zeros(len(at))
    slopes[1:-1] = same_way * 2 * rises[:-1] * rises[1:] / np.where(same_way, rises[:-1] + rises[1:], 1)
    key = np.clip(np.searchsorted(at, times, side="right") - 1, 0, len(spans) - 1)
    u = np.clip((times - at[key]) / spans[key], 0, 1)
    return hermite(u, values[key], slopes[key] * spans[key], values[key + 1], slopes[key + 1] * spans[key])


def blur(values: Floats, seconds: float) -> Floats:
    """A Gaussian filter along the first axis, with that deviation."""
    reach = int(3.5 * seconds * RATE) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / (seconds * RATE)) ** 2)
    frames = np.clip(np.arange(len(values))[:, None] + np.arange(-reach, reach + 1), 0, len(values) - 1)
    return np.asarray(np.moveaxis(values[frames], 1, -1) @ (kernel / kernel.sum()))


def rate_of(values: Floats) -> Floats:
    return np.asarray(np.gradient(values, axis=0) * RATE)


def fair(target: Floats, weights: Floats, floor: Floats, bends: Floats | None = None) -> Floats:
    """The smoothest curve that stays near `target` and above `floor`.

    It minimises the sum of weight * (x - target)^2 + (second difference of x - bend)^2, as a springy batten
    would, and is pinned to the floor wherever it would sink through.
    """
    pressure = np.zeros(len(target))
    if bends is not None:
        pressure = np.convolve(bends[1:-1], [1, -2, 1])
    pins = np.zeros(len(target))
    for _ in range(40):
        curve = _solve_batten(weights + pins, weights * target + pins * floor + pressure)
        sunk = np.where(curve < floor, 1e3, 0.0)
        if np.array_equal(sunk, pins):
            break
        pins = sunk
    return np.maximum(curve, floor)


def _solve_batten(weights: Floats, loads: Floats) -> Floats:
    """Solves (diag(weights) + D'D) x = loads for second differences D, by elimination down its five bands."""
    inner = np.ones(len(weights) - 2)
    middle = [*(weights + np.convolve(inner, [1, 4, 1])).tolist(), 0.0, 0.0]
    beside = [*np.convolve(inner, [-2, -2]).tolist(), 0.0, 0.0]
    outer = [*inner.tolist(), 0.0, 0.0]
    x = [*loads.tolist(), 0.0, 0.0]
    for i in range(len(weights)):
        near, far = beside[i] / middle[i], outer[i] / middle[i]
        middle[i + 1] -= near * beside[i]
        beside[i + 1] -= near * outer[i]
        middle[i + 2] -= far * outer[i]
        x[i + 1] -= near * x[i]
        x[i + 2] -= far * x[i]
    for i in reversed(range(len(weights))):
        x[i] = (x[i] - beside[i] * x[i + 1] - outer[i] * x[i + 2]) / middle[i]
    return np.array(x[:-2])


def ahead(yaws: ArrayLike) -> Floats:
    angles = np.asarray(yaws, float)
    return np.stack([np.sin(angles), np.zeros_like(angles), np.cos(angles)], axis=-1)


def leftward(yaws: ArrayLike) -> Floats:
    return ahead(np.asarray(yaws) + np.pi / 2)


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray((a * b).sum(axis=-1))


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def pitched(angles: ArrayLike) -> Floats:
    """A positive pitch bows the trunk, and points the toes down."""
    return quaternions.from_axis_angle([1, 0, 0], angles)


def rolled(angles: ArrayLike) -> Floats:
    """A positive roll raises the left side."""
    return quaternions.from_axis_angle([0, 0, 1], angles)


def compose(*rotations: Floats) -> Floats:
    """Outermost first."""
    return reduce(quaternions.multiply, rotations)


def oriented(yaws: ArrayLike, pitches: ArrayLike, rolls: ArrayLike) -> Floats:
    return compose(quaternions.from_yaw(yaws), pitched(pitches), rolled(rolls))
