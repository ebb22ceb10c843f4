"""Whether the files that a database was baked from have changed since."""

import contextlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from motion_match.assets import source_hash
from motion_match.baker.documents.finder import Finder
from motion_match.baker.documents.loading import Recipe, document_hash, read_recipe
from motion_match.baker.inputs.source_clips import named_files, read_inputs
from motion_match.baker.inputs.sources import (
    Source,
    paths_of,
    recipe_of,
    shared_folder,
)
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath
from motion_match.base.json_reading import is_json, read_json
from motion_match.base.progress import silent

Staleness = Literal["changed", "missing", "new"]
MOTION_FILES = "*.[mM][oO][tT][iI][oO][nN].[jJ][sS][oO][nN]"
"""In any case, as Windows and macOS find them."""


def stale_sources(
    sources: Mapping[str, str], source: Source, *, assets: StrPath | None = None
) -> dict[str, Staleness]:
    """The files that differ from a database's `sources`.

    `source` is what was baked, or its folder: the profile's, or the one that all the files share.
    """
    paths, extra = paths_of(source), Path(assets) if assets else None
    finder = Finder(shared_folder(paths), extra)
    if stale := changed_sources(sources, finder):
        return stale
    in_folder = len(paths) == 1 and paths[0].is_dir()
    recipe = (in_folder and _recipe_among(sources, paths[0])) or recipe_of(paths)
    return dict.fromkeys(new_sources(sources, recipe, finder), "new")


def _recipe_among(sources: Iterable[str], folder: Path) -> Recipe | None:
    """Of the one that is a profile. Sources are named from the profile's folder, so it lies in `folder`."""
    for name in sources:
        if "/" not in name and is_json(Path(name)):
            with contextlib.suppress(MotionMatchError):
                return read_recipe(folder / name)
    return None


def changed_sources(sources: Mapping[str, str], finder: Finder) -> dict[str, Staleness]:
    stale: dict[str, Staleness] = {}
    for name, digest in sources.items():
        path = finder.look_for(name, finder.folder)
        if path is None:
            stale[name] = "missing"
        elif _hash(path) != digest:
            stale[name] = "changed"
    return stale


def new_sources(sources: Mapping[str, str], recipe: Recipe, finder: Finder) -> list[str]:
    """The files that a bake would now read, and that `sources` lacks."""

    def unknown(paths: Iterable[Path]) -> list[str]:
        return [name for name in map(finder.source_name, paths) if name not in sources]

    model, listed, loose = named_files(recipe, finder)
    files = [path for path in (model, *listed.values(), *loose) if path]
    if new := unknown(files):
        return new
    folders = {file.parent for file in files}
    if not unknown(path for folder in folders for path in folder.glob(MOTION_FILES)):
        return []
    # Which of them belong to a clip depends on the clips' names, so only now are the animations read.
    source_clips = read_inputs(recipe, finder, silent).source_clips
    return unknown(source.motion_path for source in source_clips if source.motion_path)


def _hash(path: Path) -> str | None:
    """None for a file that can no longer be read."""
    try:
        return document_hash(read_json(path)) if is_json(path) else source_hash(path)
    except MotionMatchError:
        return None
