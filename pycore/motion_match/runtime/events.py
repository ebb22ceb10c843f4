"""What a character reports: the events in its clips, and the answer to a request."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Kind = Literal["instant", "begin", "end", "action_started", "action_ended", "action_cut"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Outcome = Literal["started", "queued", "protected", "outranked", "held", "no_clip"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_REASONS = {
    "protected": "an action of the same priority is in its protected span, outside any window to cancel it",
    "outranked": "an action of a higher priority is in its protected span, outside any window to cancel it",
    "held": "it is being held already",
    "no_clip": "every clip that could start it is excluded",
}


class Event(NamedTuple):
    name: str
    """Of the event, or of the action."""
    kind: Kind
    """A span has a `begin` and then an `end`. An action that has started is then either ended or cut."""
    clip: str
    time: float


@dataclass(frozen=True)
class ActionResult:
    """True if the action has started, or is queued for a combo."""

    outcome: Outcome | Literal["bad_target"]
    _why: str = ""

    def __bool__(self) -> bool:
        return not self.reason

    @property
    def reason(self) -> str:
        """Why it was refused; empty if it was not."""
        return self._why or _REASONS.get(self.outcome, "")


DONE = ActionResult("started")


def bad_target(reason: str) -> ActionResult:
    return ActionResult("bad_target", reason)
