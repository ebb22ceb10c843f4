"""Reads which libraries a macOS library needs."""

import struct

_ONE_PROCESSOR, _SEVERAL = b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
_HEADER_SIZE = 32
_LOAD_LIBRARY = 0xC
_OF_MACOS = ("/usr/lib/", "/System/")


def foreign_libraries(data: bytes) -> list[str]:
    """Those that macOS does not come with. Any other kind of file needs none."""
    if data.startswith(_SEVERAL):
        data = data[struct.unpack_from(">I", data, 16)[0] :]  # The first processor's.
    if not data.startswith(_ONE_PROCESSOR):
        return []
    names, at = [], _HEADER_SIZE
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        kind, size, name_at = struct.unpack_from("<III", data, at)
        if kind == _LOAD_LIBRARY:
            names.append(data[at + name_at : at + size].partition(b"\0")[0].decode(errors="replace"))
        at += size
    return [name for name in names if not name.startswith(_OF_MACOS)]
