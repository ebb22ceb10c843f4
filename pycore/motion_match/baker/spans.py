"""Runs of frames in which something holds, and signals over frames."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import Flags, length


def runs(flags: Flags) -> list[tuple[int, int]]:
    """The start of each run of True, and the frame after its end."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def without_short_runs(flags: Flags, frames: float) -> Flags:
    kept = flags.copy()
    for start, end in runs(flags):
        if end - start < frames:
            kept[start:end] = False
    return kept


def without_short_gaps(flags: Flags, frames: float) -> Flags:
    """A gap at either end stays."""
    filled = flags.copy()
    for start, end in runs(~flags):
        if end - start < frames and start > 0 and end < len(flags):
            filled[start:end] = True
    return filled


def grown_from(seeds: Flags, allowed: Flags) -> Flags:
    """The runs of `allowed` that hold a seed."""
    grown = np.zeros_like(allowed)
    for start, end in runs(allowed):
        grown[start:end] = seeds[start:end].any()
    return grown


def widened(flags: Flags, frames: float) -> Flags:
    """By that many frames on each side."""
    return np.asarray(maximum_filter1d(flags, 2 * round(frames) + 1, mode="nearest"))


def blur(values: Floats, frames: float) -> Floats:
    """A Gaussian blur over the first axis, with that deviation."""
    return np.asarray(gaussian_filter1d(values.astype(float), max(frames, 1e-3), axis=0, mode="reflect"))


def speeds(points: Floats, step: float) -> Floats:
    """Of [frames, ..., 3], with `step` seconds between frames."""
    return length(np.gradient(points, step, axis=0))


def repeat_loop(values: np.ndarray, cycles: int) -> np.ndarray:
    """A loop's frames with `cycles` more on each side."""
    return np.concatenate([values[:-1]] * (2 * cycles + 1) + [values[-1:]])


def cycles_for(seconds: float, frames: int, step: float) -> int:
    """How many cycles of a loop it takes to cover that time."""
    return int(np.ceil(seconds / ((frames - 1) * step)))


def middle_cycle(frames: int, cycles: int) -> slice:
    return slice(cycles * (frames - 1), (cycles + 1) * (frames - 1) + 1)
