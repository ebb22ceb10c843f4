"""The one exception that the package raises on purpose, and help with wording it."""

import re
from collections.abc import Iterable

# Controls, line separators, what reorders text, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with each control character spelt out. Users' names may not steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Lines after the first are indented, so that none can pass for a message of its own."""
    return "\n  ".join(map(printable, re.split(r"\r?\n(?:  )?", text)))


class MotionMatchError(Exception):
    """Something the user can mend. The message names the file, the place and the fix."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


class MotionMatchWarning(UserWarning):
    """Something is amiss, but the character plays on."""

    def __str__(self) -> str:
        return printable_lines(super().__str__())


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence to end an error with: the name that was probably meant, or else the choices."""
    import difflib  # Here, since a game that starts with no error should not wait for it.

    names: dict[str, str] = {}
    for name in known:
        names.setdefault(name.casefold(), name)
    if close := difflib.get_close_matches(wrong.casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    if not names:
        return "There are none."
    shown = ", ".join(f'"{name}"' for name in list(names.values())[:12])
    return f"Choose from {shown}{', ...' if len(names) > 12 else '.'}"
