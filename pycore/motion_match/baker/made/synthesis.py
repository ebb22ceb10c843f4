"""Makes a loop for one velocity out of a cycle."""

from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.made.cycles import Cycle
from motion_match.baker.made.footsteps import Footsteps, Tread
from motion_match.baker.made.pacing import Aim, Pacing
from motion_match.baker.motion import GROUND, Flags, Motion, compose, length, turn
from motion_match.baker.spans import blur, windows
from motion_match.baker.takes.chains import Chains

_STRAIGHTEST, _GIVE, _SHIN_GAP = 0.96, 0.025, 0.17
"""In leg lengths."""
_SPINE_SHARE = 0.85
"""Of the pelvis's turn, which the spine takes back. The head takes the rest."""


@dataclass(frozen=True)
class Posture:
    """How the character holds itself in the next slower gait, or standing."""

    rotations: Floats
    """[bones, 4], in parent space."""
    pose: Motion


class LoopMaker:
    def __init__(self, chains: Chains, cycle: Cycle) -> None:
        self.chains, self.cycle = chains, cycle
        self._treads = [Tread(chains, cycle, leg) for leg in range(len(chains.legs) * chains.bends)]

    def make(self, aim: Aim, pacing: Pacing, calm: Posture, frames: int) -> tuple[Motion, Flags]:
        """The poses and contacts of that many frames, less the last, which is the first again."""
        chains, phases = self.chains, np.arange(frames) / frames
        # Going sideways, the feet need room. Then their tracks are moved apart until the shins clear.
        spread = 0.3 * aim.speed * pacing.seconds * pacing.duty * np.sin(pacing.swerve - pacing.hip_turn) ** 2
        steps = [tread.lay_out(aim, pacing, phases, spread) for tread in self._treads]
        body = self._body(aim, pacing, calm, phases, steps)
        if not steps:
            return body, np.abs((phases[:, None] - self.cycle.middles + 0.5) % 1 - 0.5) <= self.cycle.stances[
                :, 1
            ] / 2
        for _ in range(5):
            motion = Motion(body.positions.copy(), body.rotations.copy())
            _place_feet(chains, motion, steps)
            lacking = _SHIN_GAP * chains.leg - _shin_gap(chains, motion)
            if lacking < 0.03 * chains.leg or len(steps) != 2:
                break
            spread += 0.8 * lacking
            steps = [tread.lay_out(aim, pacing, phases, spread) for tread in self._treads]
        return motion, np.stack([own.planted for own in steps], axis=1)

    def _body(
        self, aim: Aim, pacing: Pacing, calm: Posture, phases: Floats, steps: list[Footsteps]
    ) -> Motion:
        """With legs that are still the source's."""
        chains, cycle, size = self.chains, self.cycle, min(pacing.size, 1.25)
        tamed = cycle.stride.runs and not aim.runs
        if steps:
            size = size**0.75 * (0.7 if cycle.sign < 0 else 1) * (0.6 if tamed else 1)
        translations, rotations = cycle.local(phases, size)
        for thigh, toe, own in zip(chains.thighs, chains.toes, steps, strict=False):
            sizes, below = np.where(chains.below(toe), own.roll, 1.0), chains.below(thigh)
            rotations[:, below] = cycle.local(own.phases, sizes)[1][:, below]

        eased, shares = 1.0 if tamed else max(1 - pacing.size, 0), np.zeros(len(chains.parents))
        for upper, _, hand, _ in (arm.bones for arm in chains.arms):
            shares[chains.below(hand if upper < 0 else upper)] = eased * (0.3 if aim.runs else 0.8)
        shift = quaternions.multiply(calm.rotations, quaternions.inverse(cycle.posture))
        shift = quaternions.slerp(quaternions.IDENTITY, shift, shares)
        motion = compose(chains.parents, translations, quaternions.multiply(shift, rotations))
        if steps:
            self._carry_hips(motion, aim, pacing, calm, phases, eased)
        if chains.upright and chains.head >= 0:
            # The lean into the way of travel goes with the speed, and has no place going backward or aside.
            own_lean, calm_lean = chains.trunk(motion).mean(axis=0), chains.trunk(calm.pose)
            kept = (1 - eased) ** 0.5 * max(np.cos(pacing.swerve), 0.3) * (cycle.sign > 0)
            straighten = quaternions.swing(own_lean, calm_lean + kept * (own_lean - calm_lean))
            chains.turn(motion, (chains.spine or [chains.pelvis])[0], straighten)
            chains.turn(
                motion,
                chains.head,
                quaternions.slerp(quaternions.IDENTITY, quaternions.inverse(straighten), 0.4),
            )
        if pacing.hip_turn:
            self._turn_hips(motion, pacing.hip_turn)
        return motion

    def _carry_hips(
        self, motion: Motion, aim: Aim, pacing: Pacing, calm: Posture, phases: Floats, eased: float
    ) -> None:
        """Shorter steps let them ride higher. The reach of the legs then brings them down where it must."""
        chains, cycle = self.chains, self.cycle
        heights = motion.positions[:, chains.pelvis, 1]
        tallest = max(
            calm.pose.positions[chains.pelvis, 1],
            cycle.bones(phases)[0][:, chains.pelvis, 1].max() * (not cycle.stride.runs),
        )
        raised = np.full(len(heights), (tallest - heights.mean()) * eased * (0.7 if aim.runs else 1))
        if aim.runs != cycle.stride.runs and len(chains.legs) == 2:
            # A runner is lowest over the planted foot, and a walker highest.
            bounce = -0.035 * chains.leg * np.cos(4 * np.pi * (phases - cycle.middles[0]))
            raised += aim.runs * bounce - (heights - heights.mean())
        motion.positions[:, chains.below(chains.pelvis), 1] += raised[:, None]

    def _turn_hips(self, motion: Motion, angle: float) -> None:
        """An upright body keeps its chest to the front. Any other turns as a whole."""
        chains, pelvis = self.chains, motion.positions[:, self.chains.pelvis].copy()
        chains.turn(motion, chains.pelvis, quaternions.from_yaw(angle))
        if not chains.upright:
            motion.positions[:, chains.below(chains.pelvis)] += (turn(pelvis, angle) - pelvis)[:, None]
            return
        for bone in chains.spine:
            chains.turn(motion, bone, quaternions.from_yaw(-angle * _SPINE_SHARE / len(chains.spine)))
        if chains.head >= 0:
            chains.turn(
                motion, chains.head, quaternions.from_yaw(-angle * (1 - _SPINE_SHARE * bool(chains.spine)))
            )


def _envelope(values: Floats, frames: float) -> Floats:
    """A smooth curve round a loop that is hardly ever under the given one."""
    return blur(windows(values, round(1.3 * frames), "wrap").max(axis=-1), frames, "wrap")


def _airborne(steps: Footsteps) -> Floats:
    return np.asarray(np.sin(np.pi * steps.swung) ** 2)


def _place_feet(chains: Chains, motion: Motion, steps: list[Footsteps]) -> None:
    """The hips come down for a foot that is planted, and a foot in the air comes up toward its hip."""
    at, frames = motion.positions, len(motion)
    reaches = _STRAIGHTEST * length(np.diff(at[0, chains.leg_bones[:, :3]], axis=1)).sum(axis=1)
    ankles, drop = [], np.zeros(frames)
    for (thigh, _, foot, toe), own, reach in zip(chains.leg_bones, steps, reaches, strict=True):
        turned = quaternions.multiply(own.rotations, quaternions.inverse(motion.rotations[:, foot]))
        ankle, floor = own.toes + quaternions.rotate(turned, at[:, foot] - at[:, toe]), own.toes[:, 1].min()
        heel = min(
            chains.rest.positions[foot, 1] - chains.rest.positions[toe, 1],
            np.median(ankle[own.planted, 1]) - floor,
        )
        ankle[:, 1] += _envelope(np.maximum(floor + 0.8 * heel - ankle[:, 1], 0), frames / 30)
        level = np.minimum(length((at[:, thigh] - ankle) * GROUND), 0.75 * reach)
        needed = at[:, thigh, 1] - ankle[:, 1] - np.sqrt(reach**2 - level**2)
        drop = np.maximum(drop, needed * (1 - _airborne(own)) ** 3)
        ankles.append(ankle)
    if len(steps) > 2:  # One foot or another is always far out, and the body would crawl.
        drop = np.minimum(drop, 0.08 * chains.leg)
    at[:, chains.below(chains.pelvis), 1] -= _envelope(drop, frames / 24)[:, None]
    for leg, (own, ankle, reach) in enumerate(zip(steps, ankles, reaches, strict=True)):
        to_hip, give = at[:, chains.thighs[leg]] - ankle, _GIVE * chains.leg
        excess = length(to_hip) - reach
        excess = np.maximum(excess, _envelope(np.maximum(excess, 0), frames / 30) * _airborne(own))
        # The leg comes to its full reach gently, or the foot would jerk there.
        slack = np.maximum(excess, 0) - give * np.tanh(np.maximum(excess, 0) / give)
        chains.place_foot(motion, leg, ankle + quaternions.normalize(to_hip) * slack[:, None], own.rotations)


def _shin_gap(chains: Chains, motion: Motion) -> float:
    """Of the first two legs."""
    knees, feet = (motion.positions[:, bones, None] for bones in (chains.knees, chains.feet))
    shins = knees + np.linspace(0, 1, 7)[:, None] * (feet - knees)
    return float(length(shins[:, 0, :, None] - shins[:, -1, None]).min())
