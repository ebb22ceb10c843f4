"""Names as people type them, and as words."""

import re
import unicodedata
from collections.abc import Container, Sequence


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_ACCENTS = re.compile("[\x80-\u036f]")
"""And the few Latin letters that do not come apart into a plain one and an accent."""


def as_typed(name: str) -> str:
    """Without what people and systems vary: case, spaces around it, and how accents are encoded."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def spelt_as_in(known: Container[str], name: str) -> str:
    """The name, with its accents encoded as `known` has them."""
    if name in known or name.isascii():
        return name
    forms = unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
    return next((form for form in forms if form in known), name)


def find_name(wanted: str, *spellings: Sequence[str]) -> int | None:
    """The place of the one name that matches, exactly or else as typed. Each list spells the same things."""
    for fold in (str, as_typed):
        for names in spellings:
            folded = [fold(name) for name in names]
            if folded.count(fold(wanted)) == 1:
                return folded.index(fold(wanted))
    return None


def words(name: str) -> list[str]:
    """`mixamorig:LeftUpLeg` and `left_up_leg` both hold left, up and leg."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    return [word.lower() for word in _WORD.findall(plain)]
