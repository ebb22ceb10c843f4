"""Finds the files that documents name, and gives each the name that a database knows it by."""

import os
from pathlib import Path

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import as_typed
from motion_match.base.ownership import project_of

_PROJECT = "res://"


class Finder:
    """Looks for a file beside the document that names it, then in and below the assets folder."""

    def __init__(self, folder: Path, assets: Path | None) -> None:
        if assets and not assets.is_dir():
            raise MotionMatchError(f"{assets}: there is no such folder of assets. Check the path.")
        self.folder, self._assets = folder, assets
        self._expected_at: dict[Path, Path] = {}

    def look_for(self, written: str, folder: Path) -> Path | None:
        beside = locate(written, folder)
        if (found := _as_spelt_on_disk(beside)) or not self._assets:
            return found
        found = _as_spelt_on_disk(self._assets / written.removeprefix(_PROJECT))
        found = found or min(
            (path for path in self._assets.rglob("*") if path.name == beside.name), default=None
        )
        if found:
            self._expected_at[found] = beside
        return found

    def find(self, written: str, folder: Path, place: str) -> Path:
        if found := self.look_for(written, folder):
            return found
        beside = locate(written, folder)
        folders = [beside.parent, *([self._assets] if self._assets else [])]
        others = sorted(
            path.name for where in folders for path in _listing(where) if path.suffix == beside.suffix
        )
        hint = f"{suggestion(beside.name, others)} " if others else ""
        raise MotionMatchError(
            f"{place}: there is no file {beside}. {hint}"
            "A path starts at the file that names it, or with res:// at the Godot project. If it is kept "
            "elsewhere, name that folder with --assets."
        )

    def source_name(self, path: Path) -> str:
        """Its path from the profile; for a file among the assets, the path that it would have had."""
        for found, expected in self._expected_at.items():
            if path.is_relative_to(found):
                return relative_path(expected / path.relative_to(found), self.folder)
        for found, expected in self._expected_at.items():
            if path.parent == found.parent and path.name.endswith(".motion.json"):
                return relative_path(expected.with_name(path.name), self.folder)
        return relative_path(path, self.folder)


def locate(written: str, folder: Path) -> Path:
    """Where a path leads from a document in `folder`. Outside a Godot project, res:// is that folder."""
    if written.startswith(_PROJECT):
        here = Path(os.path.abspath(folder))  # noqa: PTH100 - links keep their names
        project = project_of(here / "project.godot") or here
        written = relative_path(project / written.removeprefix(_PROJECT).lstrip("/"), here)
    return Path(os.path.normpath(folder / written))


def existing(path: Path, place: str) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it takes any text
        siblings = [other.name for other in path.parent.glob("*.json")]
        hint = suggestion(path.name, sorted(siblings)) if siblings else "Check the path."
        raise MotionMatchError(f"{place}: there is no file {path}. {hint}")
    return path


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return path.absolute().as_posix()


def _listing(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except (OSError, ValueError):
        return []


def _as_spelt_on_disk(path: Path) -> Path | None:
    """A profile from Windows or macOS may differ from the disk in case, or in how accents are encoded."""

    if os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it takes any text
        return path
    found = Path(path.anchor)
    for part in path.parts[bool(path.anchor) :]:
        alike = [other for other in _listing(found) if as_typed(other.name) == as_typed(part)]
        if part == ".." or found / part in alike:
            found /= part
        elif len(alike) == 1:
            found = alike[0]
        else:
            return None
    return found
