"""Reads the values in a definition. A wrong one is noted and replaced, so that one pass finds them all."""

import math
import reprlib
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from motion_match.base.errors import suggestion
from motion_match.cels.model import Place, Problem

MAX_ITEMS = 250_000
MAX_PROBLEMS = 200

NOTES = ("$schema", "name", "comment", "description", "editor")
NOTE_PREFIXES = ("_", "$", "//", "x-")


class GiveUp(Exception):
    """Reading on would take too long, or tell nothing more."""


class BranchName(NamedTuple):
    """A value that is known only when all of the graph has been read."""

    name: str
    place: Place


def shown(value: object) -> str:
    """A value as JSON would spell it, cut short."""
    if isinstance(value, str):
        return f'"{value[:60]}"'
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, Mapping):
        return "an object"
    if isinstance(value, int) and value.bit_length() > 1000:
        return "so huge a number"
    return "a list" if isinstance(value, list | tuple) else reprlib.repr(value)


def finite(value: object) -> float | None:
    """The value as a float, if it is a finite number or a truth value."""
    if isinstance(value, str | bytes):
        return None
    try:
        number = float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


class Fields:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._items = 0
        self._errors = 0
        self._spellings: dict[str, str] = {}

    def error(self, place: Place, message: str) -> None:
        self.problems.append(Problem("error", str(place), message))
        self._errors += 1
        if self._errors >= MAX_PROBLEMS:
            raise GiveUp

    def count(self, place: Place, items: int) -> None:
        self._items += items
        if self._items > MAX_ITEMS:
            self.error(place, f"there are more than {MAX_ITEMS:,} nodes, cels and writes. Split the graph.")
            raise GiveUp

    def only(
        self, value: Mapping[Any, Any], place: Place, known: Collection[str], wrong: Collection[str] = ()
    ) -> None:
        """An unknown field is an error if it is `wrong` here or looks misspelt, and otherwise a warning."""
        import difflib  # Here, so that a game starts without it.

        for key in [str(key) for key in value if key not in known and key not in NOTES]:
            if key.startswith(NOTE_PREFIXES):
                continue
            self.count(place, 10)
            folded = {name.casefold(): name for name in known}
            if key in wrong:
                self.error(place / key, f'"{key}" has no meaning here. {suggestion(key, known)}')
            elif close := difflib.get_close_matches(key.casefold(), folded, n=1, cutoff=0.74):
                self.error(place / key, f'unknown field "{key}". Did you mean "{folded[close[0]]}"?')
            elif len(self.problems) < MAX_PROBLEMS:
                message = f'unknown field "{key}" is ignored. The fields here are {", ".join(known)}.'
                self.problems.append(Problem("warning", str(place / key), message))

    def mapping(self, value: object, place: Place, what: str) -> Mapping[Any, Any]:
        if isinstance(value, Mapping):
            self.count(place, len(value))
            return value
        if value is not None:
            self.error(place, f"expected an object of {what}, not {shown(value)}.")
        return {}

    def sequence(self, value: object, place: Place, what: str) -> Sequence[Any]:
        if isinstance(value, list | tuple):
            self.count(place, len(value))
            return value
        self.error(place, f"expected a list of {what}, not {shown(value)}. Put them in [ ].")
        return []

    def name(self, value: object, place: Place, what: str) -> str:
        """Whole numbers serve as names, as those of a grid's cells do.

        However a name's accents are encoded, it is spelt as it first was.
        """
        if isinstance(value, str) and value:
            return self._spellings.setdefault(unicodedata.normalize("NFC", value), value)
        if not isinstance(value, bool) and (number := finite(value)) is not None and number.is_integer():
            return str(int(number))
        self.error(place, f"expected the name of {what}, not {shown(value)}.")
        return "?"

    def flag(self, value: object, place: Place) -> bool:
        if value is None:
            return False
        if isinstance(value, str) and value.strip().casefold() in ("true", "false"):
            return value.strip().casefold() == "true"
        if finite(value) not in (0, 1):
            self.error(place, f"expected true or false, not {shown(value)}.")
        return finite(value) == 1

    def number(self, value: object, place: Place) -> float | None:
        try:
            number = finite(float(value) if isinstance(value, str) else value)
        except ValueError:
            number = None
        if number is None:
            self.error(place, f"expected a finite number, such as 1 or 0.5, not {shown(value)}.")
        return number

    def positive(self, value: object, place: Place, without: str) -> float | None:
        number = None if value is None else self.number(value, place)
        if number is not None and (number <= 0 or not math.isfinite(1 / number)):
            self.error(place, f"must be more than 0, not {shown(value)}. Leave it out to {without}.")
            return None
        return number

    def whole(self, value: object, place: Place, low: int, high: int) -> int:
        number = self.number(value, place)
        if number is not None and number.is_integer() and low <= number <= high:
            return int(number)
        if number is not None:
            self.error(place, f"expected a whole number from {low} to {high}, not {shown(value)}.")
        return low

    def values(self, value: object, place: Place) -> dict[str, Any]:
        """Numbers, and a `BranchName` for any other text."""
        return {
            self.name(name, place, "a driver"): self.value(item, place / str(name))
            for name, item in self.mapping(value, place, "drivers and their values").items()
        }

    def value(self, value: object, place: Place) -> "float | BranchName":
        if isinstance(value, str):
            try:
                float(value)
            except ValueError:
                return BranchName(value, place)
        return self.number(value, place) or 0.0
