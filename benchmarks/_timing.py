"""Timing that holds up on a busy machine."""

import statistics
import time
from collections.abc import Callable, Mapping


def interleaved(
    work: Mapping[str, Callable[[], object]],
    rounds: int,
    before: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """The median seconds of each piece of work. They take turns, so that noise falls on all alike.

    One round is run first and not counted. `before` runs ahead of each piece and is not timed.
    The clock counts this process's CPU time.
    """
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds + 1):
        for name, piece in work.items():
            before()
            start = time.process_time()
            piece()
            seconds[name].append(time.process_time() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}
