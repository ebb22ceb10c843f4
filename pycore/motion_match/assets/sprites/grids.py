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


def ink(path: str) -> NDArray[np.bool_]:
    """Where something is drawn. In an image with no transparency, the corner's colour is the background."""
    pixels = np.asarray(read_image(path))
    opaque = pixels[..., 3] > 0
    return np.asarray((pixels != pixels[0, 0]).any(axis=2) if opaque.all() else opaque)


def guess_grid(path: str, drawn: NDArray[np.bool_]) -> tuple[Grid, str]:
    """The grid, and what gave it away."""
    height, width = drawn.shape
    if named := re.search(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", Path(path).stem):
        cell = int(named[1]), int(named[2])
        if width % cell[0] == 0 and height % cell[1] == 0 and cell != (width, height):
            return Grid(cell), "the file's name"
    cell = _cell_side(drawn.T), _cell_side(drawn)
    if cell != (width, height):
        return Grid(cell), "the gaps between the figures"
    if width != height and max(cell) % min(cell) == 0:
        return Grid((min(cell), min(cell))), "its shape, a strip of squares"
    raise MotionMatchError(
        f"{path}: cannot see where its cells are. Give their size, as in --grid 32x32, or name the sheet's "
        "JSON or XML file."
    )


def _cell_side(drawn: NDArray[np.bool_]) -> int:
    """The least height of equal bands whose edges cut through no figure, and of which only the last are
    empty.
    """
    side = len(drawn)
    crossing = (drawn[1:] & drawn[:-1]).sum(axis=1)
    amount = drawn.sum(axis=1)
    for cell in range(_SMALLEST_CELL, side // 2 + 1):
        if side % cell == 0:
            fullest = amount.reshape(-1, cell).max(axis=1)
            used = np.trim_zeros(fullest, "b")
            clean = (
                crossing[cell - 1 :: cell] <= _MOST_CROSSING * np.maximum(fullest[1:], fullest[:-1])
            ).all()
            if len(used) > 1 and used.all() and clean:
                return cell
    return side
