"""Whether a gait is clean at every speed and in every direction. See docs/gait.md.

Only the shown positions of the bones are used. Speeds are shares of the skeleton's unit speed, which makes
characters of any size alike.
"""

import math
import random
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.runtime import settings
from motion_match.runtime.crowd import Crowd
from motion_match.runtime.database import Database
from motion_match.runtime.skeleton import Skeleton

Floats = NDArray[np.float64]

CELLS = (
    *((0, share) for share in (0.08, 0.17, 0.3, 0.45, 0.65, 1.0, 1.3, 1.7)),
    *((degrees, share) for degrees in (45, 90, -90, 135, 180) for share in (0.17, 0.45, 0.9)),
)
"""Degrees to the left of forward, and speed."""
_RATE = 60
_SECONDS, _MEASURED, _AGILE_SECONDS = 9.0, 6.5, 60.0
_AGILE_SHARE = 1.2
_RARE = 0.005
"""A share of the frames."""


@dataclass(frozen=True)
class Cell:
    degrees: int
    share: float
    speed: float
    """Metres a second."""
    faults: tuple[str, ...]
    clip: str
    """The one that played most."""
    switches_per_stride: float
    foot_offset: float
    """How far the lock holds a foot from where the clip has it, on average, in leg lengths."""


@dataclass(frozen=True)
class GaitReport:
    cells: tuple[Cell, ...]
    agile_faults: tuple[str, ...]
    agile_crossed: float
    """The share of frames in which shins cross."""
    agile_sunk: float
    """The share of frames in which a toe is under the floor."""
    agile_foot_offset: float

    @property
    def clean(self) -> int:
        return sum(not cell.faults for cell in self.cells)


@dataclass(frozen=True)
class Legs:
    """[frames, legs, 3] in the world."""

    knees: Floats
    feet: Floats
    toes: Floats
    length: float

    def shin_gaps(self) -> Floats:
        """For each frame, the least distance between two shins, in leg lengths."""
        pairs = combinations(range(self.feet.shape[1]), 2)
        gaps = [
            segment_gaps(self.knees[:, a], self.feet[:, a], self.knees[:, b], self.feet[:, b])
            for a, b in pairs
        ]
        return np.asarray(np.min([*gaps, np.full(len(self.feet), np.inf)], axis=0) / self.length)

    @property
    def crossed(self) -> float:
        return float(np.mean(self.shin_gaps() < 0.06))

    @property
    def sunk(self) -> float:
        return float(np.mean(self.toes[..., 1].min(axis=1, initial=0) < -0.025 * self.length))

    def faults(self) -> dict[str, bool]:
        return {"crosses": self.crossed > _RARE, "sinks": self.sunk > _RARE}


def segment_gaps(a: Floats, a_end: Floats, b: Floats, b_end: Floats) -> Floats:
    """The least distance between two segments, for each of the leading axes."""
    along = np.linspace(0, 1, 33).reshape(-1, *[1] * a.ndim)
    line, points = b_end - b, a + along * (a_end - a) - b
    nearest = np.clip(np.sum(points * line, -1) / np.maximum(np.sum(line * line, -1), 1e-18), 0, 1)
    return np.asarray(np.linalg.norm(points - nearest[..., None] * line, axis=-1).min(axis=0))


def stride_seconds(legs: Legs, direction: Floats) -> float:
    """The period with which the first foot goes to and fro along the way of travel."""
    along = legs.feet[:, 0] @ direction
    frames = np.arange(len(along))
    swing = (along - np.polyval(np.polyfit(frames, along, 1), frames)) * np.hanning(len(along))
    return 8192 / _RATE / (1 + int(np.argmax(np.abs(np.fft.rfft(swing, 8192))[1:])))


def steady_faults(legs: Legs, degrees: float, share: float, speed: float) -> tuple[str, ...]:
    """For a character that faces +Z and holds one velocity."""
    if not legs.feet.size:
        return ()
    leg, direction = legs.length, _direction(degrees)
    toe_speeds = np.linalg.norm(np.diff(legs.toes[..., ::2], axis=0), axis=-1) * _RATE
    slowest = np.sort(toe_speeds, axis=0)[: len(toe_speeds) // 7].mean(axis=0)
    in_front = np.mean(legs.feet[:, 0, 2] > legs.feet[:, 1, 2])
    usual_stride = 2.3 * leg * share**0.6
    supported = np.mean(toe_speeds.min(axis=1) < 0.3 * speed)
    is_biped = legs.feet.shape[1] == 2
    found = {
        "skates": slowest.max() > 0.04 * (leg + speed),
        "shuffles": is_biped and degrees % 180 == 0 and not 0.3 <= in_front <= 0.7,
        "minces": speed * stride_seconds(legs, direction) < usual_stride / (2.5 if degrees else 1.6),
        "race-walks": is_biped and degrees == 0 and share > 0.95 and supported > 0.9,
    }
    return tuple(fault for fault, has in (found | legs.faults()).items() if has)


def _direction(degrees: float) -> Floats:
    return np.array([math.sin(math.radians(degrees)), 0, math.cos(math.radians(degrees))])


def agile_stick(speed: float, seconds: float, seed: int = 0) -> Floats:
    """[frames, 3]: a new direction, or one time in five a stop, every 0.25 to 0.7 s."""
    dice, frames = random.Random(seed), round(seconds * _RATE)
    velocities: list[Floats] = []
    while len(velocities) < frames:
        velocity = _direction(dice.uniform(-180, 180)) * speed * (dice.random() >= 0.2)
        velocities += [velocity] * round(dice.uniform(0.25, 0.7) * _RATE)
    return np.array(velocities[:frames])


def _foot_offset(state: Any, skeleton: Skeleton) -> float:
    offsets = [foot.lock.offset for foot in state.feet.feet[0 : len(skeleton.legs)]]
    return sum(math.hypot(each.x, each.z) for each in offsets) / max(len(offsets), 1) / skeleton.leg_length


def play_legs(crowd: Crowd, sticks: Floats, facings: Floats | None) -> tuple[list[Legs], Floats]:
    """Plays [frames, members, 3]. Also gives, in that shape, the clip, the switches and the feet's offset."""
    skeleton, members = crowd.database.skeleton, [crowd[index]._handle.state for index in range(len(crowd))]
    # A leg with no knee is all shin.
    joints = [[leg.bones[1] if leg.bones[1] >= 0 else leg.bones[2], *leg.bones[2:]] for leg in skeleton.legs]
    bones, places, yaws = map(np.asarray, (crowd.bones, crowd.positions, crowd.yaws))
    frames, playing = [], []
    for velocities in sticks.astype(np.float32):
        crowd.update(1 / _RATE, velocities, facings)
        frames.append((bones[:, np.array(joints, int).reshape(-1, 3), 4:], places.copy(), yaws.copy()))
        playing.append([(s.matcher.at.clip, s.matcher.switches, _foot_offset(s, skeleton)) for s in members])
    local, place, yaw = (np.array(each, float) for each in zip(*frames, strict=True))
    (x, y, z), cos, sin = np.moveaxis(local, -1, 0), *(f(yaw)[..., None, None] for f in (np.cos, np.sin))
    world = np.stack([cos * x + sin * z, y, cos * z - sin * x], axis=-1) + place[:, :, None, None]
    legs = [
        Legs(knees, feet, toes, skeleton.leg_length) for knees, feet, toes in world.transpose(1, 3, 0, 2, 4)
    ]
    return legs, np.array(playing)


def measure_gait(database: Database, **values: settings.Value) -> GaitReport:
    """Holds each cell's velocity, and then plays the agile stick, with these settings."""
    unit = database.skeleton.unit_speed
    velocities = np.array([_direction(degrees) * share * unit for degrees, share in CELLS])
    sticks = np.tile(velocities, (round(_SECONDS * _RATE), 1, 1))
    crowd = Crowd(database, len(CELLS), threads=1, search_budget=0, **values)
    played, playing = play_legs(crowd, sticks, np.tile(_direction(0), (len(CELLS), 1)))
    last, cells = slice(-round(_MEASURED * _RATE), None), []
    for (degrees, share), whole, (clips, switches, offsets) in zip(
        CELLS, played, playing[last].transpose(1, 2, 0), strict=True
    ):
        legs = Legs(whole.knees[last], whole.feet[last], whole.toes[last], whole.length)
        strides = _MEASURED / stride_seconds(legs, _direction(degrees)) if legs.feet.size else _MEASURED
        clip = database.clips[int(np.bincount(clips.astype(int)).argmax())].name
        faults = steady_faults(legs, degrees, share, share * unit)
        cells.append(
            Cell(
                degrees,
                share,
                share * unit,
                faults,
                clip,
                float(np.ptp(switches) / strides),
                float(offsets.mean()),
            )
        )

    stick = agile_stick(_AGILE_SHARE * unit, _AGILE_SECONDS)
    [agile], playing = play_legs(
        Crowd(database, 1, threads=1, search_budget=0, **values), stick[:, None], None
    )
    faults = tuple(fault for fault, has in agile.faults().items() if has)
    return GaitReport(tuple(cells), faults, agile.crossed, agile.sunk, float(playing[..., 2].mean()))
