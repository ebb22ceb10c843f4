"""Finds a Godot that is already on the machine."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from motion_match.base.bundled import cache_folder
from motion_match.base.errors import MotionMatchError

OLDEST_VERSION = (4, 6)
_NEEDED = "Godot {}.{} or later".format(*OLDEST_VERSION)


class GodotNotFoundError(MotionMatchError):
    """No usable Godot was found, and the user named none. Fetching one would help."""


def find_godot() -> Path:
    """The editor that GODOT names, else one on PATH, else one fetched earlier. Downloads nothing."""
    if named := os.environ.get("GODOT"):
        return _named_godot(named)
    passed_over = ""
    for path in _candidates():
        if not (fault := fault_of(path)):
            return path
        passed_over += f" {path} {fault}."
    raise GodotNotFoundError(
        f"{_NEEDED} was not found.{passed_over} Set GODOT to its executable, put it on PATH as `godot`, "
        "or run `motion-match godot --fetch`."
    )


def fault_of(executable: Path) -> str | None:
    """Why this program will not serve, as the end of a sentence, or None if it will."""
    try:
        answer = subprocess.run(
            [executable, "--headless", "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
        )
    except OSError as error:
        return f"does not start ({error.strerror})"
    except subprocess.TimeoutExpired:
        return "does not answer to --version"
    found = re.search(rb"^(\d+)\.(\d+)\..*", answer.stdout, re.MULTILINE)
    if not found:
        return "does not give a Godot version"
    if b".double." in found[0]:
        return "was built with precision=double, and only single precision is supported"
    major, minor = map(int, found.groups())
    return f"is Godot {major}.{minor}" if (major, minor) < OLDEST_VERSION else None


def fetched_marker() -> Path:
    """Holds the path of the fetched executable. It is written last, so a broken fetch is never used."""
    return cache_folder() / "godot" / "executable.txt"


def _named_godot(named: str) -> Path:
    path = Path(named).expanduser()
    if path.suffix == ".app":
        path /= "Contents/MacOS/Godot"
    found = shutil.which(str(path)) or shutil.which(named)  # Python 3.11 on Windows takes no Path.
    fault = fault_of(Path(found).absolute()) if found else "is not an executable file"
    if fault or not found:
        raise MotionMatchError(f"GODOT: {named} {fault}. Set GODOT to the executable of {_NEEDED}.")
    return Path(found).absolute()


def _candidates() -> Iterator[Path]:
    for name in ("godot", "godot4", "/Applications/Godot.app/Contents/MacOS/Godot"):
        if found := shutil.which(name):
            yield Path(found).absolute()
    if (marker := fetched_marker()).is_file():
        yield marker.parent / marker.read_text(encoding="utf-8")
