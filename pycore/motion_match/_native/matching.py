"""What the character and the stand-alone matcher both give to C: a filter, and user channels."""

from collections.abc import Sequence
from typing import Any

from motion_match._native._core import ffi, lib

MAX_EXCLUDED: int = lib.MM_MAX_EXCLUDED


def floats(values: Sequence[float] | None) -> Any:
    return ffi.NULL if values is None else ffi.new("float[]", list(values))


def write_filter(
    target: Any, masks: tuple[int, int, int], rows: Sequence[tuple[int, int]], weights: Sequence[float] | None
) -> object:
    """Fills an `mm_filter` with required, excluded and favoured tags. Keep the result while C may read it."""
    owned = ffi.new("mm_row_range[]", list(rows)), floats(weights)
    target.required, target.excluded, target.favoured = masks
    target.excluded_rows, target.weights = owned
    target.excluded_row_count = len(rows)
    return owned
