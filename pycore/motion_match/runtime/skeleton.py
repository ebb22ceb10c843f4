"""The skeleton that a database was baked on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime.limbs import Limb

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@dataclass(frozen=True)
class Bone:
    """At rest, in parent space. A bone with no parent is in the character's frame: metres, facing +Z.

    The name of a bone that the bake added, such as the end of a leg that has no foot, ends in +.
    """

    name: str
    parent: int
    rotation: Quaternion
    translation: Vector

    def _matches(self, other: "Bone") -> bool:
        alike = abs(sum(a * b for a, b in zip(self.rotation, other.rotation, strict=True))) > 0.9999
        placed = self.parent < 0 or math.dist(self.translation, other.translation) < 1e-3
        return (
            (self.name, self.parent) == (other.name, other.parent) and placed and (alike or self.parent < 0)
        )


@dataclass(frozen=True)
class Skeleton:
    bones: tuple[Bone, ...]
    roles: Mapping[str, int]
    model_yaw: float
    """The way the model faces in its own file."""
    model_scale: float
    """How much the profile enlarged the model."""
    legs: tuple[Limb, ...]
    """In the order of the contacts."""
    arms: tuple[Limb, ...]
    leg_length: float
    """Thigh plus shin, in metres."""
    unit_speed: float
    """The speed of a jog, which the bake measures other speeds against."""
    _bone_unit: float = 1.0
    """Metres for each unit of the model's skeleton."""

    def _matches(self, other: "Skeleton") -> bool:
        """Whether a pose of one is a pose of the other."""
        alike = len(self.bones) == len(other.bones) and len(self.legs) == len(other.legs)
        return alike and all(map(Bone._matches, self.bones, other.bones))

    def find(self, bone: str) -> int:
        """The index of a bone, given its role or its name."""
        if isinstance(bone, str) and bone in self.roles:
            return self.roles[bone]
        names = [each.name for each in self.bones]
        if bone not in names:
            hint = suggestion(str(bone), [*self.roles, *names])
            raise MotionMatchError(f'the skeleton has no bone or role "{bone}". {hint}')
        return names.index(bone)
