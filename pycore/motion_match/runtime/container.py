"""The `.mmdb` file: a header, a JSON manifest, then aligned little-endian sections. See docs/formats.md."""

import json
import struct
import zlib
from collections.abc import Mapping
from typing import Any

from motion_match._native.search import allocate
from motion_match.errors import MotionMatchError

MAGIC = b"\x89MMDB\r\n\x1a"
VERSION = 1
MAX_BYTES = 2**31
MAX_MANIFEST_BYTES = 32 << 20
_HEADER = struct.Struct("<8sIIQQ")  # magic, version, checksum, file size, manifest size
_CHECKED_FROM = 16
_ALIGNMENT = 64

Manifest = dict[str, Any]


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


def _check_size(what: str, size: int, limit: int, name: str) -> None:
    if size > limit:
        raise MotionMatchError(
            f"{name}: {what} takes {size:,} bytes, and the limit is {limit:,}. "
            "Lower the sample rate, or split the clips between databases."
        )


def pack(manifest: Manifest, sections: Mapping[str, bytes], name: str) -> bytes:
    table, body, offset = {}, [], 0
    for key, section in sections.items():
        table[key] = [offset, len(section)]
        body += [section, _padding(len(section))]
        offset += len(section) + len(body[-1])
    text = json.dumps({**manifest, "sections": table}, sort_keys=True, allow_nan=False).encode()
    body[:0] = [text, _padding(_HEADER.size + len(text))]
    size = _HEADER.size + sum(map(len, body))
    _check_size("the database", size, MAX_BYTES, name)
    _check_size("its manifest", len(text), MAX_MANIFEST_BYTES, name)
    crc = zlib.crc32(_HEADER.pack(MAGIC, VERSION, 0, size, len(text))[_CHECKED_FROM:])
    for chunk in body:
        crc = zlib.crc32(chunk, crc)
    return b"".join([_HEADER.pack(MAGIC, VERSION, crc, size, len(text)), *body])


def damaged(name: str, fault: str) -> MotionMatchError:
    return MotionMatchError(
        f"{name}: the database is damaged: {fault}. Bake it again with `motion-match bake`."
    )


def _check_header(data: memoryview, name: str) -> int:
    """The size of the manifest."""
    if bytes(data[:24]) == b"version https://git-lfs.":
        raise MotionMatchError(f"{name}: this is a Git LFS pointer, not the database. Run `git lfs pull`.")
    if data[: len(MAGIC)] != MAGIC:
        raise MotionMatchError(f"{name}: this is not a motion database. Make one with `motion-match bake`.")
    if len(data) < _HEADER.size:
        raise damaged(name, "it ends inside its header")
    _, version, crc, size, manifest_size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise MotionMatchError(
            f"{name}: the database has format version {version}, newer than the {VERSION} that this Motion "
            "Match reads. Upgrade Motion Match, or bake it again with this version."
        )
    if size != len(data):
        raise damaged(name, f"it holds {len(data):,} bytes and should hold {size:,}")
    if version < 1 or zlib.crc32(data[_CHECKED_FROM:]) != crc:
        raise damaged(name, "its checksum does not match")
    _check_size("its manifest", manifest_size, MAX_MANIFEST_BYTES, name)
    return int(manifest_size)


def checksum(data: memoryview) -> int:
    return int(_HEADER.unpack_from(data)[2])


def aligned_copy(data: bytes | memoryview) -> memoryview:
    """Read-only, with every section starting on a cache line."""
    memory = allocate(len(data))
    memory[:] = data
    return memory.toreadonly()


def unpack(data: memoryview, name: str) -> tuple[Manifest, dict[str, memoryview]]:
    """The manifest, and views of the sections."""
    end = _HEADER.size + _check_header(data, name)
    body = data[end + len(_padding(end)) :]
    try:
        manifest = json.loads(bytes(data[_HEADER.size : end]))
        sections = {}
        for section, (offset, size) in manifest.pop("sections").items():
            if offset % _ALIGNMENT or not 0 <= offset <= offset + size <= len(body):
                raise damaged(name, f'section "{section}" lies outside the file')
            sections[section] = body[offset : offset + size]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise damaged(name, "its manifest cannot be read") from None
    return manifest, sections
