"""A name for this version's Python and GDScript. Godot asks for it as it starts, so this imports little."""

import os
import zlib

from motion_match.base.bundled import PACKAGE, bundled


def scripts_id() -> str:
    """Of the package, and of the add-on that it installs. The same for a checkout and its wheels."""
    checksum = 0
    for root in PACKAGE, bundled("addons/motion_match"):
        for folder, inner, names in os.walk(root):
            inner[:] = sorted(set(inner) - {"__pycache__", "_bundled"})
            for name in sorted(names):
                if name.endswith((".py", ".gd")) and not name.startswith("."):
                    with open(os.path.join(folder, name), "rb", buffering=0) as file:  # noqa: PTH118, PTH123
                        checksum = zlib.crc32(name.encode() + file.read().replace(b"\r", b""), checksum)
    return f"{checksum:08x}"
