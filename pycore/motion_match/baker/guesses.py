"""What a bake decided by itself, for the user to check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from motion_match.runtime.doubts import Answer, Doubt

Choices = Mapping[str, dict[str, Any] | None]
"""The fields that each answer sets, by its label. None leaves the clip out."""


@dataclass(frozen=True)
class Guess:
    subject: str
    """The file or the clip."""
    field: str
    """The field of the profile or the animation set that settles it."""
    text: str
    doubtful: bool = False
    answers: tuple[Answer, ...] = ()


def doubts_among(guesses: Iterable[Guess]) -> tuple[Doubt, ...]:
    def message(guess: Guess) -> str:
        return f'{guess.text}. If that is wrong, set "{guess.field}".' if guess.field else f"{guess.text}."

    return tuple(Doubt(guess.subject, message(guess), guess.answers) for guess in guesses if guess.doubtful)


@dataclass(frozen=True)
class LeftOut:
    file: str
    clip: str
    reason: str


@dataclass(frozen=True)
class Notes:
    """Adds guesses about one subject to a shared list."""

    subject: str
    guesses: list[Guess]
    is_clip: bool = False
    skeleton: str = ""
    """For a skeleton that is not the model's, its file as the animation set would spell it."""

    def guess(self, field: str, text: str) -> None:
        self.guesses.append(Guess(self.subject, field, text))

    def doubt(self, field: str, text: str, choices: Choices) -> None:
        """The first choice says what the bake did."""
        clip = self.subject if self.is_clip else ""
        answers = tuple(
            Answer(label, fields or {}, clip, self.skeleton, fields is None)
            for label, fields in choices.items()
        )
        self.guesses.append(Guess(self.subject, field, text, True, answers))
