"""How an in-place clip travels, from how its planted feet move."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.motion import FRONT, GROUND, UP, GroundPath, Motion, accumulate, length, turn, yaw_of

_LEAST_TURN = np.radians(12)
"""A second. Planted feet twist by less than this of their own accord."""


@dataclass(frozen=True)
class Pace:
    velocity: Floats
    """In the character's frame; one vector, or one for each step between frames."""
    turn_rate: Floats
    """Radians a second; likewise."""

    def path(self, frames: int, step: float) -> GroundPath:
        """A steady pace gives an exact line or arc."""
        turns = np.broadcast_to(self.turn_rate * step, frames - 1)
        yaws = accumulate(turns)
        chords = self.velocity * step * (GROUND * np.sinc(turns / (2 * np.pi))[:, None] + UP)
        return GroundPath(accumulate(turn(chords, yaws[:-1] + turns / 2)), yaws)


STILL = Pace(np.zeros(3), np.array(0.0))


class ToeTracks:
    """What each toe says about the pace, in each step between frames, were it planted."""

    def __init__(self, body: Body, motion: Motion, step: float) -> None:
        self._size, self._step = body.size, step
        toes, feet = motion.positions[:, body.toes], body.of_legs("foot")
        self._places = (toes[1:] + toes[:-1]) / 2
        self._velocities = -np.diff(toes, axis=0) / step * GROUND
        turned = quaternions.multiply(
            motion.rotations[:, feet], quaternions.inverse(body.stance.rotations[feet])
        )
        # A foot's sideways axis keeps its bearing while the foot rolls from heel to toe.
        bearings = yaw_of(quaternions.rotate(turned, np.cross(UP, FRONT)))
        self._turn_rates = -np.diff(np.unwrap(bearings, axis=0), axis=0) / step
        heights = np.maximum(toes[1:, :, 1], toes[:-1, :, 1])
        self._heights = np.maximum(heights - np.percentile(heights, 10, axis=0), 0) / body.size
        self._lowness = np.exp(-((self._heights / 0.025) ** 2))

    def steady_pace(self) -> tuple[Pace, float]:
        """The pace that low toes most often have, and the share of them that agree with it."""
        pace, support, agreement = self._commonest(0.0)
        rates = [
            _weighted_median(self._turn_rates[:, foot], support[:, foot]) for foot in range(support.shape[1])
        ]
        rate = float(np.mean(rates))
        if abs(rate) > _LEAST_TURN and np.ptp(rates) < 0.3 * abs(rate):
            pace, _, agreement = self._commonest(rate)
        return pace, agreement

    def _given(self, turn_rate: Floats | float) -> Floats:
        return np.asarray(self._velocities - np.cross(UP, self._places) * np.reshape(turn_rate, (-1, 1, 1)))

    def _commonest(self, turn_rate: float) -> tuple[Pace, Floats, float]:
        velocities, low = self._given(turn_rate), self._lowness > 0.05
        width = 0.05 * self._size + 0.25 * float(np.median(length(velocities[low])))

        def support(velocity: Floats, width: float = width) -> Floats:
            return np.asarray(self._lowness * np.exp(-((length(velocities - velocity) / width) ** 2)) + 1e-12)

        velocity = max(velocities[low][:: 1 + low.sum() // 60], key=lambda tried: float(support(tried).sum()))
        for narrowing in np.geomspace(1, 0.5, 12):
            velocity = np.average(velocities, axis=(0, 1), weights=support(velocity, narrowing * width))
        agreement = self._lowness[length(velocities - velocity) < 1.5 * width].sum() / self._lowness.sum()
        still = length(velocity) < 0.08 * self._size
        return Pace(velocity * (not still), np.array(turn_rate)), support(velocity), float(agreement)

    def changing_pace(self) -> Pace:
        """For a start, a stop or a turn. It follows the toe that is lower and steadier at each moment."""
        jolts = length(np.gradient(self._velocities, self._step, axis=0)) / self._size
        trust = np.exp(-((self._heights / 0.012) ** 2)) / (1 + (jolts / 8) ** 4) + 1e-9
        rates = self._followed(self._turn_rates[..., None], trust, 0.6)[:, 0]
        if abs(rates.sum() * self._step) < np.radians(25):
            rates = np.zeros_like(rates)
        return Pace(self._followed(self._given(rates), trust, 0.3 * self._size), rates)

    def _followed(self, values: Floats, trust: Floats, width: float) -> Floats:
        """A running mean of [steps, legs, n] that bridges flights and shrugs off a toe that scuffs."""
        weights = trust
        for _ in range(4):
            sums = np.concatenate([values * weights[..., None], weights[..., None]], axis=-1).sum(axis=1)
            sums = spans.blur(sums, 0.04 / self._step) + 0.02 * spans.blur(sums, 0.15 / self._step)
            mean = sums[:, :-1] / sums[:, -1:]
            weights = trust / (1 + (length(values - mean[:, None]) / width) ** 2)
        return spans.blur(mean, 0.06 / self._step)

    def takes_steps(self, leg: float) -> bool:
        """In a step one foot moves past the other. Feet that move together are jumping or dangling."""
        apart = (self._places[:, :1] - self._places[:, 1:]) * GROUND
        return bool(length(np.ptp(apart, axis=0)).max() > 0.15 * leg)

    def swing(self) -> tuple[Floats, float]:
        """The level line along which the toes swing most, and how far they go along it."""
        places = ((self._places - self._places.mean(axis=0)) * GROUND).reshape(-1, 3)
        line = np.linalg.eigh(places.T @ places)[1][:, -1]
        return line, float(np.ptp(self._places @ line, axis=0).max())

    def stroke(self, way: Floats) -> tuple[float, float]:
        """For travel that way: how fast the toes usually go back, whatever their height, and for what share
        of the time."""
        speeds = self._velocities @ way
        pushing = speeds > 0.1 * speeds.max()
        return (float(np.median(speeds[pushing])), float(pushing.mean())) if pushing.any() else (0.0, 0.0)


def _weighted_median(values: Floats, weights: Floats) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
