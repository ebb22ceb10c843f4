"""The `.mmrec` file: a header, a JSON manifest, then the compressed tape. See docs/formats.md."""

import json
import zlib
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.runtime.file_header import FileHeader

MAGIC = b"\x89MMREC\n\x1a"
MAX_MEGABYTES = 512
MAX_BYTES = MAX_MEGABYTES << 20
"""Of a file, and of its tape once that is unpacked."""
_LARGEST_MANIFEST = 1 << 24
_HEADER = FileHeader(
    MAGIC,
    version=2,
    parts=2,
    noun="recording",
    remedy="Use a whole .mmrec file, as the debugger's Save button writes.",
)

damaged = _HEADER.damaged


def pack(manifest: dict[str, Any], tape: bytes) -> bytes:
    text = json.dumps(manifest, separators=(",", ":")).encode()
    return _HEADER.pack([len(text), len(tape)], [text, zlib.compress(tape, 1)])


def unpack(data: bytes, name: str) -> tuple[dict[str, Any], bytes]:
    _, manifest_size, tape_size = _HEADER.unpack(memoryview(data), name)
    if manifest_size > _LARGEST_MANIFEST:
        raise damaged(name, f"its manifest is over the limit of {_LARGEST_MANIFEST:,} bytes")
    if tape_size > MAX_BYTES:
        raise MotionMatchError(
            f"{name}: it unpacks to more than the limit of {MAX_BYTES:,} bytes. Record a shorter run."
        )
    end = _HEADER.size + manifest_size
    try:
        manifest = dict(json.loads(data[_HEADER.size : end]))
        tape = zlib.decompressobj().decompress(memoryview(data)[end:], tape_size + 1)
    except (ValueError, TypeError, RecursionError, zlib.error):
        raise damaged(name, "it cannot be unpacked") from None
    if len(tape) != tape_size:
        raise damaged(name, "its tape has the wrong size")
    return manifest, tape
