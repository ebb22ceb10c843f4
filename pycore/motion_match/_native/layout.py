"""Describes a C struct field by field, so that bytes saved from one version of it can fill another."""

import operator
import struct
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from motion_match._native._core import ffi

Layout = list[list[Any]]
"""For each field: its name, its offset, and its type, which is a `struct` code, a Layout, or [count, stride,
type].
"""
_RENAMED = {"has_remnants": "blending", "remnant_kind": "blend_kind", "remnant_seconds": "blend_seconds"}
"""Fields that version 1 calls otherwise."""
_CODES = {"float": "f", "double": "d", "_Bool": "?", "int32_t": "i", "uint32_t": "I", "uint64_t": "Q"}


def _describe(ctype: Any) -> Any:
    if ctype.kind == "array":
        return [ctype.length, ffi.sizeof(ctype.item), _describe(ctype.item)]
    if ctype.kind == "struct":
        fields = [(name, field) for name, field in ctype.fields if field.type.kind != "pointer"]
        return [[name, field.offset, _describe(field.type)] for name, field in fields]
    return _CODES[ctype.cname]


@cache
def layout_of(name: str) -> Layout:
    """Pointers are left out."""
    layout: Layout = _describe(ffi.typeof(name))
    return layout


def _pairs(old: Any, old_at: int, new: Any, new_at: int) -> Iterator[tuple[str, int, str, int]]:
    """The numbers that both layouts have. The new one bounds the work."""
    if isinstance(new, str):
        yield old, old_at, new, new_at
    elif isinstance(new[0], int):
        for index in range(min(old[0], new[0])):
            yield from _pairs(old[2], old_at + index * old[1], new[2], new_at + index * new[1])
    else:
        fields = {_RENAMED.get(name, name): (offset, kind) for name, offset, kind in old}
        for name, offset, kind in (field for field in new if field[0] in fields):
            yield from _pairs(fields[name][1], old_at + fields[name][0], kind, new_at + offset)


def _flag_offsets(kind: Any) -> list[int]:
    if isinstance(kind, str):
        return [0] * (kind == "?")
    if isinstance(kind[0], int):
        return [at + index * kind[1] for at in _flag_offsets(kind[2]) for index in range(kind[0])]
    return [offset + at for _, offset, inner in kind for at in _flag_offsets(inner)]


@cache
def _flag_reader(name: str) -> Callable[[bytes], tuple[int, ...]]:
    return operator.itemgetter(*_flag_offsets(layout_of(name)))


def has_sound_flags(data: bytes, name: str) -> bool:
    """Whether each bool of the struct that `data` starts with is 0 or 1. C may do anything with another."""
    return {0, 1}.issuperset(_flag_reader(name)(bytes(data).ljust(ffi.sizeof(name), b"\0")))


def migrate(data: bytes, layout: Layout, name: str) -> bytes:
    """`data`, which has `layout`, as the struct `name` is now. A field that it lacks is zero."""
    result = bytearray(ffi.sizeof(name))
    for old_code, old_at, code, at in _pairs(layout, 0, layout_of(name), 0):
        if old_code not in _CODES.values():
            raise ValueError("unknown type")
        struct.pack_into(f"={code}", result, at, *struct.unpack_from(f"<{old_code}", data, old_at))
    return bytes(result)
