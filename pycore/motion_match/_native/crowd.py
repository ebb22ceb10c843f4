"""A crowd in C, and the memory that it works in. The arguments have been checked."""

from collections.abc import Mapping
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.character import CharacterHandle, Place, Vector
from motion_match._native.database import DatabaseView
from motion_match._native.memory import allocate, lasting_pointer
from motion_match.base.errors import MotionMatchError

MAX_THREADS: int = lib.MM_MAX_THREADS
_SEEDS = 2**31


def _vectors(values: memoryview | None) -> Any:
    return ffi.NULL if values is None else ffi.from_buffer("mm_vec3[]", values)


class CrowdHandle:
    """Owns an `mm_crowd`. It writes nothing until `write_arrays` is called, or a host sets its own writer."""

    def __init__(
        self, database: DatabaseView, settings: Mapping[str, object], count: int, threads: int
    ) -> None:
        self._database, self._visible = database, None
        self.stride: int = -(-lib.mm_character_size(database.pointer) // 64) * 64
        self._memory = allocate(count * self.stride)
        self._owned = [
            lasting_pointer("void", self._memory),
            ffi.new("mm_member[]", count),
            ffi.new("mm_slot[]", count),
            ffi.new("int32_t[]", count),
        ]
        characters, members, *schedule = self._owned
        self.pointer = crowd = ffi.new("mm_crowd *", [count, characters, self.stride, members, schedule])
        if threads > 1:
            self._owned.append(ffi.gc(lib.mm_pool_create(threads), lib.mm_pool_destroy))
            crowd.schedule.pool = self._owned[-1]
            if not crowd.schedule.pool:
                raise MotionMatchError(f"the system would not start {threads} threads. Ask for fewer.")
        each = ffi.new("mm_settings *", dict(settings))
        first_seed = each.seed
        for index in range(count):
            each.seed = (first_seed + index) % _SEEDS
            lib.mm_character_init(lib.mm_crowd_character(crowd, index), database.pointer, each)
        self._input = ffi.new("mm_crowd_input *")

    def member(self, index: int) -> CharacterHandle:
        return CharacterHandle(self._database, self._memory[index * self.stride : (index + 1) * self.stride])

    def set_setting(self, name: str, value: object) -> None:
        for index in range(self.pointer.count):
            own = (value + index) % _SEEDS if name == "seed" and isinstance(value, int) else value
            setattr(lib.mm_crowd_character(self.pointer, index).settings, name, own)

    def write_arrays(self) -> tuple[memoryview, memoryview, memoryview]:
        """From now on each update fills these: bones, positions and yaws, as float32."""
        count, bone_count = self.pointer.count, self._database.pointer.rig.bone_count
        bones, positions, yaws = (allocate(4 * count * floats) for floats in (7 * bone_count, 3, 1))
        views = [
            ffi.from_buffer("mm_transform[]", bones),
            _vectors(positions),
            ffi.from_buffer("float[]", yaws),
        ]
        self._owned += [views, ffi.new("mm_crowd_arrays *", [bone_count, *views])]
        self.pointer.write_context, self.pointer.write = (
            self._owned[-1],
            ffi.addressof(lib, "mm_crowd_write_arrays"),
        )
        for index in range(count):
            lib.mm_crowd_sync(self.pointer, index)
        return bones, positions, yaws

    def reset(self, index: int, place: Place) -> None:
        lib.mm_character_reset(lib.mm_crowd_character(self.pointer, index), place)
        self.sync(index)

    def place(self, index: int) -> Place:
        place = self.pointer.members[index].place
        return place.x, place.y, place.z, place.yaw

    def copy_characters(self, other: "CrowdHandle", count: int) -> None:
        """Of the same database. What a copy points to stays the other's, until it is restored."""
        self._memory[: count * self.stride] = other._memory[: count * self.stride]
        ffi.memmove(self.pointer.members, other.pointer.members, count * ffi.sizeof("mm_member"))
        for index in range(count):
            lib.mm_crowd_character(self.pointer, index).log = [ffi.NULL, 0, 0]

    def sync(self, index: int) -> None:
        lib.mm_crowd_sync(self.pointer, index)

    def set_detail(self, viewer: Vector, reduced: float, far: float, visible: bytes | None) -> None:
        crowd, self._visible = (
            self.pointer,
            ffi.NULL if visible is None else ffi.from_buffer("uint8_t[]", visible),
        )
        crowd.viewer, crowd.reduced_distance, crowd.far_distance, crowd.visible = (
            viewer,
            reduced,
            far,
            self._visible,
        )

    def update(
        self,
        dt: float,
        velocities: memoryview | None,
        facings: memoryview | None,
        positions: memoryview | None,
    ) -> None:
        """Each array holds three float32 for each character."""
        arrays = [_vectors(each) for each in (velocities, facings, positions)]
        self._input[0] = arrays
        lib.mm_crowd_update(self.pointer, self._input, dt)
