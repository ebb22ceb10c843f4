"""Finds the steady strides in takes: the loops, and the best stretches of motion capture."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.motion import GROUND, Flags, length, turn, yaw_of
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take

_HARMONICS = 7
"""Above these, a cycle holds only the corners between its keys and the noise of its capture."""
_STRAIGHT_LOOP, _STRAIGHT_STRIDE = np.radians(10), np.radians(50)


@dataclass(frozen=True)
class Stride:
    """From one frame of a take to the frame where the same foot comes down again."""

    take: Take
    first: int
    last: int
    runs: bool
    velocity: Floats
    flaw: float
    """0 for a loop. It grows as a stretch turns, changes speed or fails to end as it began."""

    @property
    def seconds(self) -> float:
        return (self.last - self.first) * self.take.duration / (len(self.take.yaws) - 1)

    @property
    def speed(self) -> float:
        return float(length(self.velocity))

    @property
    def direction(self) -> float:
        return float(yaw_of(self.velocity))

    @property
    def frames(self) -> np.ndarray:
        """Both ends included. A loop's may pass its end."""
        frames = np.arange(self.first, self.last + 1)
        return frames % (len(self.take.yaws) - 1) if self.take.loop else frames


def tagged(take: Take, *tags: str) -> Flags:
    times = np.linspace(0, take.duration, len(take.yaws))
    flags = np.zeros(len(times), dtype=bool)
    for span in (span for span in take.tags if span.tag in tags):
        flags |= (times >= span.start - 1e-6) & (times <= span.end + 1e-6)
    return flags


def _velocities(take: Take) -> Floats:
    """For each step between frames, along the character's axes."""
    steps = turn(np.diff(take.path, axis=0), -(take.yaws[:-1] + take.yaws[1:]) / 2)
    return np.asarray(steps * GROUND * (len(steps) / take.duration))


def _strides_in_loop(chains: Chains, take: Take) -> int:
    """A loop may hold several. The first foot goes to and fro once in each."""
    feet = chains.posed(take, slice(-1)).positions[:, chains.feet[0]] @ _velocities(take).mean(axis=0)
    return 1 + int(np.argmax(np.abs(np.fft.rfft(feet))[1:]))


def find_strides(chains: Chains, take: Take, usable: Flags) -> Iterator[Stride]:
    """Among the `usable` frames."""
    if not chains.legs or len(take.yaws) < 5 or not take.contacts.any():
        return
    velocities, running = _velocities(take), tagged(take, "run")
    frames, step = len(velocities), take.duration / len(velocities)
    if take.loop and usable.all() and (speeds := length(velocities)).min() > 0.3 * speeds.max() > 0:
        velocity = velocities.mean(axis=0)
        if np.ptp(take.yaws) < 3 * _STRAIGHT_LOOP and abs(take.yaws[-1] - take.yaws[0]) < _STRAIGHT_LOOP:
            flies = running.any() or (not tagged(take, "walk").any() and take.contacts.mean() < 0.42)
            count = _strides_in_loop(chains, take)
            yield Stride(take, 0, round(frames / count), bool(flies), velocity, 0.0)
            return
    down = spans.without_short_runs(spans.without_short_gaps(take.contacts[:, 0], 0.12 / step), 0.05 / step)
    landings = [start for start, _ in spans.runs(down) if start > 0]
    if len(landings) < 2:
        return
    joints = chains.posed(take, np.array(landings)).positions[:, [*chains.feet, *chains.toes, chains.head]]
    gaps = length(np.diff(joints, axis=0)).max(axis=1) / chains.leg
    for (first, last), gap in zip(pairwise(landings), gaps, strict=True):
        own, turned = velocities[first:last], np.ptp(take.yaws[first : last + 1])
        speed = float(length(own.mean(axis=0)))
        steps = all(0.08 < share < 0.85 for share in take.contacts[first:last].mean(axis=0))
        if (
            usable[first : last + 1].all()
            and steps
            and turned < _STRAIGHT_STRIDE
            and speed > 0.2 * chains.leg
        ):
            flaw = float(4 * gap + 2 * turned + 2 * length(own[-1] - own[0]) / speed)
            if flaw < 3 and np.ptp(running[first:last].astype(int)) == 0:
                yield Stride(take, first, last, bool(running[first]), own.mean(axis=0), flaw)


class Wave:
    """A signal that repeats, as a few harmonics of its phase, which runs from 0 to 1."""

    def __init__(self, closed: Floats) -> None:
        """The last sample is where the first comes round again. Any gap between the two is spread out."""
        ramp = np.linspace(0, 1, len(closed)).reshape(-1, *[1] * (closed.ndim - 1))
        even = (closed - (ramp - 0.5) * (closed[-1] - closed[0]))[:-1]
        self._terms = np.fft.rfft(even, axis=0)[: min(_HARMONICS + 1, (len(even) + 1) // 2)] / len(even)
        self.mean: Floats = self._terms[0].real

    def swing(self, phases: Floats) -> Floats:
        """How far it is from its mean."""
        turns = np.exp(2j * np.pi * np.outer(phases, np.arange(1, len(self._terms))))
        return np.asarray(2 * np.tensordot(turns, self._terms[1:], 1).real)

    def __call__(self, phases: Floats) -> Floats:
        return np.asarray(self.mean + self.swing(phases))


@dataclass(frozen=True)
class Cycle:
    """A stride, closed into a loop and smoothed, that can be read at any phase, forward or in reverse."""

    stride: Stride
    posture: Floats
    """[bones, 4]: the mean rotations, in parent space."""
    turns: Wave
    """[bones, 3]: rotation vectors, from the posture."""
    translations: Wave
    positions: Wave
    rotations: Wave
    """Like `positions`, of every bone in the character's frame."""
    stances: Floats
    """[legs, 2]: the phase at the middle of each foot's stance, and the share of the cycle that it lasts."""
    sign: float = 1.0
    """-1 in reverse."""

    @staticmethod
    def of(chains: Chains, stride: Stride) -> "Cycle":
        rotations = stride.take.rotations[stride.frames].astype(float)
        posture = quaternions.mean_rotation(rotations)
        turns = quaternions.to_vector(quaternions.multiply(quaternions.inverse(posture), rotations))
        translations = Wave(stride.take.translations[stride.frames].astype(float))
        posed = chains.posed(stride.take, stride.frames)
        ahead, contacts = (
            posed.positions[:-1, chains.toes] @ stride.velocity,
            stride.take.contacts[stride.frames[:-1]],
        )
        stances = np.array([_stance(*each) for each in zip(contacts.T, ahead.T, strict=True)])
        placed = Wave(posed.positions), Wave(quaternions.unflipped(posed.rotations, posed.rotations[0]))
        return Cycle(stride, posture, Wave(turns), translations, *placed, stances)

    def reversed(self) -> "Cycle":
        """The first foot is down at the same phase, so that footfalls stay on the source's events."""
        middles = self._source_phases(self.stances[:, 0], -1)
        return replace(self, sign=-self.sign, stances=np.column_stack([middles, self.stances[:, 1]]))

    def _source_phases(self, phases: Floats, sign: float) -> Floats:
        return np.asarray(self.stances[0, 0] + sign * (phases - self.stances[0, 0]))

    @property
    def velocity(self) -> Floats:
        return self.sign * self.stride.velocity

    def local(self, phases: Floats, sizes: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """Translations and rotations in parent space, with each bone's swing scaled by its size."""
        scale, phases = np.reshape(sizes, (-1, 1)), self._source_phases(phases, self.sign)
        turned = quaternions.multiply(
            self.posture, quaternions.from_vector(self.turns.mean + scale * self.turns.swing(phases))
        )
        return self.translations.mean + scale * self.translations.swing(phases), turned

    def bones(self, phases: Floats) -> tuple[Floats, Floats]:
        """Positions and rotations in the character's frame."""
        phases = self._source_phases(phases, self.sign)
        return self.positions(phases), quaternions.normalize(self.rotations(phases))

    @property
    def middles(self) -> Floats:
        """Of each stance. A pair of legs that nearly alternate do so exactly, or the loop would limp."""
        middles = self.stances[:, 0].copy()
        for left in range(0, len(middles) - 1, 2):
            if abs(off := (middles[left + 1] - middles[left]) % 1 - 0.5) < 0.12:
                middles[left : left + 2] += off / 2, -off / 2
        return middles


def _stance(planted: Flags, ahead: Floats) -> tuple[float, float]:
    """Of one foot. With no clear contact, it is the time in which the toe goes back."""
    if not 0.05 < planted.mean() < 0.9:
        planted = np.roll(ahead, -1) < ahead
    middle = np.angle(np.exp(2j * np.pi * np.arange(len(planted)) / len(planted)) @ planted) / (2 * np.pi)
    return float(middle), float(np.clip(planted.mean(), 0.08, 0.8))
