"""What a bake was not sure of. A database keeps it, so that every tool says it in the same words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Answer:
    """An edit to the profile that settles a doubt."""

    label: str
    """Short enough for a button."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Each replaces the field of its name, and None removes it. They are the profile's own, unless one of the
    next two is given."""
    clip: str = ""
    """They go in the entry of this clip, which the animation set is first made to list."""
    skeleton: str = ""
    """They go under this file in the animation set's `skeletons`."""
    leave_out: bool = False
    """The clip is taken out of the animation set instead."""


@dataclass(frozen=True)
class Doubt:
    subject: str
    """The file or the clip."""
    message: str
    answers: tuple[Answer, ...]
    """The first keeps what the bake did. There are none where only other clips would help."""

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}"


def read_doubt(entry: Mapping[str, Any]) -> Doubt:
    return Doubt(str(entry["subject"]), str(entry["message"]), tuple(Answer(**a) for a in entry["answers"]))
