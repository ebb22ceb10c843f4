"""The `.mmdb` file: a header, a JSON manifest, then aligned little-endian sections. See docs/formats.md."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from motion_match._native.memory import allocate
from motion_match._native.packing import pack_table, unpack_table
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import migration
from motion_match.runtime.file_header import FileHeader

MAGIC = b"\x89MMDB\r\n\x1a"
MAX_BYTES = 2**31
MAX_MANIFEST_BYTES = 32 << 20
_HEADER = FileHeader(
    MAGIC, version=2, parts=1, noun="motion database", remedy="Bake it with `motion-match bake`."
)
_ALIGNMENT = 64

Manifest = dict[str, Any]
damaged, checksum = _HEADER.damaged, _HEADER.checksum


def _padding(size: int) -> bytes:
    return bytes(-size % _ALIGNMENT)


def _check_size(what: str, size: int, limit: int, name: str) -> None:
    if size > limit:
        raise MotionMatchError(
            f"{name}: {what} takes {size:,} bytes, and the limit is {limit:,}. "
            "Lower the sample rate, or split the clips between databases."
        )


def _motion_checksum(manifest: Manifest, sections: Mapping[str, bytes | memoryview]) -> int:
    """Of all that decides how a character moves. The files that it came from do not count."""
    clips = [{**clip, "origin": None} for clip in manifest["clips"]]
    described = {**manifest, "sources": None, "motion": None, "clips": clips}
    described.pop("doubts", None)
    total = zlib.crc32(json.dumps(described, sort_keys=True).encode())
    for key in sorted(sections.keys() - {"order"}):
        total = zlib.crc32(sections[key], total)
    return total


def pack(manifest: Manifest, sections: Mapping[str, bytes], name: str) -> bytes:
    if "motion" not in manifest:
        manifest = {**manifest, "motion": _motion_checksum(manifest, sections)}
    _check_size("the database", sum(map(len, sections.values())), MAX_BYTES, name)
    table, body, offset = {}, [], 0
    for key, whole in sections.items():
        section = pack_table(whole, steps) if (steps := manifest["packed"].get(key)) else whole
        table[key] = [offset, len(section), len(whole)]
        body += [section, _padding(len(section))]
        offset += len(section) + len(body[-1])
    text = json.dumps({**manifest, "sections": table}, sort_keys=True, allow_nan=False).encode()
    body[:0] = [text, _padding(_HEADER.size + len(text))]
    _check_size("the database", _HEADER.size + sum(map(len, body)), MAX_BYTES, name)
    _check_size("its manifest", len(text), MAX_MANIFEST_BYTES, name)
    return _HEADER.pack([len(text)], body)


def aligned_copy(data: bytes | memoryview) -> memoryview:
    """Read-only, with every section starting on a cache line."""
    memory = allocate(len(data))
    memory[:] = data
    return memory.toreadonly()


def unpack(data: memoryview, name: str) -> tuple[Manifest, dict[str, memoryview]]:
    """The manifest, as the current version has it, and the sections, unpacked."""
    version, manifest_size = _HEADER.unpack(data, name)
    _check_size("its manifest", manifest_size, MAX_MANIFEST_BYTES, name)
    end = _HEADER.size + manifest_size
    body = data[end + len(_padding(end)) :]
    try:
        manifest = json.loads(bytes(data[_HEADER.size : end]))
        if version == 1:
            migration.from_version_1(manifest)
        table, sections = manifest.pop("sections"), {}
        _check_size("the database", sum(abs(whole) for _, _, whole in table.values()), MAX_BYTES, name)
        for key, (offset, size, whole) in table.items():
            if offset % _ALIGNMENT or not 0 <= offset <= offset + size <= len(body):
                raise damaged(name, f'section "{key}" lies outside the file')
            sections[key] = body[offset : offset + size]
            if steps := manifest["packed"].get(key):
                sections[key] = unpack_table(sections[key], whole, steps)
        if version == 1:
            manifest["motion"] = _motion_checksum(manifest, sections)
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise damaged(name, "its manifest cannot be read, or does not fit its sections") from None
    return manifest, sections
