"""Whether the files that a database was baked from have changed since."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from motion_match.assets import source_hash
from motion_match.bake.choices import named_files, read_inputs
from motion_match.bake.documents.loading import Recipe, document_hash
from motion_match.bake.finder import Finder
from motion_match.errors import MotionMatchError
from motion_match.json_files import read_json

Staleness = Literal["changed", "missing", "new"]
MOTION_FILES = "*.[mM][oO][tT][iI][oO][nN].[jJ][sS][oO][nN]"
"""In any case, as Windows and macOS find them."""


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
    choices = read_inputs(recipe, finder, lambda *_: None).choices
    return unknown(choice.motion_path for choice in choices if choice.motion_path)


def _hash(path: Path) -> str | None:
    """None for a file that can no longer be read."""
    try:
        return document_hash(read_json(path)) if is_document(path) else source_hash(path)
    except MotionMatchError:
        return None


def is_document(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonc")
