"""The running Python, as the loader needs to know it."""

import os
import sys
from pathlib import Path

from find_libpython import find_libpython

from motion_match.base.errors import MotionMatchError

VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
PORTABLE_SETTINGS = "python.cfg"


def read_settings(path: Path) -> dict[str, str]:
    """The `key=value` lines of a local.cfg or a python.cfg. There are none if the file is missing."""
    lines = os.fsdecode(path.read_bytes()).splitlines() if path.is_file() else []
    return dict(line.split("=", 1) for line in lines if "=" in line)


def portable_folder() -> Path | None:
    """This Python's folder, if it is that of a self-contained add-on."""
    folder = Path(sys.executable).parent
    return folder if (folder / PORTABLE_SETTINGS).is_file() else None


def shared_library() -> Path:
    if folder := portable_folder():
        return folder / read_settings(folder / PORTABLE_SETTINGS)["libpython"]
    library = find_libpython()
    if not library or library.endswith(".a"):
        raise MotionMatchError(
            f"{sys.executable}: this Python has no shared library, which Godot needs. Install it (on Debian "
            f"or Ubuntu, the package libpython{VERSION}), or use a Python built with --enable-shared."
        )
    return Path(library)
