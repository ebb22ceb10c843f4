"""The steps of a bake, for `motion_match.bake` and for the commands.

A source is a profile, an animation file, a folder, or a list of files and folders.
"""

import contextlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motion_match.assets import find_files
from motion_match.bake.choices import Progress
from motion_match.bake.documents.animation_set import AnimationSet
from motion_match.bake.documents.loading import Recipe, make_recipe, read_recipe
from motion_match.bake.documents.profile import Profile
from motion_match.bake.drafting import profile_document
from motion_match.bake.finder import Finder, relative_path
from motion_match.bake.preparation import Prepared, prepare_recipe
from motion_match.bake.staleness import Staleness, changed_sources, is_document, new_sources
from motion_match.errors import MotionMatchError
from motion_match.files import StrPath, as_path, read_bytes
from motion_match.runtime.database import Database

Source = StrPath | Iterable[StrPath]


@dataclass(frozen=True)
class Draft:
    document: dict[str, Any]
    """A profile, to be saved as JSON."""
    prepared: Prepared


def bake(source: Source, *, assets: StrPath | None = None, progress: Progress | None = None) -> Database:
    """`assets` is another folder to look for a profile's files in."""
    prepared = prepare(source, assets=assets, progress=progress)
    report = progress or _silent
    report("Indexing", 0, 1)
    database = prepared.assemble()
    report("Indexing", 1, 1)
    return database


def prepare(source: Source, *, assets: StrPath | None = None, progress: Progress | None = None) -> Prepared:
    """The rig and takes, with what was guessed and what was left out."""
    return prepare_recipe(_recipe(source), as_path(assets) if assets else None, progress or _silent)


def draft(files: Source, folder: StrPath, *, progress: Progress | None = None) -> Draft:
    """A profile for animation files, with paths that are relative to `folder`."""
    prepared = prepare_recipe(_recipe_of_files(_paths(files)), None, progress or _silent)
    return Draft(profile_document(prepared, Path(folder)), prepared)


def stale_sources(
    sources: Mapping[str, str], source: Source, *, assets: StrPath | None = None
) -> dict[str, Staleness]:
    """The files that differ from a database's `sources`.

    `source` is what was baked, or its folder: the profile's, or the one that all the files share.
    """
    paths, extra = _paths(source), Path(assets) if assets else None
    finder = Finder(_shared_folder(paths), extra)
    if stale := changed_sources(sources, finder):
        return stale
    in_folder = len(paths) == 1 and paths[0].is_dir()
    recipe = (in_folder and _recipe_among(sources, paths[0])) or _recipe(paths)
    return dict.fromkeys(new_sources(sources, recipe, finder), "new")


def _recipe_among(sources: Iterable[str], folder: Path) -> Recipe | None:
    """Of the one that is a profile. Sources are named from the profile's folder, so it lies in `folder`."""
    for name in sources:
        if "/" not in name and is_document(Path(name)):
            with contextlib.suppress(MotionMatchError):
                return read_recipe(folder / name)
    return None


def _silent(stage: str, done: int, total: int) -> None:
    pass


def _paths(source: Source) -> list[Path]:
    given = (
        [source]
        if isinstance(source, str | os.PathLike) or not isinstance(source, Iterable)
        else list(source)
    )
    if not given or not all(isinstance(path, str | os.PathLike) and os.fspath(path) for path in given):
        raise MotionMatchError("there is nothing to bake. Name a profile, or animation files or folders.")
    return [Path(path) for path in given]


def _recipe(source: Source) -> Recipe:
    paths = _paths(source)
    return read_recipe(paths[0]) if len(paths) == 1 and is_document(paths[0]) else _recipe_of_files(paths)


def _recipe_of_files(paths: list[Path]) -> Recipe:
    # A shell's * also picks up the paths and the licence that lie beside the clips.
    paths = [path for path in paths if not _is_companion(path)] or paths
    for path in paths:
        if is_document(path):
            raise MotionMatchError(f"{path}: name one profile, or animation files, but not both.")
        if not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it takes any text
            read_bytes(path, 0)  # Raises the error that suggests a name.
    files = [Path(os.path.abspath(file)) for file in find_files(paths)]  # noqa: PTH100 - links keep their names
    folder = _shared_folder(paths)
    animations = AnimationSet.model_construct(files=tuple(relative_path(file, folder) for file in files))
    name = files[0].stem if len(files) == 1 else folder.name or "character"
    return make_recipe(Profile(animations=animations), folder, name, "", {})


def _shared_folder(paths: list[Path]) -> Path:
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]  # noqa: PTH100
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # on several drives
        return Path(folders[0])


def _is_companion(path: Path) -> bool:
    name = path.name.lower()
    return not os.path.isdir(path) and (  # noqa: PTH112 - unlike Path.is_dir, it takes any text
        name.endswith((".motion.json", ".bin", ".md", ".png", ".jpg", ".import", ".mmdb"))
        or name.startswith(("license", "licence", "readme"))
    )
