"""One pose of a database's skeleton."""

import math
from collections.abc import Iterable, Sequence

from motion_match._native.database import TRANSFORM, DatabaseView, crossfade
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.skeleton import Quaternion, Skeleton, Vector


class Pose:
    """Get one from `Database.sample`, `Database.pose` or `Character.pose`."""

    def __init__(self, skeleton: Skeleton, view: DatabaseView, data: bytes) -> None:
        self._skeleton, self._view, self._data = skeleton, view, data

    @property
    def transforms(self) -> list[tuple[Quaternion, Vector]]:
        """Each bone's rotation (XYZW) and translation, in parent space."""
        return [(bone[:4], bone[4:]) for bone in TRANSFORM.iter_unpack(self._data)]

    def bone_position(self, bone: str) -> Vector:
        """In the character's frame. `bone` is a role or a name."""
        x, y, z = self._view.bone(self._data, self._skeleton.find(bone))[4:]
        return x, y, z

    def bone_rotation(self, bone: str) -> Quaternion:
        x, y, z, w = self._view.bone(self._data, self._skeleton.find(bone))[:4]
        return x, y, z, w

    def _seen_from(self, shift: Vector, yaw: float) -> "Pose":
        """For a character that has been moved and turned by that much under it."""
        undo, parts = (0.0, math.sin(-yaw / 2), 0.0, math.cos(yaw / 2)), []
        for bone, (rotation, offset) in zip(self._skeleton.bones, self.transforms, strict=True):
            if bone.parent < 0:
                rotation, offset = g.multiply(undo, rotation), g.turned(g.between(shift, offset), -yaw)
            parts.append(TRANSFORM.pack(*rotation, *offset))
        return Pose(self._skeleton, self._view, b"".join(parts))

    def crossfade(self, other: "Pose", weight: float) -> "Pose":
        """This pose at a weight of 0, the other at 1."""
        mixed = crossfade(
            self._data, pose_bytes(other, self._skeleton), arguments.number("weight", weight, 0, 1)
        )
        return Pose(self._skeleton, self._view, mixed)


def in_world(position: Sequence[float], yaw: float, point: Sequence[float]) -> Vector:
    """A point in the frame of a character that stands at `position` and faces `yaw`."""
    (x, y, z), (left, up, front), sine, cosine = position, point, math.sin(yaw), math.cos(yaw)
    return x + cosine * left + sine * front, y + up, z + cosine * front - sine * left


def pose_bytes(pose: Pose, skeleton: Skeleton) -> bytes:
    """A pose as C takes it, once it is known to fit the skeleton."""
    if not isinstance(pose, Pose) or len(pose._data) != TRANSFORM.size * len(skeleton.bones):
        raise MotionMatchError("the pose is not of this skeleton. Get one from the same database.")
    return pose._data


def pack_transforms(transforms: Iterable[tuple[Sequence[float], Sequence[float]]]) -> bytes:
    bones = []
    for bone, pair in enumerate(map(arguments.several, arguments.several(transforms))):
        if len(pair) != 2:
            raise MotionMatchError(f"bone {bone} is {pair!r}. Pass a rotation and a translation for each.")
        rotation, translation = pair
        parts = [arguments.number(f"the rotation of bone {bone}", p) for p in arguments.several(rotation)]
        if len(parts) != 4 or abs(sum(part * part for part in parts) - 1) > 0.01:
            raise MotionMatchError(
                f"the rotation of bone {bone} is {rotation!r}. Pass a unit quaternion, XYZW."
            )
        bones.append(
            TRANSFORM.pack(*parts, *arguments.vector(f"the translation of bone {bone}", translation))
        )
    return b"".join(bones)
