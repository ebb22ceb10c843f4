"""The bytes of .scn and .res files."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from motion_match.assets import limits
from motion_match.assets.resources.values import DEPTH, FROM_GODOT_3, Link, Numbers, Resource, ResourceFile

PLAIN_MAGIC, COMPRESSED_MAGIC = b"RSRC", b"RSCC"
_NEWEST_FORMAT = 6
_NAMED_IDS, _UIDS, _DOUBLES, _SCRIPT_CLASS = 1, 2, 4, 8
_ZSTANDARD = 2

# By the number of each type in the file. "r" is a float or a double, as the engine was built.
_SCALARS = {3: "i", 4: "r", 23: "I", 40: "q", 41: "d"}
_STRUCTS = {
    10: ("Vector2", "r", 2),
    11: ("Rect2", "r", 4),
    12: ("Vector3", "r", 3),
    13: ("Plane", "r", 4),
    14: ("Quaternion", "r", 4),
    15: ("AABB", "r", 6),
    16: ("Basis", "r", 9),
    17: ("Transform3D", "r", 12),
    18: ("Transform2D", "r", 6),
    20: ("Color", "f", 4),
    45: ("Vector2i", "i", 2),
    46: ("Rect2i", "i", 4),
    47: ("Vector3i", "i", 3),
    50: ("Vector4", "r", 4),
    51: ("Vector4i", "i", 4),
    52: ("Projection", "r", 16),
}
_PACKED = {
    31: ("PackedByteArray", "B", 1),
    32: ("PackedInt32Array", "i", 1),
    33: ("PackedFloat32Array", "f", 1),
    35: ("PackedVector3Array", "r", 3),
    36: ("PackedColorArray", "f", 4),
    37: ("PackedVector2Array", "r", 2),
    48: ("PackedInt64Array", "q", 1),
    49: ("PackedFloat64Array", "d", 1),
    53: ("PackedVector4Array", "r", 4),
}
_EMPTY = (1, 42, 43)  # null, Callable and Signal
_BOOL, _STRING, _NODE_PATH, _OBJECT, _DICTIONARY, _ARRAY, _STRINGS, _STRING_NAME = (
    2,
    5,
    22,
    24,
    26,
    30,
    34,
    44,
)


def unpacked(data: bytes, path: Path) -> bytes:
    """A compressed file's contents, in which its offsets count. They do not begin with the magic."""
    import zstandard  # The build imports this module, and has no zstandard.

    mode, block, total = struct.unpack_from("<III", data, 4)
    limits.check(path, total, limits.FILE_BYTES, "bytes once unpacked")
    if mode != _ZSTANDARD:
        raise ValueError("it is compressed in a way that Godot does not use for resources")
    sizes = struct.unpack_from(f"<{total // block + 1}I", data, 16)
    at, parts, decoder = 16 + 4 * len(sizes), [], zstandard.ZstdDecompressor()
    try:
        for size in sizes:
            parts.append(decoder.stream_reader(data[at : at + size]).read(min(block, total)))
            at += size
    except zstandard.ZstdError:
        raise ValueError("it is damaged") from None
    if len(contents := b"".join(parts)) < total:
        raise ValueError("the file is cut short")
    return contents


def parse_binary(contents: bytes, path: Path) -> ResourceFile:
    return _Reader(contents, path).read()


class _Reader:
    def __init__(self, contents: bytes, path: Path) -> None:
        self._data, self._path = contents, path
        self._at = len(PLAIN_MAGIC) if contents.startswith(PLAIN_MAGIC) else 0
        self._order, self._real = "<", "f"
        self._names: list[str] = []
        self._links: list[Link] = []
        self._resources: list[Resource] = []

    def read(self) -> ResourceFile:
        flags = self._header()
        self._names = [self._string() for _ in range(self._count())]
        for _ in range(self._count()):
            self._links.append(Link(self._string(), self._string(), self._path))
            self._at += 8 if flags & _UIDS else 0
        places = [(self._string(), self._number("Q")) for _ in range(self._count())]
        for _, offset in places:
            if offset < self._at:
                raise ValueError("it is damaged")
            self._at = offset
            kind = self._string()
            self._resources.append(
                Resource(kind, {self._name(): self._value(0) for _ in range(self._count())})
            )
        return ResourceFile(self._resources[-1], self._links, self._resources)

    def _header(self) -> int:
        self._order = ">" if self._number("I") else "<"
        _, major, minor, version = (self._number("I") for _ in range(4))
        if major < 4:
            raise ValueError(FROM_GODOT_3)
        if version > _NEWEST_FORMAT:
            raise ValueError(f"Godot {major}.{minor} saved it in a newer form, so save it as text instead")
        self._string()
        self._at += 8
        flags: int = self._number("I")
        if not flags & _NAMED_IDS:
            raise ValueError("it was saved by an alpha of Godot 4")
        self._real = "d" if flags & _DOUBLES else "f"
        self._at += 8
        if flags & _SCRIPT_CLASS:
            self._string()
        self._at += 11 * 4
        return flags

    def _value(self, depth: int) -> Any:
        kind = self._number("I")
        if depth > DEPTH:
            raise ValueError(f"values lie more than {DEPTH} deep inside one another")
        if kind in _SCALARS:
            return self._number(_SCALARS[kind])
        if kind in _STRUCTS:
            return self._numbers(*_STRUCTS[kind])
        if kind in _PACKED:
            name, code, width = _PACKED[kind]
            return self._numbers(name, code, width * self._count())
        if kind in (_STRING, _STRING_NAME):
            return self._string()
        if kind == _STRINGS:
            return [self._string() for _ in range(self._count())]
        if kind == _ARRAY:
            return [self._value(depth + 1) for _ in range(self._count())]
        if kind == _DICTIONARY:
            pairs = [(self._value(depth + 1), self._value(depth + 1)) for _ in range(self._count())]
            return {key: value for key, value in pairs if not isinstance(key, list | dict)}
        if kind == _NODE_PATH:
            names, parts = self._number("H"), self._number("H")
            path = "/" * (parts >> 15) + "/".join(self._name() for _ in range(names))
            return ":".join([path, *(self._name() for _ in range(parts & 0x7FFF))])
        if kind == _OBJECT:
            where = self._number("I")
            return {2: self._resources, 3: self._links}[where][self._number("I")] if where else None  # type: ignore[index]
        if kind not in (_BOOL, *_EMPTY):
            raise ValueError("it is damaged")
        return bool(self._number("I")) if kind == _BOOL else None

    def _number(self, code: str) -> Any:
        layout = self._order + (self._real if code == "r" else code)
        (number,) = struct.unpack_from(layout, self._data, self._at)
        self._at += struct.calcsize(layout)
        return number

    def _count(self) -> int:
        return int(self._number("I") & 0x7FFFFFFF)

    def _numbers(self, name: str, code: str, count: int) -> Numbers:
        dtype = np.dtype(self._order + (self._real if code == "r" else code))
        stored = np.frombuffer(self._bytes(count * dtype.itemsize), dtype)
        self._at += -stored.nbytes % 4
        return Numbers(name, stored)

    def _string(self, length: int | None = None) -> str:
        return str(self._bytes(self._count() if length is None else length), "utf-8", "replace").rstrip("\0")

    def _name(self) -> str:
        number: int = self._number("I")
        return self._string(number & 0x7FFFFFFF) if number >> 31 else self._names[number]

    def _bytes(self, count: int) -> memoryview:
        if self._at + count > len(self._data):
            raise ValueError("the file is cut short")
        self._at += count
        return memoryview(self._data)[self._at - count : self._at]
