"""Makes a living idle where there is none: from a quiet moment of a take, or else from a stride."""

from collections.abc import Sequence

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.made.cycles import Cycle, Stride, tagged
from motion_match.baker.made.made_take import made_take
from motion_match.baker.made.pacing import Aim, Pacing
from motion_match.baker.made.synthesis import LoopMaker, Posture
from motion_match.baker.motion import Flags, Motion, compose, length
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take

_BREATH = 3.6
"""Seconds; so are the next."""
_SHORTEST, _LONGEST = 0.3, 3.6


def posture_of(chains: Chains, take: Take) -> Posture:
    rotations = quaternions.mean_rotation(take.rotations[:: 1 + len(take.yaws) // 30].astype(float))
    return Posture(rotations, compose(chains.parents, take.translations.mean(axis=0), rotations))


def sample(chains: Chains, take: Take, frames: Floats) -> Motion:
    """At frames that need not be whole."""
    before = np.minimum(frames.astype(int), len(take.yaws) - 2)
    share = (frames - before)[:, None]
    moved = take.translations[before] + share[..., None] * (
        take.translations[before + 1] - take.translations[before]
    )
    return compose(
        chains.parents, moved, quaternions.slerp(take.rotations[before], take.rotations[before + 1], share)
    )


def to_and_fro(first: float, last: float, frames: int) -> Floats:
    """Frames that go from one to the other and back, coming to rest at each."""
    return np.asarray(first + (last - first) * np.sin(np.pi * np.arange(frames) / frames) ** 2)


def _quietest(chains: Chains, takes: Sequence[tuple[Take, Flags]]) -> tuple[Take, int, int] | None:
    """A stand with both feet down and little else going on. The longer, the better."""
    found: list[tuple[float, int, Take, int, int]] = []
    for take, usable in takes:
        step = take.duration / (len(take.yaws) - 1)
        for start, end in spans.runs(usable & tagged(take, "idle") & take.contacts.all(axis=1)):
            trim = (end - start) // 6
            start, end = start + trim, min(end - trim, start + trim + round(_LONGEST / step)) - 1
            if (seconds := (end - start) * step) >= _SHORTEST:
                at = chains.posed(take, np.linspace(start, end, 12).astype(int)).positions / chains.leg
                stagger = np.ptp(at[0, chains.feet, 2]) * chains.upright
                found.append(
                    (
                        length(np.ptp(at, axis=0)).max() + stagger + 0.15 / seconds,
                        len(found),
                        take,
                        start,
                        end,
                    )
                )
    return min(found)[2:] if found else None


def _breathe(chains: Chains, motion: Motion, breaths: int) -> None:
    """The feet are held where they first are."""
    feet, wave = motion[0, chains.feet], np.sin(2 * np.pi * breaths * np.arange(len(motion)) / len(motion))
    feet = Motion(feet.positions.copy(), feet.rotations.copy())
    nod = quaternions.from_axis_angle([1, 0, 0], 0.012 * wave)[:, None]
    if chains.spine and chains.upright:
        chains.turn(motion, chains.spine[-1], nod)
    if chains.bends:
        motion.positions[:, chains.below(chains.pelvis), 1] -= 0.002 * chains.leg * (1 + wave[:, None])
        for leg in range(len(chains.legs)):
            chains.place_foot(
                motion, leg, np.tile(feet.positions[leg], (len(motion), 1)), feet.rotations[leg]
            )


def _standing_in(chains: Chains, stride: Stride) -> Motion:
    """The mean pose of a stride, with its feet side by side."""
    cycle = Cycle.of(chains, stride)
    mean = Posture(cycle.posture, chains.rest)
    return LoopMaker(chains, cycle).make(
        Aim(np.zeros(3), False), Pacing(1.0, 1 - 1e-6, 0.0, 0.0, 0.0), mean, 8
    )[0][0]


def make_idle(
    chains: Chains, takes: Sequence[tuple[Take, Flags]], strides: Sequence[Stride], rate: float
) -> Take | None:
    if chains.legs and (quiet := _quietest(chains, takes)):
        take, start, end = quiet
        breaths = max(round(2.5 * (end - start) / (len(take.yaws) - 1) * take.duration / _BREATH), 1)
        motion = sample(chains, take, to_and_fro(start, end, round(breaths * _BREATH * rate)))
    elif strides:
        stride = min(strides, key=lambda each: (each.runs, each.flaw))
        take, start, breaths = stride.take, stride.first, 1
        motion = _standing_in(chains, stride)[None][np.zeros(round(_BREATH * rate), int)]
    elif chains.rig.legless and (loops := [take for take, usable in takes if take.loop and usable.all()]):
        take = min(loops, key=lambda each: length(each.path[-1]) / each.duration)  # It hovers as it flies.
        planted = take.contacts[:-1]
        return made_take(
            chains,
            take,
            0,
            "idle",
            "idle",
            take.duration,
            chains.posed(take, slice(-1)),
            planted,
            None,
            take.duration,
        )
    else:
        return None
    _breathe(chains, motion, breaths)
    planted = np.ones((len(motion), len(chains.legs)), dtype=bool)
    return made_take(chains, take, start, "idle", "idle", breaths * _BREATH, motion, planted)
