"""What a crowd draws for each character: a model's meshes, and the matrices that they are skinned by."""

import math
from collections.abc import Iterator

from addons.motion_match.bridge import Object, Transform3D
from addons.motion_match.bridge.classes import ArrayMesh, BoneAttachment3D, Mesh, Node3D, Skeleton3D
from addons.motion_match.nodes.character.casting import first_that_fits
from addons.motion_match.nodes.crowd.materials import Materials
from addons.motion_match.nodes.motion_database import MotionDatabase
from motion_match.errors import MotionMatchError

Matrix = tuple[tuple[float, ...], ...]
"""Three rows of four."""
_IDENTITY: Matrix = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0))


def _matrix(t: Transform3D) -> Matrix:
    return tuple((*t[3 * row : 3 * row + 3], t[9 + row]) for row in range(3))


def _product(a: Matrix, b: Matrix) -> Matrix:
    columns = list(zip(*b, (0, 0, 0, 1), strict=True))
    return tuple(tuple(math.fsum(x * y for x, y in zip(row, c, strict=True)) for c in columns) for row in a)


def _upward(node: Object | None) -> Iterator[Object]:
    while node and isinstance(node, Node3D):
        yield node
        node = node.get_parent()


def _weighted_binds(mesh: Object) -> set[int]:
    binds: set[int] = set()
    for surface in range(mesh.get_surface_count()):
        arrays = mesh.surface_get_arrays(surface)
        pairs = zip(arrays[Mesh.ARRAY_BONES] or (), arrays[Mesh.ARRAY_WEIGHTS] or (), strict=True)
        binds.update(bind for bind, weight in pairs if weight > 0)
    return binds


class Figure:
    """Takes the visible meshes that are under a model's skeleton, skinned or attached to a bone."""

    def __init__(self, scene: Object, database: MotionDatabase) -> None:
        self.materials = Materials()
        self.meshes: list[tuple[Object, int, int]] = []
        """Each with its shadow setting and its render layers."""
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
        self._skeleton, self._link = first_that_fits(database, skeletons)
        for instance in self._skeleton.find_children("*", "MeshInstance3D", True, False):
            if instance.get_mesh() and all(node.is_visible() for node in _upward(instance)):
                self._add(instance)
        if not self.meshes:
            raise MotionMatchError(
                f"{name} has no visible mesh under its skeleton. Set `model` to a skinned character."
            )

    def _slot(self, bone: int, bind: Matrix) -> int:
        """For vertices that `bind` takes into one of Godot's bones, or for -1 into the skeleton."""
        if bone >= 0:
            bind = _product(_matrix(self._skeleton.get_bone_global_rest(bone)), bind)
        ours, into_ours = self._link.carrier_of(bone)
        return self.slots.setdefault((ours, _product(into_ours, bind)), len(self.slots))

    def _skin_slots(self, skin: Object, binds: set[int]) -> list[int]:
        slots = [0] * (max(binds) + 1)
        for bind in sorted(bind for bind in binds if bind < skin.get_bind_count()):
            named = skin.get_bind_name(bind)
            bone = self._skeleton.find_bone(named) if named else skin.get_bind_bone(bind)
            slots[bind] = self._slot(bone, _matrix(skin.get_bind_pose(bind)))
        return slots

    def _rigid_slot(self, instance: Object) -> int:
        bind = _IDENTITY
        for node in _upward(instance):
            if isinstance(node, BoneAttachment3D):
                return self._slot(self._skeleton.find_bone(node.get_bone_name()), bind)
            if node == self._skeleton:
                break
            bind = _product(_matrix(node.get_transform()), bind)
        return self._slot(-1, bind)

    def _add(self, instance: Object) -> None:
        source = instance.get_mesh()
        binds = _weighted_binds(source) if isinstance(source, ArrayMesh) else set()
        if binds:
            slots = self._skin_slots(
                instance.get_skin() or self._skeleton.create_skin_from_rest_transforms(), binds
            )
        else:
            slots = [self._rigid_slot(instance)]
        mesh = source.duplicate()
        if isinstance(mesh, ArrayMesh):
            mesh.set_shadow_mesh(None)  # It has no bones.
        for surface in range(mesh.get_surface_count()):
            material = self.materials.skinned(instance.get_active_material(surface), slots, rigid=not binds)
            mesh.surface_set_material(surface, material)
        self.meshes.append((mesh, instance.get_cast_shadows_setting(), instance.get_layer_mask()))
