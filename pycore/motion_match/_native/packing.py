"""Packs and unpacks a table of a database. `steps` has a step for each column of float32, or is the number of
columns of int16. Bytes after the last whole row are zero.
"""

from collections.abc import Sequence
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.memory import allocate, lasting_pointer

Steps = Sequence[float] | int


def _shape(size: int, steps: Steps) -> tuple[int, int, Any]:
    if isinstance(steps, int):
        return size // (2 * steps), steps, ffi.NULL
    return size // (4 * len(steps)), len(steps), ffi.new("float[]", steps)


def _blocks(rows: int, columns: int) -> int:
    return int(-(-rows // lib.MM_PACKED_BLOCK) * columns)


def pack_table(values: bytes | memoryview, steps: Steps) -> bytes:
    shape = _shape(len(values), steps)
    out = ffi.new("uint8_t[]", _blocks(*shape[:2]) * (1 + 4 * lib.MM_PACKED_BLOCK))
    size = lib.mm_table_pack(out, ffi.new("mm_packed_table *", [ffi.from_buffer(values), *shape]))
    return bytes(ffi.buffer(out, size))


def unpack_table(data: memoryview, size: int, steps: Steps) -> memoryview:
    """`size` bytes. ValueError if `data` is not such a table."""
    shape = _shape(size, steps)
    if not 0 < _blocks(*shape[:2]) <= len(data):
        raise ValueError("a table has the wrong size")
    values = allocate(size)
    table = ffi.new("mm_packed_table *", [lasting_pointer("void", values), *shape])
    if not lib.mm_table_unpack(table, ffi.from_buffer("uint8_t[]", data), len(data)):
        raise ValueError("a table cannot be unpacked")
    return values.toreadonly()
