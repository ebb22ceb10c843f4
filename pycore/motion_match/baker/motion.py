"""Poses in one shared space, paths on the ground, and the conversions between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motion_match.assets import quaternions
from motion_match.assets.model import Poses
from motion_match.assets.quaternions import Floats

Parents = NDArray[np.int32]
Flags = NDArray[np.bool_]

UP: Floats = np.array([0.0, 1.0, 0.0])
FRONT: Floats = np.array([0.0, 0.0, 1.0])
GROUND: Floats = np.array([1.0, 0.0, 1.0])
"""Multiplying by this drops a vector's height."""


@dataclass(frozen=True)
class Motion:
    """Bone transforms, all in one space: the file's, the world's or the character's."""

    positions: Floats
    """[frames, bones, 3], or [bones, 3] for a single pose."""
    rotations: Floats

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: Any) -> "Motion":
        return Motion(self.positions[index], self.rotations[index])

    def turned(self, rotation: Floats) -> "Motion":
        return Motion(
            quaternions.rotate(rotation, self.positions), quaternions.multiply(rotation, self.rotations)
        )

    def moved(self, offset: Floats) -> "Motion":
        return Motion(self.positions + offset, self.rotations)

    def local(self, parents: Parents) -> tuple[Floats, Floats]:
        """Translations and rotations in parent space."""
        undo = quaternions.inverse(self.rotations[..., parents, :])
        translations = quaternions.rotate(undo, self.positions - self.positions[..., parents, :])
        rotations = quaternions.multiply(undo, self.rotations)
        top = parents < 0
        translations[..., top, :] = self.positions[..., top, :]
        rotations[..., top, :] = self.rotations[..., top, :]
        return translations, rotations


@dataclass(frozen=True)
class GroundPath:
    """Where the character's frame is, and the way it faces, in each frame."""

    positions: Floats
    yaws: Floats

    @staticmethod
    def still(frames: int) -> "GroundPath":
        return GroundPath(np.zeros((frames, 3)), np.zeros(frames))

    def taken_out_of(self, motion: Motion) -> Motion:
        return motion.moved(-self.positions[:, None]).turned(quaternions.from_yaw(-self.yaws)[:, None])

    def carry(self, points: Floats) -> Floats:
        """Takes [frames, points, 3] from the character's frame to the world."""
        return turn(points, self.yaws[:, None]) + self.positions[:, None]

    def repeated(self, cycles: int) -> "GroundPath":
        """A loop's path with `cycles` more composed on each side of it."""
        steps = turn(np.diff(self.positions, axis=0), -self.yaws[:-1])
        count = 2 * cycles + 1
        yaws = np.concatenate([[0.0], np.cumsum(np.tile(np.diff(self.yaws), count))])
        first = cycles * len(steps)
        yaws += self.yaws[0] - yaws[first]
        positions = accumulate(turn(np.tile(steps, (count, 1)), yaws[:-1]))
        return GroundPath(positions + self.positions[0] - positions[first], yaws)


def compose(parents: Parents, translations: Floats, rotations: Floats) -> Motion:
    """From parent space to the space of the bones that have no parent."""
    positions, rotations = translations.astype(float), rotations.astype(float)
    for bone, parent in enumerate(parents):
        if parent >= 0:
            above = rotations[..., parent, :]
            offset = quaternions.rotate(above, positions[..., bone, :])
            positions[..., bone, :] = positions[..., parent, :] + offset
            rotations[..., bone, :] = quaternions.multiply(above, rotations[..., bone, :])
    return Motion(positions, rotations)


def compose_scaled(parents: Parents, poses: Poses) -> Motion:
    """The same for poses with scales, which may be uneven or negative. They end up in the positions."""
    motion = compose(parents, poses.translations, quaternions.normalize(poses.rotations))
    if np.allclose(poses.scales, 1, atol=1e-5):
        return motion
    axes = quaternions.rotate(quaternions.normalize(poses.rotations)[..., None, :], np.eye(3))
    bases = axes * poses.scales[..., None]  # one axis a row
    positions = poses.translations.astype(float)
    for bone, parent in enumerate(parents):
        if parent >= 0:
            above = bases[..., parent, :, :]
            offset = (positions[..., bone, None, :] @ above)[..., 0, :]
            positions[..., bone, :] = positions[..., parent, :] + offset
            bases[..., bone, :, :] = bases[..., bone, :, :] @ above
    return Motion(positions, motion.rotations)


def join(motions: list[Motion]) -> Motion:
    return Motion(
        np.concatenate([m.positions for m in motions]), np.concatenate([m.rotations for m in motions])
    )


def turn(vectors: Floats, yaws: ArrayLike) -> Floats:
    cos, sin = np.cos(yaws), np.sin(yaws)
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.stack(np.broadcast_arrays(cos * x + sin * z, y, cos * z - sin * x), axis=-1)


def yaw_of(directions: Floats) -> Floats:
    return np.asarray(np.arctan2(directions[..., 0], directions[..., 2]))


def wrap(angles: ArrayLike) -> Floats:
    return np.asarray((np.asarray(angles) + np.pi) % (2 * np.pi) - np.pi)


def length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def accumulate(steps: Floats) -> Floats:
    """The running sum, starting at zero: one more row than there are steps."""
    return np.concatenate([np.zeros_like(steps[:1]), np.cumsum(steps, axis=0)])


def ancestors(parents: Parents, bone: int) -> list[int]:
    """From the top down, ending with the bone itself."""
    chain = []
    while bone >= 0:
        chain.append(bone)
        bone = int(parents[bone])
    return chain[::-1]


def shared_ancestors(parents: Parents, bones: Iterable[int]) -> list[int]:
    """From the top down."""
    return sorted(set.intersection(*(set(ancestors(parents, bone)) for bone in bones)))


def subtree(parents: Parents, top: int) -> Flags:
    inside = np.zeros(len(parents), dtype=bool)
    inside[top] = True
    for bone in range(top + 1, len(parents)):
        inside[bone] = parents[bone] >= 0 and inside[parents[bone]]
    return inside
