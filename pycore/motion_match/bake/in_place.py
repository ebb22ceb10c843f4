"""The velocity of an in-place clip, from how its planted feet move."""

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.bake.motion import GROUND, GroundPath, accumulate, length, turn


def measure_velocity(toes: Floats, step: float, size: float) -> tuple[Floats, float]:
    """The velocity that keeps the planted toe still, and the share of the grounded frames that agree with it.

    `toes` is [frames, 2, 3] in the character's frame, `step` the seconds between frames, and `size` the length
    of the leg over a person's. A planted toe is both low and steady, so this looks for the velocity that low
    toes most often have.
    """
    velocities = (-np.diff(toes, axis=0) / step * GROUND).reshape(-1, 3)
    heights = np.maximum(toes[1:, :, 1], toes[:-1, :, 1])
    heights = np.maximum(heights - np.percentile(heights, 10, axis=0), 0).ravel()
    weights = np.exp(-((heights / (0.025 * size)) ** 2))
    low = weights > 0.05
    velocities, weights = velocities[low], weights[low]
    width = 0.05 * size + 0.25 * np.median(length(velocities))

    def support(velocity: Floats, width: float = width) -> Floats:
        return np.asarray(weights * np.exp(-((length(velocities - velocity) / width) ** 2)))

    velocity = max(velocities[:: 1 + len(velocities) // 100], key=lambda tried: float(support(tried).sum()))
    for narrowing in np.geomspace(1, 0.5, 12):
        velocity = np.average(velocities, axis=0, weights=support(velocity, narrowing * width) + 1e-12)
    agreement = float(weights[length(velocities - velocity) < 1.5 * width].sum() / weights.sum())
    return (velocity if length(velocity) > 0.08 * size else np.zeros(3)), agreement


def steady_path(velocity: Floats, turn_rate: float, frames: int, step: float) -> GroundPath:
    """A line, or with a turn rate in radians a second, an arc."""
    yaws = turn_rate * step * np.arange(frames)
    chord = step * np.sinc(turn_rate * step / (2 * np.pi))
    steps = turn(velocity * GROUND * chord, yaws[:-1] + turn_rate * step / 2) + velocity * (1 - GROUND) * step
    return GroundPath(accumulate(steps), yaws)
