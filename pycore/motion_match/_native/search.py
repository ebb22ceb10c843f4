"""Builds and searches indexes. Arguments are C-contiguous buffers of the stated type."""

import copy
from array import array
from collections.abc import Hashable, Sequence
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.memory import NO_MEMORY, allocate, lasting_pointer
from motion_match.base.errors import MotionMatchError

MAX_DIMENSIONS: int = lib.MM_MAX_DIMENSIONS
MAX_GROUPS: int = lib.MM_MAX_GROUPS
MAX_ROWS: int = lib.MM_MAX_ROWS
LARGEST_FLOAT = float.fromhex("0x1.fffffep127")

_KERNELS = {
    "portable": lib.MM_KERNEL_PORTABLE,
    "avx2": lib.MM_KERNEL_AVX2,
    "avx512": lib.MM_KERNEL_AVX512,
    "neon": lib.MM_KERNEL_NEON,
    "wasm": lib.MM_KERNEL_WASM,
}


def available_kernels() -> list[str]:
    """The kernels that this processor runs, the fastest last."""
    return [name for name, kernel in _KERNELS.items() if lib.mm_kernel_is_available(kernel)]


def first_outside(values: memoryview, low: float, high: float) -> int | None:
    """The position of the first float32 that is NaN or outside these limits."""
    count = values.nbytes // 4
    position: int = lib.mm_first_outside(_floats(values), count, low, high)
    return position if position < count else None


def narrow_doubles(doubles: memoryview) -> "array[float]":
    floats = array("f", [0]) * (doubles.nbytes // 8)
    lib.mm_narrow_doubles(ffi.from_buffer("float[]", floats), ffi.from_buffer(doubles), len(floats))
    return floats


class Index:
    """A tree over float32 features, which it keeps alive. `row_groups` is uint16.

    `families` has an entry for each group: any false value, or one that groups which are often searched with
    no others share. Excluding rows is quickest from one of `clip_starts` to another. `order` is that of an
    earlier index of the same table, which spares this one most of its work.
    """

    def __init__(
        self,
        features: memoryview,
        dimensions: int,
        weights: memoryview,
        row_groups: memoryview | None = None,
        families: Sequence[Hashable] = (None,),
        clip_starts: Sequence[int] = (),
        order: memoryview | None = None,
    ) -> None:
        rows = _count_rows(features, dimensions)
        _check_fit(features, dimensions, weights)
        if row_groups is not None and row_groups.nbytes != 2 * rows:
            raise MotionMatchError("the search index needs one group for each row")
        numbers = {
            key: 1 + at % lib.MM_MAX_FAMILIES for at, key in enumerate(dict.fromkeys(filter(None, families)))
        }
        hints = (
            ffi.new("uint8_t[]", [numbers.get(key, 0) for key in families]),
            ffi.new("int32_t[]", list(clip_starts)),
        )
        self._kept = features, row_groups, hints
        of_rows = ffi.NULL if row_groups is None else lasting_pointer("uint16_t", row_groups)
        self._table = ffi.new(
            "mm_search_table *",
            [
                lasting_pointer("float", features),
                rows,
                dimensions,
                len(families),
                of_rows,
                *hints,
                len(clip_starts),
            ],
        )
        self.order = self._cluster(weights) if order is None else order
        """int32: the same for the same inputs."""
        self._build(weights)

    def _cluster(self, weights: memoryview) -> memoryview:
        order = allocate(4 * lib.mm_index_order_length(self._table))
        if not lib.mm_index_order(lasting_pointer("int32_t", order), self._table, _floats(weights)):
            raise MotionMatchError(NO_MEMORY)
        return order

    def _build(self, weights: memoryview) -> None:
        self._data, self.pointer = allocate(lib.mm_index_size(self._table)), ffi.new("mm_index *")
        data, order = lasting_pointer("void", self._data), lasting_pointer("int32_t", self.order)
        result = lib.MM_BUILD_BAD_ORDER
        if self.order.nbytes == 4 * lib.mm_index_order_length(self._table):
            result = lib.mm_index_build(self.pointer, data, self._table, _floats(weights), order)
        if result == lib.MM_BUILD_NO_MEMORY:
            raise MotionMatchError(NO_MEMORY)
        if result != lib.MM_BUILT:
            raise MotionMatchError("the search index is damaged, or does not fit the features")

    @property
    def kernel(self) -> str:
        return next(name for name, kernel in _KERNELS.items() if kernel == self.pointer.kernel)

    @kernel.setter
    def kernel(self, name: str) -> None:
        if name not in (available := available_kernels()):
            raise MotionMatchError(f'this processor has no "{name}" kernel. Choose from {available}.')
        self.pointer.kernel = _KERNELS[name]

    def refitted(self, weights: memoryview) -> "Index":
        """Another index of the same rows and groups, at full speed with these float32 weights."""
        _check_fit(self._kept[0], self._table.dimensions, weights)
        other = copy.copy(self)
        other._build(weights)
        return other

    def search(
        self,
        queries: memoryview,
        bounds: memoryview,
        weights: memoryview | None = None,
        group_costs: memoryview | None = None,
        excluded: Sequence[tuple[int, int]] = (),
    ) -> "tuple[array[int], array[float]]":
        """The row and the cost for each query, as mm_index_search gives them. All buffers are float32."""
        count, dimensions = bounds.nbytes // 4, self._table.dimensions
        _check_length("queries", queries, count * dimensions)
        options = ffi.NULL
        if weights is not None or group_costs is not None or excluded:
            _check_length("weights", weights, dimensions)
            _check_length("group costs", group_costs, self._table.groups)
            arrays = _floats(weights), _floats(group_costs), ffi.new("mm_row_range[]", excluded)
            options = ffi.new("mm_search_options *", [*arrays, len(excluded)])
        rows, costs = array("i", [0]) * count, array("f", [0]) * count
        lib.mm_index_search_many(
            self.pointer,
            _floats(queries),
            _floats(bounds),
            count,
            options,
            ffi.from_buffer("int32_t[]", rows),
            ffi.from_buffer("float[]", costs),
        )
        return rows, costs


def _floats(values: memoryview | None) -> Any:
    return ffi.NULL if values is None else ffi.from_buffer("float[]", values)


def _check_length(name: str, values: memoryview | None, length: int) -> None:
    if values is not None and values.nbytes != 4 * length:
        raise MotionMatchError(f"the search needs {length} float32 {name}, and got {values.nbytes} bytes")


def _count_rows(features: memoryview, dimensions: int) -> int:
    if not 1 <= dimensions <= MAX_DIMENSIONS:
        raise MotionMatchError(f"a search index takes 1 to {MAX_DIMENSIONS} dimensions, not {dimensions}.")
    if (rows := features.nbytes // (4 * dimensions)) > MAX_ROWS:
        raise MotionMatchError(f"a search index holds at most {MAX_ROWS:,} rows, not {rows:,}.")
    return rows


def _check_fit(features: memoryview, dimensions: int, weights: memoryview) -> None:
    if weights.nbytes != 4 * dimensions or first_outside(weights, 0, LARGEST_FLOAT) is not None:
        raise MotionMatchError(f"the search index needs {dimensions} finite weights, none negative")
    if (position := first_outside(features, -LARGEST_FLOAT, LARGEST_FLOAT)) is not None:
        raise MotionMatchError(
            f"feature {position % dimensions} of row {position // dimensions} is not finite"
        )
