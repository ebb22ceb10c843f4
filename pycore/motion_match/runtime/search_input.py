"""Reads whatever holds numbers (arrays, buffers, nested lists) as float32, without numpy."""

import struct
import sys
from array import array
from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any

from motion_match._native import search
from motion_match.base.errors import MotionMatchError

_NATIVE_ORDER = "@=" + ("<" if sys.byteorder == "little" else ">")
_STRUCT_CODES = frozenset("?bBhHiIlLqQefd")
_MOST_AXES = 4


@dataclass(slots=True)
class Numbers:
    name: str
    """What errors call it."""
    shape: tuple[int, ...]
    values: memoryview
    """Flat float32, in row order."""

    def describe(self) -> str:
        if len(self.shape) > 1:
            return "an array of " + " x ".join(f"{length:,}" for length in self.shape)
        return f"a list of {self.shape[0]:,}" if self.shape else "a single number"

    def require(self, low: float, high: float, advice: str) -> None:
        if (position := search.first_outside(self.values, low, high)) is None:
            return
        value, place = self.values[position], ""
        for length in reversed(self.shape):
            position, along = divmod(position, length)
            place = f"[{along}]{place}"
        raise MotionMatchError(f"{self.name}{place} is {'NaN' if value != value else f'{value:g}'}. {advice}")

    def require_finite(self) -> None:
        self.require(-search.LARGEST_FLOAT, search.LARGEST_FLOAT, "Every value must be finite in float32.")


def read_numbers(source: Any, name: str, *, copy: bool = False) -> Numbers:
    """Contiguous float32 is used where it lies, unless `copy` is set."""
    try:
        shape, values = _read_buffer(source, copy) or _read_nested(source)
    except (TypeError, ValueError, OverflowError) as error:
        raise MotionMatchError(f"{name}: expected an array or lists of numbers: {error}.") from None
    return Numbers(name, shape, memoryview(values))


def _read_buffer(source: Any, copy: bool) -> tuple[tuple[int, ...], Any] | None:
    if isinstance(source, float):
        return (), array("f", [source])
    if isinstance(source, (bytes, bytearray)):
        raise TypeError('bytes have no type or shape; use memoryview(data).cast("f", shape)')
    try:
        view = memoryview(source)
    except (TypeError, ValueError):
        return None
    shape, code = view.shape or (), view.format.lstrip(_NATIVE_ORDER)
    if code.startswith("Z"):
        raise TypeError("these are complex")
    if code.lstrip("<>!") not in _STRUCT_CODES:
        return None
    if not view.nbytes:
        return shape, array("f")
    if view.format == "f" and view.c_contiguous and not copy:
        return shape, view.cast("B").cast("f")
    data = memoryview(view.tobytes())
    if code == "f":
        return shape, data.cast("f")
    if code == "d":
        return shape, search.narrow_doubles(data)
    layout = f"{view.format[:-1]}{view.nbytes // view.itemsize}{view.format[-1]}"
    try:
        return shape, array("f", struct.unpack(layout, data))
    except struct.error:
        return None


def _read_nested(source: Any) -> tuple[tuple[int, ...], Any]:
    if hasattr(source, "__array__"):  # a tensor or a data frame, whose own iteration may not go by rows
        source = source.__array__().tolist()
    shape: list[int] = []
    items = [source]
    while items and _is_sequence(items[0]):
        length = len(items[0])
        if len(shape) == _MOST_AXES:
            raise ValueError("they are nested too deeply")
        for number, item in enumerate(items):
            if not _is_sequence(item) or len(item) != length:
                raise ValueError(f"row 0 holds {length:,}, and row {number:,} does not")
        shape.append(length)
        items = list(chain.from_iterable(items))
    return tuple(shape), array("f", items)


def _is_sequence(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return True
    is_unordered_or_text = isinstance(item, str | bytes | Mapping | Set)
    return hasattr(item, "__len__") and not is_unordered_or_text and getattr(item, "ndim", 1) > 0
