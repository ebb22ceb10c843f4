"""Runs of frames in which something holds, and signals over frames."""

from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import Flags, length

Ends = Literal["symmetric", "wrap"]
"""What lies past a signal's ends: its mirror image, or the signal again."""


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
    return np.asarray(windows(flags, round(frames)).max(axis=-1))


def windows(values: np.ndarray, reach: int, ends: Ends = "symmetric") -> np.ndarray:
    """Each frame with `reach` more on either side, along a new last axis."""
    padded = np.pad(values, [(reach, reach), *[(0, 0)] * (values.ndim - 1)], ends)
    return sliding_window_view(padded, 2 * reach + 1, axis=0)


def blur(values: np.ndarray, frames: float, ends: Ends = "symmetric") -> Floats:
    """A Gaussian blur over the first axis, with that deviation."""
    reach = int(4 * frames + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / max(frames, 1e-3)) ** 2)
    return np.asarray(windows(values.astype(float), reach, ends) @ (weights / weights.sum()))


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
