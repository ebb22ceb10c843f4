"""SciPy gives the right answers."""

import numpy as np
import pytest
from scipy import interpolate, linalg, ndimage

from motion_match.baker import numerics, spans

ENDS = {"symmetric": "reflect", "wrap": "wrap"}
LENGTHS = [1, 2, 3, 4, 5, 6, 7, 30, 257]


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize("length", LENGTHS)
def test_filters_even_of_a_signal_shorter_than_they_are(length, ends):
    values = np.random.default_rng(length).normal(size=(length, 2, 3))
    for frames in 1e-3, 0.4, 1.5, 9:
        expected = ndimage.gaussian_filter1d(values, frames, axis=0, mode=ENDS[ends])
        assert spans.blur(values, frames, ends) == pytest.approx(expected, abs=1e-12)
        expected = ndimage.maximum_filter1d(values, 2 * round(frames) + 1, axis=0, mode=ENDS[ends])
        assert (spans.windows(values, round(frames), ends).max(axis=-1) == expected).all()


def test_a_rising_curve_between_its_inner_points():
    random = np.random.default_rng(0)
    for _ in range(20):
        xs, ys = random.uniform(0.01, 1, (2, 8)).cumsum(axis=1)
        ys[4] = ys[3]
        at = np.linspace(xs[1], xs[-2], 50)
        assert numerics.rising_curve(xs, ys, at) == pytest.approx(interpolate.PchipInterpolator(xs, ys)(at))


@pytest.mark.parametrize("length", LENGTHS[2:])
def test_bands_as_stiff_as_those_of_a_path(length):
    random = np.random.default_rng(length)
    bends, steps = (np.diff(np.eye(length), order, axis=0) for order in (2, 1))
    steps *= random.random((length - 1, 1)) < 0.3
    matrix = bends.T @ bends + 1e3 * steps.T @ steps + 5e-6 * np.eye(length)
    bands = np.array([np.pad(np.diag(matrix, offset), (0, offset)) for offset in range(3)])
    right = 5e-6 * random.normal(size=(length, 3))
    expected = linalg.solveh_banded(bands, right, lower=True)
    assert numerics.solve_bands(bands, right) == pytest.approx(expected, abs=1e-6)
