"""One finished take, with what is known about it by construction."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from motion_match.assets import quaternions
from motion_match.assets.model import Clip, Track
from motion_match.assets.quaternions import Floats
from tools.mannequin import rig
from tools.mannequin.curves import RATE


@dataclass(frozen=True)
class Take:
    """Arrays have a row for each frame at 60 Hz. A take starts at the origin, facing +Z.

    A loop's last frame repeats the pose of its first. Left comes before right.
    """

    name: str
    loop: bool
    tags: tuple[str, ...]
    translations: Floats
    rotations: Floats
    """Both in parent space, [frames, bones, 3 or 4]."""
    contacts: NDArray[np.bool_]
    """[frames, 2]: whether any part of the foot is on the floor."""
    path: Floats
    """[frames, 3]: where the character is. An in-place take keeps the path that it was made for."""
    yaws: Floats
    """Continuous, in radians."""
    events: Mapping[str, float] = field(default_factory=dict)
    """The times of such moments as a blow landing."""

    @property
    def times(self) -> Floats:
        return np.arange(len(self.path)) / RATE

    @property
    def duration(self) -> float:
        return (len(self.path) - 1) / RATE

    @property
    def velocity(self) -> Floats:
        """The mean, in the character's frame."""
        halfway = quaternions.from_yaw(-(self.yaws[1:] + self.yaws[:-1]) / 2)
        return np.asarray(quaternions.rotate(halfway, np.diff(self.path, axis=0)).mean(axis=0) * RATE)

    @property
    def speed(self) -> float:
        return float(np.linalg.norm(self.velocity))

    @property
    def toes_planted(self) -> NDArray[np.bool_]:
        """[frames, 2]: the contacts less each rock on the heel. The toe joint is then exactly still."""
        heights = np.stack([self.positions(f"{side}Toes")[:, 1] for side in rig.SIDES], axis=1)
        return np.asarray(self.contacts & (heights < rig.JOINTS["LeftToes"][1] + 1e-7))

    def positions(self, bone: str) -> Floats:
        """[frames, 3], in the world of the file."""
        return self._world[:, rig.INDEX[bone]]

    @cached_property
    def _world(self) -> Floats:
        return rig.forward_kinematics(self.translations, self.rotations)[0]

    def mirrored(self, name: str) -> "Take":
        return replace(
            self,
            name=name,
            translations=self.translations[:, rig.TWINS] * [-1, 1, 1],
            rotations=self.rotations[:, rig.TWINS] * [1, -1, -1, 1],
            contacts=self.contacts[:, ::-1],
            path=self.path * [-1, 1, 1],
            yaws=-self.yaws,
        )

    def in_place(self) -> "Take":
        """The same take, under the same name, with its root held at the origin."""
        translations, rotations = self.translations.copy(), self.rotations.copy()
        translations[:, 0], rotations[:, 0] = 0, quaternions.IDENTITY
        return replace(self, translations=translations, rotations=rotations)

    def clip(self) -> Clip:
        tracks = [Track(bone, "translations", self.times, self.translations[:, bone]) for bone in (0, 1)]
        tracks += [
            Track(bone, "rotations", self.times, continuous(self.rotations[:, bone]))
            for bone in range(len(rig.NAMES))
        ]
        return Clip(self.name, self.duration, RATE, tuple(tracks))


def continuous(rotations: Floats) -> Floats:
    """The same rotations, each with the sign that is nearer the one before."""
    flips = np.sum(rotations * np.concatenate([[quaternions.IDENTITY], rotations[:-1]]), axis=1) < 0
    return np.asarray(rotations * np.cumprod(np.where(flips, -1, 1))[:, None])
