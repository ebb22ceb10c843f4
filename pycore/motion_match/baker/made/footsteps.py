"""Lays a cycle's footsteps out afresh: each foot still while it is down, and swinging as its source does."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.made.cycles import Cycle
from motion_match.baker.made.pacing import Aim, Pacing
from motion_match.baker.motion import GROUND, UP, Flags, turn
from motion_match.baker.numerics import rising_curve
from motion_match.baker.spans import blur
from motion_match.baker.takes.chains import Chains

_SHAPES, _SAMPLES = 4, 48
_WALKING_LIFT, _RUNNING_LIFT, _LEAST_LIFT = 0.08, 0.28, 0.05
"""In leg lengths. The first two are for a walk that is made from a run, and the other way round."""
_FLOURISH_WALKING, _FLOURISH_RUNNING = 1.0, 4.0
"""In gravities."""
_SLAP = 0.018
"""Seconds over which a foot's roll is smoothed."""


@dataclass(frozen=True)
class Footsteps:
    """Of one leg, for each frame, in the character's frame."""

    phases: Floats
    """Of the source, which is retimed so that its stance lasts as long as the new one."""
    toes: Floats
    rotations: Floats
    """Of the foot."""
    planted: Flags
    swung: Floats
    """From 0 to 1 through the swing."""
    roll: float
    """How much of the source's bend at the ankle and the toe is kept."""


def _shapes(swung: Floats) -> Floats:
    """[frames, shapes]: curves that leave 0 and come back to it with no speed."""
    return np.asarray(np.sin(np.pi * swung)[:, None] * np.sin(np.pi * np.outer(swung, range(1, _SHAPES + 1))))


def _eased(swung: Floats) -> Floats:
    return np.asarray(swung * swung * (3 - 2 * swung))


def _arc(aim: Aim, seconds: Floats) -> Floats:
    """Where the character is, that long after it was at the origin."""
    angles = aim.turn_rate * seconds
    return turn(np.outer(seconds * np.sinc(angles / (2 * np.pi)), aim.velocity), angles / 2)


class Tread:
    """How one leg of a cycle stands and swings."""

    def __init__(self, chains: Chains, cycle: Cycle, leg: int) -> None:
        self._chains, self._cycle, self._leg = chains, cycle, leg
        thigh, _, foot, toe = chains.leg_bones[leg]
        middle, duty = cycle.stances[leg]
        stance, rotations = cycle.bones(middle + duty * np.linspace(-0.5, 0.5, 9))
        flat = int(np.argmin(stance[:, foot, 1] + stance[:, toe, 1]))
        self._level, self._height = rotations[flat, foot], max(stance[flat, toe, 1], 0)
        self._to_toe = (stance[flat, toe] - stance[flat, foot]) * GROUND
        self._hip = cycle.positions.mean[thigh] * GROUND
        ankle, along = (
            (stance[:, toe].mean(axis=0) - self._to_toe) * GROUND - self._hip,
            quaternions.normalize(cycle.velocity),
        )
        self._ahead = along * (ankle @ along)
        self._aside = ankle - self._ahead
        self._outward = np.array(
            [np.sign(self._hip[0] - cycle.positions.mean[chains.thighs, 0].mean()), 0, 0]
        )

        # How the toe strays from the plainest way between two footprints. The shapes are alike, so the fit is
        # damped to keep them from cancelling each other.
        swung = np.linspace(0, 1, _SAMPLES)
        toes = cycle.bones(middle + duty / 2 + swung * (1 - duty))[0][:, toe]
        toes = toes + np.outer(swung * (1 - duty) * cycle.stride.seconds, cycle.velocity)
        strayed, shapes = toes - toes[0] - np.outer(_eased(swung), toes[-1] - toes[0]), _shapes(swung)
        self._strays = np.linalg.solve(
            shapes.T @ shapes + np.diag(np.arange(_SHAPES) ** 2), shapes.T @ strayed
        )

    def lay_out(self, aim: Aim, pacing: Pacing, phases: Floats, spread: float) -> Footsteps:
        """`spread` moves the foot's track outward, in metres."""
        own_middle, own_duty = self._cycle.stances[self._leg]
        duty, same_gait = pacing.duty, aim.runs == self._cycle.stride.runs
        since = (phases - self._cycle.middles[self._leg] + duty / 2) % 1
        swung = np.clip((since - duty) / (1 - duty), 0, 1)
        knots = [[lap + share for lap in range(-1, 3) for share in (0, each)] for each in (duty, own_duty)]
        own_phases = own_middle - own_duty / 2 + rising_curve(np.array(knots[0]), np.array(knots[1]), since)

        # A foot points between the way that the hips face and the way of travel.
        askew = pacing.swerve - pacing.hip_turn
        foot_turn = pacing.hip_turn + askew * abs(pacing.hip_turn / (pacing.swerve or 1)) / 2
        squared = np.cos(pacing.swerve - foot_turn) * bool(aim.speed)
        kept = min(pacing.size, 1) * same_gait * bool(aim.speed)
        home = self._home(pacing, foot_turn, spread) + turn(self._ahead, pacing.swerve) * kept

        # The two footprints, and the way between them, as seen from where the character is in each frame.
        seconds, ends = (since - duty / 2) * pacing.seconds, np.array([0, pacing.seconds])
        first, second = _arc(aim, ends) + turn(np.tile(home, (2, 1)), aim.turn_rate * ends)
        toes = turn(
            first + np.outer(_eased(swung), second - first) - _arc(aim, seconds), -aim.turn_rate * seconds
        )
        strayed = _shapes(swung) @ self._gentle_strays(aim, (1 - duty) * pacing.seconds)
        toes += turn(strayed * GROUND, pacing.swerve) * kept * squared

        lift = self._lift(aim, pacing, swung, strayed[:, 1])
        roll = float(min(pacing.size**0.8, 1) * max(squared, 0.3) * (1 if same_gait or aim.runs else 0.6))
        rotations = self._cycle.bones(own_phases)[1][:, self._chains.feet[self._leg]]
        rolled = quaternions.to_vector(quaternions.multiply(rotations, quaternions.inverse(self._level)))
        rolled = blur(rolled, _SLAP / pacing.seconds * len(phases), "wrap")
        # In a step that is much quicker than its source, the same lift and roll would be a stamp.
        ankle = lift - quaternions.rotate(quaternions.from_vector(roll * rolled), self._to_toe)[:, 1]
        jolt = np.abs(np.diff(ankle, 2)).max() * (len(phases) / pacing.seconds) ** 2
        tamed = float(np.clip(3 * self._flourish(aim) / max(jolt, 1e-9), 0.4, 1))
        toes += np.outer(self._height + tamed * lift, UP)
        roll *= tamed
        rotations = quaternions.multiply(quaternions.from_vector(roll * rolled), self._level)
        yaws = foot_turn + aim.turn_rate * (_eased(swung) * pacing.seconds - seconds)
        rotations = quaternions.multiply(quaternions.from_yaw(yaws), rotations)
        return Footsteps(own_phases, toes, rotations, since <= duty, swung, roll)

    def _flourish(self, aim: Aim) -> float:
        """The most acceleration that one shape may add to a swing."""
        gravity = self._chains.rig.unit_speed**2 / self._chains.leg
        return gravity * (_FLOURISH_RUNNING if aim.runs else _FLOURISH_WALKING)

    def _gentle_strays(self, aim: Aim, seconds: float) -> Floats:
        """A flourish that suits the source's swing would be a flick in a quicker one."""
        first = self._flourish(aim) * 2 * (seconds / np.pi) ** 2
        most = np.outer(first / (np.arange(_SHAPES) + 2) ** 2, np.ones(3))
        most[0, 1] = np.inf
        return np.asarray(np.clip(self._strays, -most, most))

    def _home(self, pacing: Pacing, foot_turn: float, spread: float) -> Floats:
        """Where the toe is when its foot is under the hip."""
        # A foot that comes down under the middle of the body needs speed to keep its balance.
        inward = min(self._aside @ self._outward, 0) * (1 - min(pacing.size, 1))
        centre = self._cycle.positions.mean[self._chains.pelvis] * GROUND * self._chains.upright
        ankle = self._hip - centre + self._aside + (spread - inward) * self._outward
        return np.asarray(centre + turn(ankle, pacing.hip_turn) + turn(self._to_toe, foot_turn))

    def _lift(self, aim: Aim, pacing: Pacing, swung: Floats, own: Floats) -> Floats:
        leg, rounding = self._chains.leg, 2 * _SLAP / pacing.seconds * len(own)
        own = blur(np.maximum(own, 0), rounding, "wrap") * _eased(
            np.minimum(4 * np.minimum(swung, 1 - swung), 1)
        )
        if aim.runs == self._cycle.stride.runs:
            wanted = own.max() * min(pacing.size, 1.1) ** (0.9 if aim.runs else 0.55)
        else:
            wanted = leg * (
                _RUNNING_LIFT if aim.runs else _WALKING_LIFT * (aim.speed * pacing.seconds / leg + 0.3) ** 0.5
            )
        # However the source drags its feet, these clear the ground.
        return np.asarray(
            own * wanted / max(own.max(), 1e-9) + max(_LEAST_LIFT * leg - wanted, 0) * _shapes(swung)[:, 0]
        )
