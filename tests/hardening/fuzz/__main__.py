"""Fuzzes our readers. A case depends only on its seed: `--first SEED --cases 1` tries it again."""

import argparse
import mmap
import os
import random
import signal
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

from motion_match import MotionMatchError
from tests.hardening.fuzz import sources, stored

TARGETS = {
    target.__name__: target
    for target in (
        *(stored.database, stored.state, stored.recording, stored.graph),
        *(sources.gltf, sources.bvh, sources.mocap, sources.atlas, sources.profile),
    )
}
SLOWEST_CASE = 20
"""Seconds of processor time."""
MOST_FAULTS = 20
SEED, ACCEPTED, REFUSED, SPENT_MS = range(4)


def try_cases(attempt, tally, end, seconds):
    while tally[SEED] < end and tally[SPENT_MS] < 1000 * seconds:
        signal.setitimer(signal.ITIMER_PROF, SLOWEST_CASE)  # It ends the process, even inside C.
        start = time.process_time()
        try:
            attempt(random.Random(int(tally[SEED])))
            tally[ACCEPTED] += 1
        except MotionMatchError:
            tally[REFUSED] += 1
        tally[SPENT_MS] += 1000 * (time.process_time() - start)
        tally[SEED] += 1


def fuzz(name, attempt, options):
    """Cases run in a child, so that a crash or a hang is a fault like any other.

    Returns how many there were.
    """
    tally, faults = memoryview(mmap.mmap(-1, 32)).cast("d"), 0
    tally[SEED] = options.first
    while faults < MOST_FAULTS:
        if not (child := os.fork()):
            try:
                try_cases(attempt, tally, options.first + options.cases, options.seconds)
            except BaseException:
                traceback.print_exc(limit=-3)
                os._exit(1)
            os._exit(0)
        if not (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])):
            break
        print(f"FAULT: {name}, seed {tally[SEED]:.0f}, status {status}\n", file=sys.stderr, flush=True)
        tally[SEED] += 1
        faults += 1
    print(f"{name}: {tally[ACCEPTED]:.0f} worked, {tally[REFUSED]:.0f} refused, {faults} faults", flush=True)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--seconds", type=float, default=60, help="of processor time for each target")
    parser.add_argument("--cases", type=int, default=10**9)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        return (
            sum(fuzz(name, TARGETS[name](Path(folder)), options) for name in options.targets or TARGETS) > 0
        )


sys.exit(main())
