"""The `.mmrec` file: a header, a JSON manifest, then the compressed tape. See docs/debugging.md."""

import json
import struct
import zlib
from typing import Any

from motion_match.errors import MotionMatchError

MAGIC = b"\x89MMREC\n\x1a"
VERSION = 1
MAX_MEGABYTES = 512
MAX_BYTES = MAX_MEGABYTES << 20
"""Of a file, and of its tape once that is unpacked."""
_HEADER = struct.Struct("<8sIIQQQ")  # magic, version, checksum, and the sizes of file, manifest and tape
_CHECKED_FROM = 16
_LARGEST_MANIFEST = 1 << 24


def damaged(name: str, fault: str) -> MotionMatchError:
    return MotionMatchError(
        f"{name}: the recording is damaged: {fault}. Copy it again, or record the run again."
    )


def pack(manifest: dict[str, Any], tape: bytes) -> bytes:
    text = json.dumps(manifest, separators=(",", ":")).encode()
    body = text + zlib.compress(tape, 1)
    sizes = _HEADER.size + len(body), len(text), len(tape)
    checksum = zlib.crc32(body, zlib.crc32(_HEADER.pack(MAGIC, VERSION, 0, *sizes)[_CHECKED_FROM:]))
    return _HEADER.pack(MAGIC, VERSION, checksum, *sizes) + body


def _check_header(data: bytes, name: str) -> tuple[int, int]:
    """The sizes of the manifest and the tape."""
    if data.startswith(b"version https://git-lfs."):
        raise MotionMatchError(f"{name}: this is a Git LFS pointer, not the recording. Run `git lfs pull`.")
    if not data.startswith(MAGIC):
        raise MotionMatchError(
            f"{name}: this is not a recording. Name a .mmrec file, as the debugger's Save button writes."
        )
    if len(data) < _HEADER.size:
        raise damaged(name, "it ends inside its header")
    _, version, checksum, size, manifest_size, tape_size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise MotionMatchError(
            f"{name}: the recording has format version {version}, newer than the {VERSION} that this Motion "
            "Match reads. Upgrade Motion Match."
        )
    if size != len(data):
        raise damaged(name, f"it holds {len(data):,} bytes and should hold {size:,}")
    if version < 1 or zlib.crc32(memoryview(data)[_CHECKED_FROM:]) != checksum:
        raise damaged(name, "its checksum does not match")
    if manifest_size > _LARGEST_MANIFEST:
        raise damaged(name, f"its manifest is over the limit of {_LARGEST_MANIFEST:,} bytes")
    if tape_size > MAX_BYTES:
        raise MotionMatchError(
            f"{name}: it unpacks to more than the limit of {MAX_BYTES:,} bytes. Record a shorter run."
        )
    return manifest_size, tape_size


def unpack(data: bytes, name: str) -> tuple[dict[str, Any], bytes]:
    manifest_size, tape_size = _check_header(data, name)
    end = _HEADER.size + manifest_size
    try:
        manifest = dict(json.loads(data[_HEADER.size : end]))
        tape = zlib.decompressobj().decompress(memoryview(data)[end:], tape_size + 1)
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise damaged(name, "it cannot be unpacked") from None
    if len(tape) != tape_size:
        raise damaged(name, "its tape has the wrong size")
    return manifest, tape
