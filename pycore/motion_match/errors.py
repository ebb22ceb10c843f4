"""The one exception that the package raises on purpose, and help with wording it."""

from collections.abc import Iterable


class MotionMatchError(Exception):
    """Something the user can mend. The message names the file, the place and the fix."""


class MotionMatchWarning(UserWarning):
    """Something is amiss, but the character plays on."""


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
