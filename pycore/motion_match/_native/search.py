"""Builds, opens and searches indexes. Arguments are C-contiguous buffers of the stated type."""

import contextlib
import sys
from array import array
from collections.abc import Sequence
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match.base.errors import MotionMatchError

MAX_DIMENSIONS: int = lib.MM_MAX_DIMENSIONS
MAX_GROUPS: int = lib.MM_MAX_GROUPS
MAX_ROWS: int = lib.MM_MAX_ROWS
LARGEST_FLOAT = float.fromhex("0x1.fffffep127")

_KERNELS = {
    "portable": lib.MM_KERNEL_PORTABLE,
    "avx2": lib.MM_KERNEL_AVX2,
    "neon": lib.MM_KERNEL_NEON,
    "wasm": lib.MM_KERNEL_WASM,
}
_HUGE_PAGE = 2 << 20
_NO_MEMORY = "there is not enough memory. Close other programs, or use fewer poses or characters."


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


def build_index(
    features: memoryview, dimensions: int, weights: memoryview, row_groups: memoryview | None = None
) -> bytes:
    """The bytes to store: the same for the same inputs. Features and weights are float32, groups uint16."""
    rows = _count_rows(features, dimensions)
    _check_fit(features, dimensions, weights)
    if row_groups is not None and row_groups.nbytes != 2 * rows:
        raise MotionMatchError("the search index needs one group for each row")
    groups = ffi.NULL if row_groups is None else ffi.from_buffer("uint16_t[]", row_groups)
    if not (size := lib.mm_index_size(rows, dimensions, groups)):
        raise MotionMatchError(f"a search index holds at most {MAX_GROUPS:,} groups. Use fewer sets of tags.")
    data = allocate(size)
    if not lib.mm_index_build(
        ffi.from_buffer(data), _floats(features), rows, dimensions, _floats(weights), groups
    ):
        raise MotionMatchError(_NO_MEMORY)
    return data.tobytes()


class Index:
    """Stored bytes, checked and ready to search. It keeps the features alive, and a copy of the bytes."""

    def __init__(self, data: memoryview, features: memoryview, dimensions: int, groups: int = 1) -> None:
        rows = _count_rows(features, dimensions)
        self._features = features
        self._data = allocate(data.nbytes)
        ffi.memmove(self._data, data, data.nbytes)
        stored, rows_at = lasting_pointer("void", self._data), lasting_pointer("float", features)
        self.pointer = ffi.new("mm_index *")
        if not lib.mm_index_open(self.pointer, stored, data.nbytes, rows_at, rows, dimensions, groups):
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
        _check_fit(self._features, self.pointer.dimensions, weights)
        data = allocate(self._data.nbytes)
        if not lib.mm_index_refit(ffi.from_buffer(data), self.pointer, _floats(weights)):
            raise MotionMatchError(_NO_MEMORY)
        return Index(data, self._features, self.pointer.dimensions, self.pointer.groups)

    def search(
        self,
        queries: memoryview,
        bounds: memoryview,
        weights: memoryview | None = None,
        group_costs: memoryview | None = None,
        excluded: Sequence[tuple[int, int]] = (),
    ) -> "tuple[array[int], array[float]]":
        """The row and the cost for each query, as mm_index_search gives them. All buffers are float32."""
        count, dimensions = bounds.nbytes // 4, self.pointer.dimensions
        _check_length("queries", queries, count * dimensions)
        options = ffi.NULL
        if weights is not None or group_costs is not None or excluded:
            _check_length("weights", weights, dimensions)
            _check_length("group costs", group_costs, self.pointer.groups)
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


def lasting_pointer(ctype: str, memory: memoryview) -> Any:
    """A pointer to keep, beside `memory` itself.

    What `ffi.from_buffer` returns must not be kept: before 3.13, Python crashes when it collects a reference
    cycle that holds both it and its memoryview.
    """
    return ffi.cast(f"{ctype} *", ffi.from_buffer(memory))


def allocate(size: int) -> memoryview:
    """Memory that starts on a cache line. Huge pages spare a search most of its address translations."""
    if sys.platform == "linux" and size >= _HUGE_PAGE // 2:
        import mmap  # A browser has none.

        alignment = _HUGE_PAGE
        try:
            pages = mmap.mmap(-1, size + 2 * alignment, flags=mmap.MAP_PRIVATE)
        except OSError:
            raise MotionMatchError(_NO_MEMORY) from None
        with contextlib.suppress(OSError, AttributeError):
            pages.madvise(mmap.MADV_HUGEPAGE)
        memory = memoryview(pages)
    else:
        alignment = 64
        memory = memoryview(bytearray(size + alignment))
    start = -int(ffi.cast("uintptr_t", ffi.from_buffer(memory))) % alignment
    return memory[start : start + size]
