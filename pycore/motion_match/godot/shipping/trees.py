"""Sets of files by relative name, and writing them out as a folder or a zip."""

import io
import shutil
import zipfile
from collections.abc import Container, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

from motion_match.base.files import draft_beside

Tree = dict[str, Path | bytes]

_PROGRAMS = ("python", "launcher.bin")


def read_tree(folder: Path, left_out: tuple[str, ...] = ()) -> Tree:
    """`left_out` holds patterns for names within the folder; one that matches a folder drops all of it."""
    tree: Tree = {}
    pending = [folder] if folder.is_dir() else []
    while pending:
        for path in pending.pop().iterdir():
            name = path.relative_to(folder).as_posix()
            if path.name == "__pycache__" or any(fnmatchcase(name, pattern) for pattern in left_out):
                continue
            if path.is_dir():
                pending.append(path)
            elif path.is_file():
                tree[name] = path
    return tree


def under(folder: str, tree: Mapping[str, Path | bytes]) -> Tree:
    return {f"{folder}/{name}": file for name, file in tree.items()}


def part(tree: Tree, folder: str) -> Tree:
    """The reverse of `under`."""
    return {name[len(folder) + 1 :]: file for name, file in tree.items() if name.startswith(f"{folder}/")}


def contents(file: Path | bytes) -> bytes:
    return file.read_bytes() if isinstance(file, Path) else file


def write_folder(tree: Tree, folder: Path) -> None:
    """Replaces the folder. It is never seen half written."""
    with draft_beside(folder) as draft:
        for name, file in tree.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(contents(file))
            if name.rpartition("/")[2] in _PROGRAMS:
                (draft / name).chmod(0o755)
        shutil.rmtree(folder, ignore_errors=True)


def write_zip(tree: Tree, file: IO[bytes], stored: Container[str] = ()) -> None:
    """The same files give the same bytes. Those named in `stored` are not compressed."""
    with zipfile.ZipFile(file, "w") as archive:
        for name in sorted(tree):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode is read.
            entry.external_attr = (0o100755 if name.rpartition("/")[2] in _PROGRAMS else 0o100644) << 16
            archive.writestr(
                entry, contents(tree[name]), zipfile.ZIP_STORED if name in stored else zipfile.ZIP_DEFLATED
            )


def zipped(tree: Tree, stored: Container[str] = ()) -> bytes:
    write_zip(tree, file := io.BytesIO(), stored)
    return file.getvalue()


def read_zip(file: Path | bytes) -> Tree:
    with zipfile.ZipFile(io.BytesIO(contents(file))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
