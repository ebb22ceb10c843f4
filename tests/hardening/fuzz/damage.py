"""Seeded ways to spoil bytes, text and JSON."""

import copy
import math
import re
import struct

_INTEGERS = [-(2**31), -2, -1, 0, 1, 2, 3, 7, 8, 11, 63, 64, 255, 256, 1024, 65535, 2**30, 2**31 - 1]
_FLOATS = [math.nan, math.inf, -math.inf, 3e38, -3e38, 1e20, 9e6, 9e5, 1e-4, 1e-30, -0.5, 0.5, 1.0, 59.0]
_NUMBERS = [*_INTEGERS, *_FLOATS, 2**40, 2**70, 10**400, 1e300]
_OTHERS = [None, True, False, "", "x", "\0", "\ud800", "..", "a" * 300, [], [[]], [0], [0, 0], {}, {"": 0}]
_WORDS = [struct.pack("<i", each) for each in _INTEGERS] + [struct.pack("<f", each) for each in _FLOATS]
_SCRAPS = [
    b"",
    b"{",
    b"}",
    b"[",
    b"]",
    b'"',
    b"\\",
    b",",
    b"\n",
    b"\0",
    b"\xff",
    b"/*",
    b"\\ud800",
    b"9" * 5000,
]


def _times(dice):
    return range(dice.choice([1, 1, 1, 2, 3, 8]))


def words(data, dice):
    """Four bytes at a time, with the values that break counts, offsets and arithmetic."""
    data = bytearray(data)
    for _ in _times(dice) if len(data) >= 4 else ():
        # Headers are short and matter most.
        at = 4 * dice.randrange(min(len(data) // 4, dice.choice([64, 1024, len(data)])))
        near = (int.from_bytes(data[at : at + 4], "little") + dice.choice([-64, -1, 1, 8, 64])) % 2**32
        word = dice.choice([*dice.choices(_WORDS, k=3), near.to_bytes(4, "little"), dice.randbytes(4)])
        count = min(dice.choice([1, 1, 1, 2, 16]), (len(data) - at) // 4)
        data[at : at + 4 * count] = word * count
    return bytes(data)


def text(data, dice):
    for _ in _times(dice):
        tokens = list(re.finditer(rb"[-\w.]+|\S", data))
        (start, end), other = dice.choice(tokens).span(), dice.choice(tokens)
        number = str(dice.choice(_NUMBERS)).encode()
        stretch = data[other.start() :][:80]
        data = (
            data[:start] + dice.choice([dice.choice(_SCRAPS), number, number, other[0], stretch]) + data[end:]
        )
    return data


def numbers(data, dice):
    """Text that still reads, with other decimals in it: one, or a run of them."""
    for _ in _times(dice):
        found = list(re.finditer(rb"-?\d+\.\d+", data))
        first, number = (
            dice.randrange(len(found)),
            b"%f" % dice.choice([0, 0, 0, 1e-6, -1, 90, 180, 9e5, 9e11]),
        )
        for match in reversed(found[first : first + dice.choice([1, 1, 3, 12, 80])]):
            data = data[: match.start()] + number + data[match.end() :]
    return data


def _places(value, kind=()):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        below = (*kind, key) if isinstance(value, dict) else (*kind, 0)
        yield below, value, key
        yield from _places(value[key], below)


def document(value, dice):
    """A copy with some fields changed. Each kind of field is as likely, however long the list that has it."""
    value = copy.deepcopy(value)
    for _ in _times(dice):
        kinds = {}
        for kind, holder, key in _places(value):
            kinds.setdefault(kind, []).append((holder, key))
        if kinds:
            places = dice.choice(list(kinds.values()))
            (holder, key), (other_holder, other_key) = dice.choices(places, k=2)
            if dice.random() < 0.08:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(_instead_of(holder[key], other_holder[other_key], dice))
    return value


def _instead_of(old, fellow, dice):
    choices = [dice.choice(_OTHERS), dice.choice(_NUMBERS), fellow]
    if isinstance(old, int | float) and abs(old) < 1e30:
        choices += [old + 1, old - 1, old + 64, -old, old * 2, *dice.choices(_NUMBERS, k=3)]
    if isinstance(old, list):
        choices += [old[1:], old[::-1], old + old[:1], old * 2]
    return dice.choice(choices)
