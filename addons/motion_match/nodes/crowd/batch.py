"""A crowd of one size, with the memory, the texture and the MultiMeshes that draw it."""

import math
from array import array
from typing import Any

from addons.motion_match.bridge import Node, Object
from addons.motion_match.bridge.classes import Image, ImageTexture, MultiMesh, MultiMeshInstance3D
from addons.motion_match.bridge.engine import name_table
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.crowd.model import CrowdModel
from addons.motion_match.nodes.skeleton.bone_matching import find_bone
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.crowd import BareCrowd

_WIDTH, _TALLEST = 2048, 8192
_IDENTITY = array("f", [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0])
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def first_place(index: int, spacing: float) -> tuple[float, float, float, float]:
    """A spiral fills a disc evenly, whatever the count."""
    radius, angle = spacing * math.sqrt(index / math.pi), index * _GOLDEN_ANGLE
    return radius * math.sin(angle), 0.0, radius * math.cos(angle), 0.0


def texture_rows(model: CrowdModel, count: int) -> int:
    texels = 1 + 3 * len(model.slots)
    if count * texels > _WIDTH * _TALLEST:
        most = _WIDTH * _TALLEST // texels
        raise MotionMatchError(
            f"`count` is {count:,}, and this model's bones allow {most:,}. Use several crowds."
        )
    return -(-count * texels // _WIDTH)


class Batch:
    def __init__(self, node: Object, model: CrowdModel, crowd: BareCrowd, earlier: "Batch | None") -> None:
        self.crowd, count = crowd, len(crowd)
        self._image = Image.create_empty(_WIDTH, texture_rows(model, count), False, Image.FORMAT_RGBAF)
        self._texture = ImageTexture.create_from_image(self._image)
        model.materials.read_from(self._texture, 1 + 3 * len(model.slots))
        self._instances = [_multimesh(node, count, *mesh) for mesh in model.meshes]
        self._arrays: dict[str, Any] = {
            **{name: ffi.new("mm_vec3[]", count) for name in ("velocities", "facings", "positions")},
            "errands": ffi.new("mm_errand[]", count),
            "logs": ffi.new("mm_event[]", count * lib.CROWD_EVENTS),
            "news": ffi.new("crowd_news[]", count),
            "bone_places": ffi.new("mm_vec3[]", count * lib.CROWD_WATCHED),
            "visible": ffi.new("uint8_t[]", count),
            "slots": ffi.new("crowd_slot[]", [[bind, bone] for bone, bind in model.slots]),
            "meshes": ffi.new("uint64_t[]", [each.get_instance_id() for each in self._instances]),
        }
        for name in ("velocities", "facings", "errands") if earlier else ():
            kept = earlier._arrays[name] if earlier else ()
            ffi.memmove(self._arrays[name], kept, min(ffi.sizeof(kept), ffi.sizeof(self._arrays[name])))

        c = node.native
        for name, memory in self._arrays.items():
            setattr(c, name, memory)
        c.slot_count, c.mesh_count = len(model.slots), len(self._instances)
        c.image, c.texture = self._image.get_instance_id(), self._texture.get_instance_id()
        c.radius = model.link.c.radius
        c.crowd = crowd._handle.pointer
        side = max(4, 1 << math.isqrt(count).bit_length())
        self._grid = ffi.new("int32_t[]", side * side + 1), ffi.new("mm_agent[]", count)
        c.crowd.avoidance.side, (c.crowd.avoidance.starts, c.crowd.avoidance.agents) = side, self._grid
        events = {name: index for index, name in enumerate(crowd.database.events)}
        own = {"arrived": lib.CROWD_ARRIVED, "action_ended": lib.CROWD_ACTION_ENDED}
        self._events = c.events = name_table(own | events)
        self._c, self._bones = c, dict(model.link.names)
        self._bone_table = c.bones = name_table(self._bones)
        lib.crowd_start(c)

    def learn_bone(self, spelling: str) -> None:
        self._bones[spelling] = find_bone(spelling, self._bones)
        self._bone_table = self._c.bones = name_table(self._bones)

    def clear(self) -> None:
        for instance in filter(None, self._instances):
            instance.free()


def _multimesh(
    node: Object, count: int, mesh: Object, properties: dict[str, Any], uniforms: dict[str, Any]
) -> Object:
    """Every instance is at the origin: the shader places it."""
    multimesh = MultiMesh()
    multimesh.set_transform_format(MultiMesh.TRANSFORM_3D)
    multimesh.set_mesh(mesh)
    multimesh.set_instance_count(count)
    multimesh.set_buffer(_IDENTITY * count)
    instance: Object = MultiMeshInstance3D()
    instance.set_multimesh(multimesh)
    for name, value in properties.items():
        instance.set(name, value)
    for name, value in uniforms.items():
        instance.set_instance_shader_parameter(name, value)
    node.add_child(instance, False, Node.INTERNAL_MODE_FRONT)
    return instance
