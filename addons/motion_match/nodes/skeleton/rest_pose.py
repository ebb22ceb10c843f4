"""A skeleton at rest, in one form whether it comes from a database or from Godot."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from addons.motion_match.bridge import Object
from addons.motion_match.native._addon import ffi, lib
from motion_match.base import geometry as g
from motion_match.runtime.skeleton import Quaternion, Skeleton, Vector

_RECORD = struct.Struct("13f")


@dataclass(frozen=True)
class RestPose:
    """Positions, rotations and scales are in the space of the whole skeleton."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    positions: tuple[Vector, ...]
    rotations: tuple[Quaternion, ...]
    scales: tuple[float, ...]

    @cached_property
    def children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {bone: [] for bone in range(-1, len(self.names))}
        for bone, parent in enumerate(self.parents):
            children[parent].append(bone)
        return children

    def ancestors(self, bone: int) -> Iterator[int]:
        while (bone := self.parents[bone]) >= 0:
            yield bone

    def offset(self, bone: int) -> Vector:
        """From its parent."""
        parent = self.parents[bone]
        return g.between(self.positions[parent] if parent >= 0 else g.ZERO, self.positions[bone])

    def reach(self, top: int, bone: int) -> float:
        """The length of the bones from `top` down to `bone`, or of the straight line if it is not above."""
        chain = [bone, *self.ancestors(bone)]
        if top not in chain:
            return math.dist(self.positions[top], self.positions[bone])
        return sum(g.length(self.offset(each)) for each in chain[: chain.index(top)])


def of_database(skeleton: Skeleton) -> RestPose:
    positions: list[Vector] = []
    rotations: list[Quaternion] = []
    for bone in skeleton.bones:
        at, turn = (
            (positions[bone.parent], rotations[bone.parent]) if bone.parent >= 0 else (g.ZERO, g.IDENTITY)
        )
        positions.append(g.add(at, g.rotate(turn, bone.translation)))
        rotations.append(g.multiply(turn, bone.rotation))
    names, parents = zip(*((bone.name, bone.parent) for bone in skeleton.bones), strict=True)
    return RestPose(names, parents, tuple(positions), tuple(rotations), (1.0,) * len(names))


def signature(skeleton: Object) -> tuple[str, bytes]:
    """All that `of_godot` needs of a Skeleton3D. It is quick to read, and equal for copies of one model."""
    count = skeleton.get_bone_count()
    records = ffi.new("float[]", 13 * count)
    lib.link_read_rests(skeleton.get_instance_id(), count, records)
    names = skeleton.get_concatenated_bone_names().split(",")
    if len(names) != count:
        names = [skeleton.get_bone_name(bone) for bone in range(count)]
    return "\n".join(names), bytes(ffi.buffer(records))


def of_godot(names: str, records: bytes) -> RestPose:
    rows = list(_RECORD.iter_unpack(records))
    axes = [[(row[i], row[3 + i], row[6 + i]) for i in range(3)] for row in rows]
    return RestPose(
        tuple(names.split("\n")[: len(rows)]),
        tuple(int(row[12]) for row in rows),
        tuple((row[9], row[10], row[11]) for row in rows),
        tuple(g.from_axes(*map(g.unit, three)) for three in axes),
        tuple(sum(map(g.length, three)) / 3 or 1.0 for three in axes),
    )
