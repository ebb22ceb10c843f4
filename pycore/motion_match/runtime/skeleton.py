"""The skeleton that a database was baked on."""

from collections.abc import Mapping
from dataclasses import dataclass

from motion_match.errors import MotionMatchError, suggestion

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@dataclass(frozen=True)
class Bone:
    """At rest, in parent space. A bone with no parent is in the character's frame: metres, facing +Z."""

    name: str
    parent: int
    rotation: Quaternion
    translation: Vector


@dataclass(frozen=True)
class Skeleton:
    bones: tuple[Bone, ...]
    roles: Mapping[str, int]
    model_yaw: float
    """The way the model faces in its own file."""
    model_scale: float
    """How much the profile enlarged the model."""

    def find(self, bone: str) -> int:
        """The index of a bone, given its role or its name."""
        if bone in self.roles:
            return self.roles[bone]
        names = [each.name for each in self.bones]
        if bone not in names:
            hint = suggestion(str(bone), [*self.roles, *names])
            raise MotionMatchError(f'the skeleton has no bone or role "{bone}". {hint}')
        return names.index(bone)
