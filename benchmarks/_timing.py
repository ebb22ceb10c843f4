"""Timing that holds up on a busy machine."""

import statistics
import time
from collections.abc import Callable, Mapping


def interleaved(
    work: Mapping[str, Callable[[], object]],
    rounds: int,
    before: Callable[[], object] = lambda: None,
    clock: Callable[[], float] = time.process_time,
) -> dict[str, float]:
    """The median seconds of each piece of work. They take turns, so that noise falls on all alike.

    One round is run first and not counted. `before` runs ahead of each piece and is not timed.
    The clock counts this process's CPU time: give `time.perf_counter` to time threads or other processes.
    """
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds + 1):
        for name, piece in work.items():
            before()
            start = clock()
            piece()
            seconds[name].append(clock() - start)
    return {name: statistics.median(times[1:]) for name, times in seconds.items()}
