"""A skeleton before its roles are known: its bones, their flesh, and the poses that it takes."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import Flags, Motion, Parents, length
from motion_match.runtime.bone_names import BoneName, read_bone_name


@dataclass(frozen=True)
class AddedBone:
    """One that the model lacks, such as the end of a leg that has no foot."""

    name: str
    parent: int
    offset: Floats
    """Along its parent's axes."""
    copies: int = -1
    """Or the bone whose place and rotation it always has."""


@dataclass(frozen=True)
class Additions:
    bones: tuple[AddedBone, ...] = ()
    """They come last."""
    has_top: bool = False
    """Whether one more comes first, at the origin, to join a skeleton that is in pieces."""

    def extend(self, motion: Motion) -> Motion:
        if not (self.bones or self.has_top):
            return motion
        positions, rotations = (
            list(np.moveaxis(motion.positions, -2, 0)),
            list(np.moveaxis(motion.rotations, -2, 0)),
        )
        if self.has_top:
            positions.insert(0, np.zeros_like(positions[0]))
            rotations.insert(0, np.zeros_like(rotations[0]) + quaternions.IDENTITY)
        for bone in self.bones:
            carrier = bone.parent if bone.copies < 0 else bone.copies
            positions.append(positions[carrier] + quaternions.rotate(rotations[carrier], bone.offset))
            rotations.append(rotations[carrier])
        return Motion(np.stack(positions, axis=-2), np.stack(rotations, axis=-2))


@dataclass(frozen=True)
class Figure:
    """In the file's own space."""

    names: tuple[str, ...]
    parents: Parents
    rest: Motion
    poses: Motion
    """A few from all through its clips."""
    gaits: tuple[Motion, ...]
    """Its plain walks and runs, frame by frame."""
    flesh: Floats
    """[bones, points, 3]: the outline of what each bone carries, along its axes; zeros for none."""
    additions: Additions = Additions()

    @cached_property
    def words(self) -> list[BoneName]:
        return [read_bone_name(name) for name in self.names]

    @cached_property
    def has_flesh(self) -> bool:
        return bool(self.flesh.any())

    @cached_property
    def solid(self) -> Flags:
        """The bones that are a part of the body, and not only of its rig."""
        if self.has_flesh:
            return np.asarray(self.flesh.any(axis=(1, 2)))
        return np.array([not name.is_control for name in self.words])

    def points(self, motion: Motion) -> Floats:
        """[..., bones, points, 3]"""
        return motion.positions[..., None, :] + quaternions.rotate(motion.rotations[..., None, :], self.flesh)

    @cached_property
    def centres(self) -> Floats:
        """[bones, 3], at rest."""
        return np.asarray(self.points(self.rest).mean(axis=1))

    @cached_property
    def extent(self) -> float:
        """Its size, at its largest."""
        points = self.points(self.rest)[self.solid].reshape(-1, 3)
        return float(np.ptp(points, axis=0).max()) if len(points) else 0.0

    def distance(self, a: int, b: int) -> float:
        return float(np.median(length(self.poses.positions[:, a] - self.poses.positions[:, b])))

    def says(self, bone: int, pattern: str) -> bool:
        return bool(re.search(pattern, self.names[bone].rpartition(":")[2], re.IGNORECASE))

    def with_bone(self, bone: AddedBone) -> "Figure":
        """Its name is marked, so that it is never taken for one of the model's."""
        grown = self._extended(Additions((bone,)))
        return replace(
            grown,
            names=(*self.names, f"{bone.name}+"),
            parents=np.append(self.parents, np.int32(bone.parent)),
            flesh=np.concatenate([self.flesh, np.zeros_like(self.flesh[:1])]),
            additions=replace(self.additions, bones=(*self.additions.bones, bone)),
        )

    def with_top(self) -> "Figure":
        """Before any other bone is added."""
        return replace(
            self._extended(Additions(has_top=True)),
            names=("root+", *self.names),
            parents=np.append(np.int32(-1), self.parents + 1),
            flesh=np.concatenate([np.zeros_like(self.flesh[:1]), self.flesh]),
            additions=Additions(has_top=True),
        )

    def _extended(self, additions: Additions) -> "Figure":
        rest, poses, *gaits = map(additions.extend, (self.rest, self.poses, *self.gaits))
        return replace(self, rest=rest, poses=poses, gaits=tuple(gaits))
