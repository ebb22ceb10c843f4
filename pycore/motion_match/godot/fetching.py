"""Gets a Godot into the user's cache when the machine has none."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically
from motion_match.godot import official
from motion_match.godot.finding import GodotNotFoundError, fault_of, fetched_marker, find_godot

Sources = Mapping[str, Callable[[Path], Path]]
"""By name, what unpacks a Godot into a folder and gives its executable."""


def get_godot(tell: Callable[[str], object], preferred: Sources | None = None) -> Path:
    """The Godot that `find_godot` finds, or else a fetched one. `tell` hears what is being done."""
    with contextlib.suppress(GodotNotFoundError):
        return find_godot()
    marker = fetched_marker()
    with alone_in(marker.parent):
        with contextlib.suppress(GodotNotFoundError):
            return find_godot()  # fetched by another process while this one waited
        executable = _fetch(
            marker.parent, {**(preferred or {}), "the official release": official.unpack}, tell
        )
        write_atomically(marker, [executable.relative_to(marker.parent).as_posix().encode()])
    return executable


def _fetch(home: Path, sources: Sources, tell: Callable[[str], object]) -> Path:
    failures, folder = [], home / "unpacked"
    for name, unpack in sources.items():
        tell(f"Fetching Godot from {name} into {folder}. This is done once.")
        shutil.rmtree(folder, ignore_errors=True)
        try:
            executable = unpack(folder)
            if not (fault := fault_of(executable)):
                return executable
            failures.append(f"From {name}: what was fetched {fault}.")
        except (MotionMatchError, OSError) as error:
            failures.append(f"From {name}: {error}")
        shutil.rmtree(folder, ignore_errors=True)
    advice = "Or install Godot 4.6 or later yourself, and set GODOT to its executable."
    raise MotionMatchError("\n".join(["Godot could not be fetched.", *failures, advice]))


@contextlib.contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder / "lock", os.O_CREAT | os.O_RDWR)
    except OSError as error:
        raise MotionMatchError(
            f"{folder}: cannot write there: {error.strerror}. Set MOTION_MATCH_CACHE to another folder."
        ) from None
    try:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
    finally:
        os.close(lock)
