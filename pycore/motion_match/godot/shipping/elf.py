"""Strips Linux libraries, for any 64-bit processor and on machines that have no `strip`."""

import struct

_HEADER = b"\x7fELF\x02\x01"
_SEGMENT = struct.Struct("<IIQQQQQQ")
_LOADED = 1


def stripped(data: bytes) -> bytes:
    """Only what the system loads, with no symbol table or debugging data. Other files pass unchanged."""
    if not data.startswith(_HEADER):
        return data
    (table,), (count,) = struct.unpack_from("<Q", data, 32), struct.unpack_from("<H", data, 56)
    segments = [list(_SEGMENT.unpack_from(data, table + _SEGMENT.size * i)) for i in range(count)]
    loaded = sorted((s[2], s[2] + s[5], s[7]) for s in segments if s[0] == _LOADED)
    alignment = max(each[2] for each in loaded)

    # Tools that edit a library put a segment after its debugging data. Whole pages of such gaps can go.
    result, cuts, kept_to = bytearray(), [], 0
    for start, end, _ in sorted([*loaded, (table, table + _SEGMENT.size * count, 0)]):
        cut = max(0, start - kept_to) // alignment * alignment
        cuts.append((start, cut))
        result += data[kept_to + cut : end]
        kept_to = max(kept_to, end)

    def moved(offset: int) -> int:
        return offset - sum(cut for start, cut in cuts if start <= offset)

    for index, segment in enumerate(segments):
        segment[2] = moved(segment[2])
        _SEGMENT.pack_into(result, moved(table) + _SEGMENT.size * index, *segment)
    struct.pack_into("<QQ", result, 32, moved(table), 0)
    struct.pack_into("<HH", result, 60, 0, 0)  # No sections are left.
    return bytes(result)
