"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Finding:
    severity: Severity
    check: str
    """One word for its kind, such as `floor` or `stale`."""
    place: str
    """The clip or the file; empty for the database as a whole."""
    message: str
    """What is wrong and how to mend it."""
    time: float | None = None
    """Where in the source clip, in that clip's own seconds, as the animation set counts them."""

    def __str__(self) -> str:
        when = "" if self.time is None else f" at {self.time:.2f} s"
        return f"{self.place}{when}: {self.message}" if self.place else self.message
