"""Finds the cells of a sheet that came with no atlas."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.sprites.disk import read_image
from motion_match.base.errors import MotionMatchError
from motion_match.cels.model import Grid

_SMALLEST_CELL = 8
# A sword may poke into the next cell. A cut through a figure crosses far more of it than this.
_MOST_CROSSING = 0.1
_LETTER_GAP = 2
_MOST_RUNS = 500_000

_Mask = NDArray[np.bool_]


def figures_and_captions(path: str) -> tuple[_Mask, _Mask]:
    """Where each is drawn. In an image with no transparency, the corner's colour is the background."""
    pixels = np.asarray(read_image(path))
    opaque = pixels[..., 3] > 0
    ink = np.asarray((pixels != pixels[0, 0]).any(axis=2) if opaque.all() else opaque)
    captions = np.zeros_like(ink)
    blots = _blots(ink)
    tallest = np.percentile([runs[-1][0] - runs[0][0] + 1 for runs in blots], 75) if len(blots) > 1 else 0
    for runs in blots:
        rows, starts, ends = np.transpose(runs)
        if rows[-1] - rows[0] + 1 <= 0.75 * tallest:
            box = np.s_[rows[0] : rows[-1] + 1, starts.min() : ends.max()]
            blot = np.zeros_like(ink[box])
            for row, start, end in runs:
                blot[row - rows[0], start - box[1].start : end - box[1].start] = ink[row, start:end]
            captions[box] |= blot & _is_a_word(pixels[box], blot)
    return ink & ~captions, captions


def _blots(ink: _Mask) -> list[list[tuple[int, int, int]]]:
    """What hangs together, as runs of row, start and end. Letters lie close enough to join into words."""
    joined = np.pad(ink, [(0, 0), (1, 1 + _LETTER_GAP)])
    for _ in range(_LETTER_GAP):
        joined = joined | np.roll(joined, 1, axis=1)
    width = joined.shape[1]
    starts, ends = np.flatnonzero(np.diff(joined.ravel())).reshape(-1, 2).T
    if len(starts) > _MOST_RUNS:
        return []
    leaders = list(range(len(starts)))

    def leader(run: int) -> int:
        while leaders[run] != run:
            leaders[run] = leaders[leaders[run]]
            run = leaders[run]
        return run

    touched = zip(ends.searchsorted(starts - width), starts.searchsorted(ends - width, "right"), strict=True)
    for run, (first, past) in enumerate(touched):
        for above in range(first, past):
            leaders[leader(run)] = leader(above)
    blots: dict[int, list[tuple[int, int, int]]] = {}
    for run, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        blots.setdefault(leader(run), []).append((start // width, start % width, end % width - _LETTER_GAP))
    return list(blots.values())


def _is_a_word(pixels: NDArray[np.uint8], blot: _Mask) -> bool:
    """A long row of strokes in one colour, and perhaps outlined in another."""
    colours = pixels[..., :3] @ np.array([1, 1 << 8, 1 << 16])
    values, counts = np.unique(colours[blot], return_counts=True)
    commonest = np.argsort(counts)[-2:]
    if blot.shape[1] < 1.5 * blot.shape[0] or counts[commonest].sum() < 0.9 * counts.sum():
        return False
    for colour in values[commonest]:
        strokes = (np.diff(blot & (colours == colour), axis=1, prepend=False).sum(axis=1) + 1) // 2
        if np.count_nonzero(strokes) >= 3 and np.median(strokes) >= 3:
            return True
    return False


def guess_grid(path: str, drawn: _Mask, captions: _Mask) -> tuple[Grid, str]:
    """The grid, and what gave it away."""
    height, width = drawn.shape
    if named := re.search(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", Path(path).stem):
        cell = int(named[1]), int(named[2])
        if width % cell[0] == 0 and height % cell[1] == 0 and cell != (width, height):
            return Grid(cell), "the file's name"
    cell = _cell_side(drawn.T, captions.T), _cell_side(drawn, captions)
    if cell != (width, height):
        return Grid(cell), "the gaps between the figures"
    if width != height and max(cell) % min(cell) == 0:
        return Grid((min(cell), min(cell))), "its shape, a strip of squares"
    raise MotionMatchError(
        f"{path}: cannot see where its cells are. Give their size, as in --grid 32x32, or name the sheet's "
        "JSON or XML file."
    )


def _cell_side(drawn: _Mask, captions: _Mask) -> int:
    """The least height of equal bands whose edges cut through no figure. Only the last may be empty, and
    those that hold a caption.
    """
    side = len(drawn)
    crossing = (drawn[1:] & drawn[:-1]).sum(axis=1)
    amount, is_captioned = drawn.sum(axis=1), captions.any(axis=1)
    for cell in range(_SMALLEST_CELL, side // 2 + 1):
        if side % cell == 0:
            fullest = amount.reshape(-1, cell).max(axis=1)
            used = (fullest > 0) | is_captioned.reshape(-1, cell).any(axis=1)
            used = used[: len(np.trim_zeros(fullest, "b"))]
            clean = (
                crossing[cell - 1 :: cell] <= _MOST_CROSSING * np.maximum(fullest[1:], fullest[:-1])
            ).all()
            if np.count_nonzero(fullest) > 1 and used.all() and clean:
                return cell
    return side
