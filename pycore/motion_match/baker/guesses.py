"""What a bake decided by itself, for the user to check."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guess:
    subject: str
    """The file or the clip."""
    field: str
    """The field of the profile or the animation set that settles it."""
    text: str
    doubtful: bool = False

    def __str__(self) -> str:
        advice = f' If that is wrong, set "{self.field}".' if self.doubtful else ""
        return f"{self.subject}: {self.text}.{advice}"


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

    def guess(self, field: str, text: str) -> None:
        self.guesses.append(Guess(self.subject, field, text))

    def doubt(self, field: str, text: str) -> None:
        self.guesses.append(Guess(self.subject, field, text, doubtful=True))
