"""What a check finds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from motion_match.base.errors import MotionMatchError

Status = Literal["ok", "warning", "error"]


@dataclass(frozen=True)
class Finding:
    status: Status
    subject: str
    message: str
    """Of a warning or an error: what is wrong, and then the fix."""


def attempt(subject: str, check: Callable[[], object], severity: Status = "error") -> Finding:
    """`check` describes what it found, or raises a MotionMatchError."""
    try:
        return Finding("ok", subject, str(check()))
    except MotionMatchError as error:
        return Finding(severity, subject, str(error))
