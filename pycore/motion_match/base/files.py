"""Reading and writing users' files, with errors that say which file and why."""

import contextlib
import os
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from motion_match.base.errors import MotionMatchError, suggestion

StrPath = str | os.PathLike[str]
_DRAFTS = ".writing-"
_ABANDONED_SECONDS = 3600


def as_path(path: StrPath) -> Path:
    try:
        return Path(os.fsdecode(path))
    except TypeError:
        raise MotionMatchError(f"{path!r} is not a path. Name a file with a string or a Path.") from None


def check_size(path: StrPath, size: int, limit: int) -> None:
    if size > limit:
        raise MotionMatchError(
            f"{path}: the file holds {size:,} bytes, and the limit is {limit:,}. Split or trim it."
        )


def read_bytes(path: StrPath, limit: int) -> bytes:
    """The whole file. One of more than `limit` bytes is refused before it is read."""
    path = as_path(path)
    try:
        if path.exists() and not path.is_file():
            raise MotionMatchError(f"{path}: this is a folder or a device. Name a file.")
        check_size(path, path.stat().st_size, limit)
        return path.read_bytes()
    except FileNotFoundError:
        siblings = [other.name for other in path.parent.glob(f"*{path.suffix}")]
        hint = suggestion(path.name, siblings) if siblings else "Check the path."
        raise MotionMatchError(f"{path}: no such file. {hint}") from None
    except (OSError, ValueError) as error:
        raise MotionMatchError(f"{path}: cannot read it: {getattr(error, 'strerror', error)}.") from None


def check_writable(path: Path) -> None:
    """Replacing a file needs only its folder's permission, so the file's own is looked at here."""
    if os.path.isfile(path) and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):  # noqa: PTH113
        raise MotionMatchError(f"{path}: the file is read-only. Make it writable, or choose another name.")


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of a process that was killed. A recent one may still be in use."""
    for draft in folder.glob(f"{_DRAFTS}*/draft"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
                draft.parent.rmdir()


@contextlib.contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """A path to make a file or a folder at. If all goes well, it then becomes `target`."""
    import shutil  # Here, since a game that never writes should not wait for it.

    # On Windows, what is made in one of tempfile's folders stays closed to other users after it is moved out.
    folder = target.parent / f"{_DRAFTS}{os.urandom(6).hex()}"
    try:
        check_writable(target)
        folder.mkdir(parents=True)
        _remove_abandoned_drafts(target.parent)
        yield folder / "draft"
        if target.is_file():
            with contextlib.suppress(OSError):  # Not every file system has permissions.
                shutil.copymode(target, folder / "draft")
        (folder / "draft").replace(target)
    except OSError as error:
        raise MotionMatchError(
            f"{target}: cannot write it: {error.strerror}. Check the folder and the free space."
        ) from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_atomically(path: StrPath, chunks: Iterable[bytes | memoryview]) -> None:
    """Writes the file whole, or leaves what was there as it was. Missing folders are made."""
    with draft_beside(as_path(path)) as draft, draft.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def stamp(path: StrPath) -> str:
    """Changes whenever the file or folder does. Empty if there is none."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}"


def folders_near(path: Path) -> list[Path]:
    """Where to look for a file that goes with this one, the likeliest first."""
    near = [path.parent, Path(), path.absolute().parent.parent]
    return near + [below for folder in near[:2] for below in sorted(islice(folder.glob("[!.]*/"), 500))]
