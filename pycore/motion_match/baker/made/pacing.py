"""How long a stride takes at a speed, and for how much of it a foot is down."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.made.cycles import Cycle
from motion_match.baker.motion import length, wrap, yaw_of
from motion_match.baker.takes.chains import Chains

LEAST_DUTY = 0.2
"""A foot that is down for less of the cycle seems to skate."""


@dataclass(frozen=True)
class Aim:
    """What a loop should do. The character faces +Z."""

    velocity: Floats
    runs: bool
    turn_rate: float = 0.0

    @property
    def speed(self) -> float:
        return float(length(self.velocity))

    @property
    def direction(self) -> float:
        return float(yaw_of(self.velocity))


@dataclass(frozen=True)
class Pacing:
    seconds: float
    duty: float
    """The share of the cycle for which each foot is down."""
    size: float
    """The length of the stride, over that of its source."""
    swerve: float
    """How far the way of travel is turned from the source's."""
    hip_turn: float
    """How far the pelvis is turned from the source's."""


def _usual_seconds(share: float, runs: bool, leg: float, unit: float) -> float:
    """As people go: a walk gets both quicker and longer, and a run mostly longer."""
    return float(leg / unit * (2.55 * share**-0.2 if runs else 2.8 * share ** -(1 / 3)))


def pace(chains: Chains, cycle: Cycle, aim: Aim) -> Pacing:
    leg, unit, upright = chains.leg, chains.rig.unit_speed, chains.upright
    source, source_duty = cycle.stride, float(cycle.stances[:, 1].mean())
    if not aim.speed:
        return Pacing(2.5 * leg / unit, 0.56, 0.25, 0.0, 0.0)
    share = aim.speed / unit
    # The source's own cadence counts for less, the further the speed is from its own.
    style = source.seconds / _usual_seconds(source.speed / unit, source.runs, leg, unit)
    kept = 1 - min(0.6 * abs(np.log(aim.speed / source.speed)), 0.6) if aim.runs == source.runs else 0.3
    seconds = _usual_seconds(share, aim.runs, leg, unit) * style**kept

    swerve = float(wrap(aim.direction - yaw_of(cycle.velocity)))
    if not chains.bends:  # Its stride is only as long as its legs swing, and goes only the way that they do.
        source_stride = source.speed * source.seconds
        size = float(np.clip(aim.speed * seconds / source_stride, 0.3, 1.25))
        return Pacing(size * source_stride / aim.speed, source_duty, size, swerve, swerve)
    # Slowly, people step sideways. Faster, they turn their hips and let one leg pass the other.
    hip_turn = swerve * (float(np.clip((share - 0.15) / 0.35, 0.1, 0.75)) if upright else 0.85)
    seconds *= (0.88 if cycle.sign < 0 else 1) * (1 - 0.25 * abs(np.sin(swerve - hip_turn)))

    # A foot can stay down only while the leg reaches it.
    source_travel = source.speed * source.seconds * source_duty
    travel = max((0.95 if aim.runs else 1.15) * leg, min(1.25 * source_travel, 1.3 * leg))
    usual_duty = min(0.34 / share**0.5, 0.36) if aim.runs else float(np.clip(0.68 - 0.2 * share, 0.55, 0.66))
    seconds = min(seconds, travel / (aim.speed * (LEAST_DUTY if aim.runs else usual_duty)))
    duty = min(usual_duty, travel / (aim.speed * seconds))
    return Pacing(seconds, duty, aim.speed * seconds / (source.speed * source.seconds), swerve, hip_turn)
