"""Users' text files, however they were saved. An exported game has `godot/shipping/game_text.py` instead."""

import io
import locale
from collections.abc import Sequence

_UNICODE = ("ascii", "utf-8", "utf-8-sig", *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")))


def decode_text(data: bytes, code_pages: Sequence[str] = (), sample: bytes = b"") -> str:
    """Text with LF line ends, from Unicode, Windows-1252, the system's code page or one of `code_pages`.

    In a file that is nearly all numbers, `sample` holds the words, by which the encoding is told.
    """
    import chardet  # Here, so that only what reads text waits for it.

    allowed = [*_UNICODE, "cp1252", locale.getencoding(), *code_pages]
    found = chardet.detect(sample or data, include_encodings=allowed, max_bytes=len(data) + 1)
    return io.TextIOWrapper(io.BytesIO(data), found["encoding"] or "utf-8", "replace").read()
