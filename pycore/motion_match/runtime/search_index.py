"""Exact nearest-neighbour search over any table of numbers."""

import copy
import math
from array import array
from typing import Any

from motion_match._native import search
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.search_input import read_numbers


class SearchIndex:
    """Finds the row of an n x d table that is nearest to each query, as a scan of every row would.

    The cost of a row is the sum of `weights * (query - row) ** 2`, in float32; of equal rows the first wins.
    Tables may be numpy arrays, other buffers or nested lists. The index keeps its own copy of the features.
    Building and searching release the GIL, and several threads may search one index.
    """

    def __init__(self, features: Any, weights: Any = None) -> None:
        table = read_numbers(features, "features", copy=True)
        if len(table.shape) != 2:
            raise MotionMatchError(f"features: expected n rows of d numbers, and got {table.describe()}.")
        self._rows, self._dimensions = table.shape
        if not 1 <= self._dimensions <= search.MAX_DIMENSIONS:
            raise MotionMatchError(
                f"features: a row must hold 1 to {search.MAX_DIMENSIONS} numbers, "
                f"and these hold {self._dimensions:,}. Give one row for each pose."
            )
        table.require_finite()
        chosen = self._read_weights([1.0] * self._dimensions if weights is None else weights)
        self._index = search.Index(table.values, self._dimensions, chosen)

    def __len__(self) -> int:
        return self._rows

    def __repr__(self) -> str:
        return f"<SearchIndex of {self._rows:,} rows x {self._dimensions}>"

    @property
    def dimensions(self) -> int:
        return self._dimensions

    def search(
        self, queries: Any, bounds: Any = None, *, weights: Any = None
    ) -> "tuple[array[int], array[float]]":
        """The best row and its cost, one of each for every query. A single query gives arrays of one.

        `bounds` is one number, or one for each query. Where no row costs less, the row is -1 and the cost is
        the bound. `weights` replaces the index's own for this call. To keep them, see `refitted`.
        """
        table = read_numbers(queries, "queries")
        if table.shape != (0,) and (len(table.shape) > 2 or table.shape[-1:] != (self._dimensions,)):
            raise MotionMatchError(
                f"queries: expected {self._dimensions} numbers, or rows of {self._dimensions}, "
                f"and got {table.describe()}."
            )
        table.require_finite()
        limits = _read_bounds(bounds, len(table.values) // self._dimensions)
        return self._index.search(
            table.values, limits, None if weights is None else self._read_weights(weights)
        )

    def refitted(self, weights: Any) -> "SearchIndex":
        """An index of the same features with other weights, made in a fraction of the time of a new one."""
        other = copy.copy(self)
        other._index = self._index.refitted(self._read_weights(weights))
        return other

    def _read_weights(self, weights: Any) -> memoryview:
        numbers = read_numbers(weights, "weights")
        if numbers.shape != (self._dimensions,):
            raise MotionMatchError(
                f"weights: expected {self._dimensions} numbers, and got {numbers.describe()}."
            )
        numbers.require(0, search.LARGEST_FLOAT, "A weight must be finite, and 0 or more.")
        return numbers.values


def _read_bounds(bounds: Any, count: int) -> memoryview:
    if bounds is None:
        return memoryview(array("f", [math.inf]) * count)
    numbers = read_numbers(bounds, "bounds")
    if numbers.shape not in ((), (count,)):
        raise MotionMatchError(
            f"bounds: expected one number, or one for each of the {count:,} queries, "
            f"and got {numbers.describe()}."
        )
    numbers.require(-math.inf, math.inf, "For no bound, give infinity.")
    return numbers.values if numbers.shape else memoryview(array("f", numbers.values) * count)
