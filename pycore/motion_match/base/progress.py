"""How slow work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage, the count done and the total."""


def silent(stage: str, done: int, total: int) -> None:
    pass
