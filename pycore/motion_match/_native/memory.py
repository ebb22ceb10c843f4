"""Memory that C keeps pointers into."""

import contextlib
import sys
from typing import Any

from motion_match._native._core import ffi
from motion_match.base.errors import MotionMatchError

NO_MEMORY = "there is not enough memory. Close other programs, or use fewer poses or characters."
_HUGE_PAGE = 2 << 20


def lasting_pointer(ctype: str, memory: memoryview) -> Any:
    """A pointer to keep, beside `memory` itself.

    What `ffi.from_buffer` returns must not be kept: before 3.13, Python crashes when it collects a reference
    cycle that holds both it and its memoryview.
    """
    return ffi.cast(f"{ctype} *", ffi.from_buffer(memory))


def allocate(size: int) -> memoryview:
    """Memory that starts on a cache line. Huge pages spare a search most of its address translations."""
    if sys.platform == "linux" and size >= 2 * _HUGE_PAGE:  # Less would waste too much of its last page.
        import mmap  # A browser has none.

        alignment = _HUGE_PAGE
        try:
            pages = mmap.mmap(-1, size + 2 * alignment, flags=mmap.MAP_PRIVATE)
        except OSError:
            raise MotionMatchError(NO_MEMORY) from None
        with contextlib.suppress(OSError, AttributeError):
            pages.madvise(mmap.MADV_HUGEPAGE)
        memory = memoryview(pages)
    else:
        alignment = 64
        memory = memoryview(bytearray(size + alignment))
    start = -int(ffi.cast("uintptr_t", ffi.from_buffer(memory))) % alignment
    return memory[start : start + size]
