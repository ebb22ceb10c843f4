"""The one rule for a file that a user names as an output: only our own earlier output is replaced."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, as_path, check_writable, write_atomically


@dataclass(frozen=True)
class Output:
    """A kind of file that we write."""

    noun: str
    is_ours: Callable[[Path], bool]
    """Whether a file that is not empty is an earlier output of this kind."""
    remedy: str = "Choose another name, or delete it."

    def check(self, path: StrPath, sources: Iterable[Path] = (), *, force: bool = False) -> Path:
        """Raises unless `path` may be written. Returns where the bytes go, which for a link is its target."""
        path = as_path(path)
        if not os.path.lexists(path):
            return path
        if not os.path.isfile(path):  # noqa: PTH113 - Path raises for a loop of links
            raise MotionMatchError(f"{path}: this is a folder, a device or a broken link. Name a file.")
        if any(os.path.exists(source) and path.samefile(source) for source in sources):  # noqa: PTH110
            raise MotionMatchError(f"{path}: this is one of the files being read. Choose another name.")
        check_writable(path)
        try:
            replaceable = force or not path.stat().st_size or self.is_ours(path)
        except OSError:
            replaceable = False
        if not replaceable:
            raise MotionMatchError(f"{path}: the file exists and is not {self.noun}. {self.remedy}")
        return path.resolve() if path.is_symlink() else path

    def write(self, path: StrPath, data: bytes | memoryview) -> None:
        write_atomically(self.check(path), [data])


def _stored(suffix: str, magic: bytes) -> Callable[[Path], bool]:
    """A damaged file with our ending counts, since writing it again is the cure."""

    def test(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(magic)) == magic or path.resolve().suffix.lower() == suffix

    return test


DATABASE = Output("a database", _stored(".mmdb", b"\x89MMDB"), "End the name in .mmdb.")
RECORDING = Output("a recording", _stored(".mmrec", b"\x89MMREC"), "End the name in .mmrec.")
DRAFT = Output("safe to replace", lambda _: False, "Choose another name, or replace it with --force.")
"""A profile, a graph or a model. People go on to edit these, so even one of ours is theirs."""
