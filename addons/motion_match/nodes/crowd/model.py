"""What a crowd draws for each character: a model's meshes, and the matrices that they are skinned by."""

from array import array
from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import (
    ArrayMesh,
    BoneAttachment3D,
    Mesh,
    Node3D,
    Skeleton3D,
    SurfaceTool,
)
from addons.motion_match.nodes.character.setup import first_that_fits
from addons.motion_match.nodes.crowd import affine
from addons.motion_match.nodes.crowd.affine import Matrix
from addons.motion_match.nodes.crowd.materials import Materials
from addons.motion_match.nodes.crowd.skinning import Skinning
from addons.motion_match.nodes.motion_database import MotionDatabase
from motion_match.base.errors import MotionMatchError

_KEPT = "cast_shadow", "layers", "lod_bias", "sorting_offset", "transparency"


def _upward(node: Object | None) -> Iterator[Object]:
    while node and isinstance(node, Node3D):
        yield node
        node = node.get_parent()


def _within(node: Object, ancestor: Object | None) -> Matrix:
    """A node's transform in an ancestor's space, or in the whole model's."""
    total = affine.IDENTITY
    for each in _upward(node):
        if each == ancestor:
            break
        total = affine.product(affine.matrix(each.get_transform()), total)
    return total


def _copy_of_mesh(instance: Object) -> Object:
    """An ArrayMesh, with its blend shapes as the model sets them."""
    source = instance.get_mesh()
    mesh: Object = ArrayMesh()
    if not source.is_class("ArrayMesh"):
        tool = SurfaceTool()
        for surface in range(source.get_surface_count()):
            tool.create_from(source, surface)
            tool.commit(mesh)
    elif any(map(instance.get_blend_shape_value, range(source.get_blend_shape_count()))):
        instance.bake_mesh_from_current_blend_shape_mix(mesh)
    else:
        mesh = source.duplicate()
        mesh.set_shadow_mesh(None)  # It has no bones.
    return mesh


def _reverse_faces(mesh: Object) -> None:
    """Godot does this for a mirrored node, but cannot know that a shader mirrors."""
    surfaces = mesh.get("_surfaces")
    for surface in surfaces:
        count = surface["vertex_count"]
        indices = array("H" if count <= 1 << 16 else "I", surface.get("index_data") or range(count))
        surface.update(index_data=indices[::-1].tobytes(), index_count=len(indices), lods=[])
        surface["format"] |= Mesh.ARRAY_FORMAT_INDEX
    mesh.set("_surfaces", surfaces)


class CrowdModel:
    """Takes the visible meshes that a model's skeleton skins, that are on its bones, or that are under it."""

    def __init__(self, scene: Object, database: MotionDatabase) -> None:
        self.materials = Materials()
        self.meshes: list[tuple[Object, dict[str, Any], dict[str, Any]]] = []
        """Each with the properties and the instance uniforms of its node."""
        self.slots: dict[tuple[int, Matrix], int] = {}
        """By the database's bone and the bind. Meshes share those that are equal."""
        name = scene.get_path() or "The model"
        if not (model := scene.can_instantiate() and scene.instantiate()):
            raise MotionMatchError(f"{name} cannot be instantiated. Set `model` to the character's scene.")
        try:
            self._read(model, name, database)
        finally:
            model.free()

    def _read(self, model: Object, name: str, database: MotionDatabase) -> None:
        skeletons = (
            [model] if isinstance(model, Skeleton3D) else model.find_children("*", "Skeleton3D", True, False)
        )
        if not skeletons:
            raise MotionMatchError(f"{name} has no Skeleton3D. Set `model` to the character's scene.")
        self._skeleton, self.link = first_that_fits(database, skeletons)
        for instance in model.find_children("*", "MeshInstance3D", True, False):
            # Of meshes that take turns by distance, a whole crowd shows the nearest.
            is_shown = all(node.is_visible() for node in _upward(instance)) and not instance.get(
                "visibility_range_begin"
            )
            if instance.get_mesh() and is_shown and self._follows(instance):
                self._add(instance)
        if not self.meshes:
            raise MotionMatchError(
                f"{name} has no visible mesh under its skeleton. Set `model` to a skinned character."
            )

    def _follows(self, instance: Object) -> bool:
        named = instance.get_node_or_null(instance.get_skeleton_path())
        return bool(
            named == self._skeleton or self._skeleton.is_ancestor_of(instance) or self._attachment(instance)
        )

    def _attachment(self, instance: Object) -> Object | None:
        def is_on_a_bone(node: Object) -> bool:
            path = node.get_external_skeleton() if node.get("use_external_skeleton") else ".."
            return isinstance(node, BoneAttachment3D) and node.get_node_or_null(path) == self._skeleton

        return next(filter(is_on_a_bone, _upward(instance)), None)

    def _in_skeleton(self, instance: Object) -> Matrix:
        return affine.product(affine.inverse(_within(self._skeleton, None)), _within(instance, None))

    def _carried(self, bone: int, bind: Matrix) -> tuple[int, Matrix]:
        """For vertices that `bind` takes into one of Godot's bones, or for -1 into the skeleton."""
        if bone >= 0:
            bind = affine.product(affine.matrix(self._skeleton.get_bone_global_rest(bone)), bind)
        ours, into_ours = self.link.carrier_of(bone)
        return ours, affine.product(into_ours, bind)

    def _slot(self, carried: tuple[int, Matrix]) -> int:
        return self.slots.setdefault(carried, len(self.slots))

    def _rigid(self, instance: Object) -> Skinning:
        if attachment := self._attachment(instance):
            bone = self._skeleton.find_bone(attachment.get_bone_name())
            carried = self._carried(bone, _within(instance, attachment))
        else:
            carried = self._carried(-1, self._in_skeleton(instance))
        return Skinning([self._slot(carried)], carried[1])

    def _skinning(self, instance: Object, mesh: Object, surface: int) -> Skinning:
        named = instance.get_node_or_null(instance.get_skeleton_path())
        flags = mesh.surface_get_format(surface)
        if not flags & Mesh.ARRAY_FORMAT_BONES or (isinstance(named, Skeleton3D) and named != self._skeleton):
            return self._rigid(instance)
        arrays = mesh.surface_get_arrays(surface)
        binds, weights = arrays[Mesh.ARRAY_BONES], arrays[Mesh.ARRAY_WEIGHTS]
        skin = instance.get_skin() or self._skeleton.create_skin_from_rest_transforms()
        slots = [0] * (max(binds) + 1)
        for bind in sorted({bind for bind, weight in zip(binds, weights, strict=True) if weight > 0}):
            if bind < skin.get_bind_count():
                name = skin.get_bind_name(bind)
                bone = self._skeleton.find_bone(name) if name else skin.get_bind_bone(bind)
                slots[bind] = self._slot(self._carried(bone, affine.matrix(skin.get_bind_pose(bind))))
        eight = None
        if flags & Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS:
            eight = weights * 2
            eight[0::2], eight[1::2] = array("f", binds), weights
        _, into_frame = self.link.carrier_of(-1)
        space = affine.product(into_frame, self._in_skeleton(instance))
        return Skinning(slots, space, affine.inverse(into_frame), eight)

    def _add(self, instance: Object) -> None:
        mesh = _copy_of_mesh(instance)
        skinnings = [self._skinning(instance, mesh, surface) for surface in range(mesh.get_surface_count())]
        if any(affine.determinant(skinning.space) < 0 for skinning in skinnings):
            _reverse_faces(mesh)
        for surface, skinning in enumerate(skinnings):
            mesh.surface_set_material(surface, self.materials.skinned(instance, surface, skinning))
        uniforms = {
            name: instance.get_instance_shader_parameter(name) for name in self.materials.instance_uniforms()
        }
        self.meshes.append((mesh, {name: instance.get(name) for name in _KEPT}, uniforms))
