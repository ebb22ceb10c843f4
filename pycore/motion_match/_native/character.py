"""A character in C. The arguments have been checked."""

from collections.abc import Mapping, Sequence
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.database import DatabaseView

Vector = tuple[float, float, float]
Place = tuple[float, float, float, float]
"""A position, then a yaw."""
MAX_EXCLUDED: int = lib.MM_MAX_EXCLUDED
PROBES = ((0, 0), (0, 1), (1, 0), (1, 1))
"""Foot and probe."""


def vector(value: Any) -> Vector:
    return value.x, value.y, value.z


def _floats(values: Sequence[float] | None) -> Any:
    return ffi.NULL if values is None else ffi.new("float[]", list(values))


class CharacterHandle:
    """Owns an `mm_character` and all that it points to. `settings`, `input` and `state` are its C structs."""

    def __init__(self, database: DatabaseView, settings: Mapping[str, object]) -> None:
        self._memory = ffi.new("double[]", -(-lib.mm_character_size(database.pointer) // 8))
        self.pointer = ffi.cast("mm_character *", self._memory)
        self._owned: dict[str, object] = {"database": database}
        lib.mm_character_init(self.pointer, database.pointer, ffi.new("mm_settings *", dict(settings)))
        self.settings, self.input, self.state = self.pointer.settings, self.pointer.input, self.pointer.state
        self._bone_count = database.pointer.rig.bone_count

    @property
    def address(self) -> int:
        """Of the `mm_character`, for C code in another module."""
        return int(ffi.cast("uintptr_t", self.pointer))

    def set_database(self, database: DatabaseView) -> None:
        lib.mm_character_set_database(self.pointer, database.pointer)
        self._owned["database"] = database

    def set_filter(
        self, masks: tuple[int, int, int], rows: Sequence[tuple[int, int]], weights: Sequence[float] | None
    ) -> None:
        """`masks` are the required, excluded and favoured tags."""
        target, owned = self.input.filter, (ffi.new("mm_row_range[]", list(rows)), _floats(weights))
        target.required, target.excluded, target.favoured = masks
        target.excluded_rows, target.weights, target.excluded_row_count = *owned, len(rows)
        self._owned["filter"] = owned

    def set_user(self, features: Sequence[float] | None) -> None:
        self.input.user = self._owned["user"] = _floats(features)

    def set_route(self, points: Sequence[Vector], speed: float) -> None:
        owned = ffi.new("mm_vec3[]", list(points))
        self.input.route, self.state.route_point = [owned, len(points), speed], 0
        self._owned["route"] = owned

    def reset(self, place: Place) -> None:
        lib.mm_character_reset(self.pointer, place)

    def blend_from(self, previous: bytes, pose: bytes, dt: float) -> None:
        poses = [ffi.from_buffer("mm_transform[]", each) for each in (previous, pose)]
        lib.mm_character_blend_from(self.pointer, *poses, dt)

    def update(self, dt: float) -> None:
        lib.mm_character_update(self.pointer, dt)

    def move(self, dt: float) -> None:
        lib.mm_character_move(self.pointer, dt)

    def observe(self, velocity: Vector, yaw: float, dt: float) -> None:
        lib.mm_character_observe(self.pointer, velocity, yaw, dt)

    def carry(self, offset: Vector, yaw: float) -> None:
        lib.mm_character_carry(self.pointer, [offset, yaw])

    def probe(self, foot: int, probe: int) -> Vector:
        return vector(lib.mm_character_probe(self.pointer, foot, probe))

    def select(self, shown: Place, dt: float) -> None:
        lib.mm_character_select(self.pointer, shown, dt, ffi.NULL)

    def shown_pose(self) -> bytes:
        pose = ffi.new("mm_transform[]", self._bone_count)
        lib.mm_character_show(self.pointer, ffi.NULL, pose)
        return bytes(ffi.buffer(pose))
