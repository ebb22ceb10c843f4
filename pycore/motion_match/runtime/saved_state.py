"""The bytes of a saved character: a header, what was set by name, the layout of its C struct, then its
memory.

The layout lets a later release, whose struct has other fields, read the memory by name. See docs/formats.md.
"""

import json
import struct
import zlib
from functools import cache
from typing import Any

from motion_match._native.character import STRUCT, STRUCT_SIZE
from motion_match._native.layout import layout_of, migrate
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.database import Database

MAGIC = b"MMSTATE\0"
VERSION = 2
_HEADER = struct.Struct("<8sIIIII")  # magic, version, checksum, and the sizes of the names, layout and struct
_SIZES = 16
_LARGEST_LAYOUT = 1 << 20


@cache
def _own_layout() -> bytes:
    return zlib.compress(json.dumps(layout_of(STRUCT), separators=(",", ":")).encode(), 9)


def damaged() -> MotionMatchError:
    return MotionMatchError("the saved state is damaged. Pass the bytes that `save` returned, whole.")


def pack(named: dict[str, Any], memory: bytes) -> bytes:
    text = json.dumps(named, separators=(",", ":")).encode()
    body = text + _own_layout() + memory
    return _HEADER.pack(MAGIC, VERSION, zlib.crc32(body), len(text), len(_own_layout()), STRUCT_SIZE) + body


def names_of(data: bytes) -> bytes:
    """All between the checksum and the memory, or nothing if the memory must be migrated."""
    _, version, _, text_size, layout_size, _ = _HEADER.unpack_from(data)
    names = bytes(data[_SIZES : _HEADER.size + text_size + layout_size])
    return names if version == VERSION and names.endswith(_own_layout()) else b""


def memory_after(names: bytes, data: bytes) -> bytes:
    """The memory of a whole state that has those names, or else nothing."""
    if not (names and type(data) is bytes and data.startswith(names, _SIZES)):
        return b""
    whole = _HEADER.unpack_from(data)[:3] == (MAGIC, VERSION, zlib.crc32(data[_HEADER.size :]))
    return data[_SIZES + len(names) :] if whole else b""


def is_of_motion(named: dict[str, Any], database: Database) -> bool:
    """Whether the clips and times in a state mean the same in this database."""
    if "database" in named:  # Version 1 names the whole file.
        return bool(named["database"] == database.checksum)
    return named.get("motion") == database._motion_checksum


def unpack(data: bytes) -> tuple[dict[str, Any], bytes]:
    """What was set by name, and the memory as this release lays it out."""
    if not isinstance(data, bytes | bytearray | memoryview) or len(data) < _HEADER.size or data[:8] != MAGIC:
        raise MotionMatchError("this is not a character's saved state. Pass the bytes that `save` returned.")
    _, version, checksum, text_size, layout_size, struct_size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise MotionMatchError(
            f"the saved state has format version {version}, which is newer. Upgrade Motion Match."
        )
    body = bytes(data[_HEADER.size :])
    layout, memory = body[text_size : text_size + layout_size], body[text_size + layout_size :]
    if zlib.crc32(body) != checksum:
        raise damaged()
    try:
        if layout != _own_layout():
            fields = json.loads(zlib.decompressobj().decompress(layout, _LARGEST_LAYOUT))
            memory = migrate(memory[:struct_size], fields, STRUCT) + memory[struct_size:]
        return dict(json.loads(body[:text_size])), memory
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, struct.error, zlib.error):
        raise damaged() from None
