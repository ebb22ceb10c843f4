"""A node of the soak's project, which measures the memory that Godot's monitors do not see."""

import ctypes
import gc
import sys
from pathlib import Path

from addons.motion_match.bridge import Node, exposed


class _Heap(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = (
        *((name, ctypes.c_size_t) for name in ("arena", "ordblks", "smblks", "hblks", "mapped")),
        *((name, ctypes.c_size_t) for name in ("usmblks", "fsmblks", "used", "fordblks", "keepcost")),
    )


_heap = ctypes.CDLL(None).mallinfo2
_heap.restype = _Heap


@exposed
class Meter(Node):
    def read(self) -> dict[str, int]:
        status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
        gc.collect()
        heap = _heap()
        return {
            "resident KB": int(status["VmRSS"].split()[0]),
            "heap KB": (heap.used + heap.mapped) // 1024,
            "Python blocks": sys.getallocatedblocks(),
            "threads": int(status["Threads"]),
        }
