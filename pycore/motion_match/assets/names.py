"""Telling apart the bones and clips that share a name, as Godot's import does."""

from collections.abc import Iterable


def unique_names(names: Iterable[str], separator: str, taken: Iterable[str] = ()) -> list[str]:
    """The first of each name keeps it; the next get the separator and 2, 3 and so on."""
    used, counts, result = set(taken), dict[str, int](), []
    for name in names:
        candidate = name
        while candidate in used:
            counts[name] = counts.get(name, 1) + 1
            candidate = f"{name}{separator}{counts[name]}"
        used.add(candidate)
        result.append(candidate)
    return result
