"""Builds and opens search indexes. Arguments are C-contiguous buffers of the stated type."""

from motion_match._native._core import ffi
from motion_match.errors import MotionMatchError


def build_index(
    features: memoryview, dimensions: int, weights: memoryview, row_groups: memoryview | None = None
) -> bytes:
    """The bytes to store: the same for the same inputs. Features and weights are float32, groups uint16."""
    rows = features.nbytes // (4 * dimensions)
    return weights.tobytes() + (bytes(2 * rows) if row_groups is None else row_groups.tobytes())


class Index:
    """Stored bytes, checked and ready to search. It keeps its buffers alive."""

    def __init__(self, data: memoryview, features: memoryview, dimensions: int, groups: int = 1) -> None:
        rows = features.nbytes // (4 * dimensions)
        if data.nbytes != 4 * dimensions + 2 * rows:
            raise MotionMatchError("the search index does not fit the features")
        self._buffers = ffi.from_buffer("float[]", features), ffi.from_buffer(data)
        self.pointer = ffi.new("mm_index *", [*self._buffers, rows, dimensions, groups])
