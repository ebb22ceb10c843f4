"""Gives each matcher whose `seed` is 0 one that no other has, and the same one in every run."""

import heapq
import itertools

from motion_match.runtime.settings import SETTINGS

_unused = itertools.count()
_released: list[int] = []


class OwnSeed:
    """The first is 0, as in Python. The rest count down from the highest, away from those that games pick."""

    def __init__(self) -> None:
        self._rank: int | None = None

    def get(self) -> int:
        if self._rank is None:
            self._rank = heapq.heappop(_released) if _released else next(_unused)
        return -self._rank % (int(SETTINGS["seed"].high) + 1)

    def release(self) -> None:
        if self._rank is not None:
            heapq.heappush(_released, self._rank)
        self._rank = None
