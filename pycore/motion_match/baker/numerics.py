"""A spline and a banded solver. SciPy has them, and would double the self-contained add-on."""

import numpy as np

from motion_match.assets.quaternions import Floats


def rising_curve(xs: Floats, ys: Floats, at: Floats) -> Floats:
    """A smooth curve that never falls, through rising points. Its slopes are Fritsch and Butland's."""
    widths = np.diff(xs)
    chords = np.diff(ys) / widths
    before, after = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    with np.errstate(divide="ignore"):
        slopes = np.r_[chords[0], (before + after) / (before / chords[:-1] + after / chords[1:]), chords[-1]]
    span = np.clip(np.searchsorted(xs, at, "right") - 1, 0, len(widths) - 1)
    share, chord = (at - xs[span]) / widths[span], chords[span]
    bend = (1 - share) * ((1 - share) * (slopes[span] - chord) - share * (slopes[span + 1] - chord))
    return np.asarray(ys[span] + (at - xs[span]) * (chord + bend))


def solve_bands(bands: Floats, right: Floats) -> Floats:
    """For a symmetric, positive definite matrix, of which `bands` are the diagonal and the two below it.

    The unused ends of those two are zero. `right` is [rows, n].
    """
    rows = len(right)
    main, first, second = np.pad(bands, [(0, 0), (0, rows % 2)]).reshape(3, -1, 2)
    main[-1, 1] += rows % 2
    # Taken two rows at a time, the matrix has only three diagonals.
    own = np.stack([main[:, 0], first[:, 0], first[:, 0], main[:, 1]], axis=1)
    below = np.stack([second[:, 0], first[:, 1], np.zeros(len(main)), second[:, 1]], axis=1)
    pairs = np.pad(right, [(0, rows % 2), (0, 0)]).reshape(len(main), 2, -1)
    return _solve_blocks(own.reshape(-1, 2, 2), below.reshape(-1, 2, 2), pairs).reshape(main.size, -1)[:rows]


def _solve_blocks(own: Floats, below: Floats, right: Floats) -> Floats:
    """Cyclic reduction: with the odd rows eliminated, the even ones are the same problem at half the size."""
    if len(own) == 1:
        return np.asarray(np.linalg.solve(own, right))
    odd, inner = len(own) // 2, (len(own) - 1) // 2
    back, ahead = below[:-1:2], below[1::2]
    by_back, by_ahead, alone = (np.linalg.solve(own[1::2], each) for each in (back, ahead.mT, right[1::2]))
    even_own, even_below, even_right = own[::2].copy(), np.zeros_like(own[::2]), right[::2].copy()
    even_own[:odd] -= back.mT @ by_back
    even_own[1:] -= (ahead @ by_ahead)[:inner]
    even_below[:odd] = -ahead @ by_back
    even_right[:odd] -= back.mT @ alone
    even_right[1:] -= (ahead @ alone)[:inner]
    found = np.empty_like(right)
    found[::2] = _solve_blocks(even_own, even_below, even_right)
    found[1::2] = alone - by_back @ found[:-1:2]
    found[1:-1:2] -= by_ahead[:inner] @ found[2::2]
    return found
