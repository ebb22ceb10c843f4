"""Baking the real takes with no profile, and loading the result, each in a new process."""

import itertools
import multiprocessing
import re
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import motion_match as mm
from benchmarks import Report

_Result = TypeVar("_Result")


class _Bake(NamedTuple):
    poses: int
    seconds: float
    peak_megabytes: float


def _peak_megabytes() -> float:
    """On Linux, getrusage would count the memory of the process that started this one."""
    if (status := Path("/proc/self/status")).exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _bake(takes: list[Path], output: Path) -> _Bake:
    start = time.perf_counter()
    database = mm.bake(takes)
    database.save(output)
    seconds = time.perf_counter() - start
    poses = sum(clip.frame_count for clip in database.clips if not clip.origin.made_from)
    return _Bake(poses, seconds, _peak_megabytes())


def _load_milliseconds(path: Path) -> float:
    start = time.perf_counter()
    mm.load(path)
    return 1e3 * (time.perf_counter() - start)


def _in_new_process(function: Callable[..., _Result], *arguments: Any) -> _Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _measure(takes: list[Path], copies: int, loads: int) -> tuple[_Bake, float, float]:
    """The bake, its file's megabytes, and the milliseconds to load it."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for copy, take in itertools.product(range(copies), takes):
            files.append(Path(folder, f"{take.stem}_{copy}.bvh"))
            files[-1].write_bytes(take.read_bytes() + b"\n" * copy)  # A bake reads a repeated file once.
        output = Path(folder, "baked.mmdb")
        bake = _in_new_process(_bake, files, output)
        load = statistics.median(_in_new_process(_load_milliseconds, output) for _ in range(loads))
        return bake, output.stat().st_size / 1e6, load


def run(report: Report) -> None:
    from benchmarks._poses import o3de_takes  # Not above: the new processes must load numpy on the clock.

    takes = o3de_takes(report)
    copies, loads = (2, 1) if report.quick else (10, 5)
    (one, one_size, one_load), (many, many_size, many_load) = (_measure(takes, n, loads) for n in (1, copies))
    report.table(
        ["takes", "poses", "bake, s", "peak memory, MB", "file, MB", "load, ms"],
        [[len(takes), *one, one_size, one_load], [copies * len(takes), *many, many_size, many_load]],
    )
    report.target("seconds to bake", one.seconds, at_most=20)
    report.target("peak memory, MB", one.peak_megabytes, at_most=1000)
    report.target("the file, MB", one_size, at_most=12)
    report.target("milliseconds to load", one_load, at_most=100)
    growth = many.poses / one.poses
    if round(growth) != copies:
        raise mm.MotionMatchError(f"{copies} times the takes gave {growth:.1f} times the poses")
    report.target(
        f"time a pose, at {copies} times the set", many.seconds / one.seconds / growth, at_most=1.25
    )
    memory = many.peak_megabytes / one.peak_megabytes / growth
    report.target(f"memory a pose, at {copies} times the set", memory, at_most=1.25)
