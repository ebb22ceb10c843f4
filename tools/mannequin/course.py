"""The path of the root, from the orders that a stick would give."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motion_match.assets.quaternions import Floats
from tools.mannequin.curves import RATE, ahead, ease, length, rate_of, surge

WALK_SPEED = 1.4
RUN_SPEED = 4.0
CROUCH_SPEED = 0.9


@dataclass(frozen=True)
class Order:
    """From `time` on, reach this speed, heading and facing. Angles are in degrees."""

    time: float
    speed: float
    heading: float = 0.0
    facing: float = 0.0
    seconds: float = 0.8
    """How long the change of velocity takes."""
    turn_seconds: float = 0.8


@dataclass(frozen=True)
class Course:
    """One row a frame."""

    times: Floats
    positions: Floats
    yaws: Floats
    velocities: Floats
    lanes: Floats
    """The yaw, from the facing, of the line along which the legs swing: zero but in a strafe."""

    @property
    def speeds(self) -> Floats:
        return length(self.velocities)

    @property
    def accelerations(self) -> Floats:
        return rate_of(self.velocities)

    def frame(self, time: float) -> int:
        return min(max(round((time - float(self.times[0])) * RATE), 0), len(self.times) - 1)


def follow(orders: Sequence[Order], start: float, end: float, turn_rate: float = 0.0) -> Course:
    """The first order has always held. `turn_rate`, in degrees a second, bends the whole course."""
    times = np.arange(round(start * RATE), round(end * RATE) + 1) / RATE
    velocities, yaws, lanes = np.zeros((len(times), 3)), np.zeros(len(times)), np.zeros(len(times))
    for order in orders:
        elapsed = times - order.time if order is not orders[0] else np.full(len(times), np.inf)
        velocity = order.speed * ahead(np.radians(order.heading))
        velocities += (velocity - velocities) * surge(elapsed / order.seconds)[:, None]
        turned = (surge(elapsed / order.turn_seconds) + ease(elapsed / order.turn_seconds)) / 2
        yaws += (np.radians(order.facing) - yaws) * turned
        lanes += (_lane(order) - lanes) * (
            surge(1.4 * elapsed / order.seconds) if order.speed else ease(elapsed / order.seconds)
        )
    bend = np.radians(turn_rate) * times
    velocities = length(velocities)[:, None] * ahead(np.arctan2(velocities[:, 0], velocities[:, 2]) + bend)
    positions = (np.cumsum(velocities, axis=0) - velocities / 2) / RATE
    return Course(times, positions - positions[round(-start * RATE)], yaws + bend, velocities, lanes)


def _lane(order: Order) -> float:
    """People strafe by turning their legs toward the way they go or, going back, away from it."""
    if order.speed == 0:
        return 0.0
    bearing = (order.heading - order.facing + 180) % 360 - 180
    return float(np.radians(bearing if abs(bearing) <= 100 else bearing - np.copysign(180, bearing)))
