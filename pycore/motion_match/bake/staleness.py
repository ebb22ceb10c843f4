"""Whether the files that a database was baked from have changed since."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from motion_match.assets import source_hash
from motion_match.bake.documents.loading import document_hash
from motion_match.bake.finder import Finder
from motion_match.errors import MotionMatchError
from motion_match.json_files import read_json

Staleness = Literal["changed", "missing", "new"]


def changed_sources(sources: Mapping[str, str], finder: Finder) -> dict[str, Staleness]:
    stale: dict[str, Staleness] = {}
    for name, digest in sources.items():
        path = finder.look_for(name, finder.folder)
        if path is None:
            stale[name] = "missing"
        elif _hash(path) != digest:
            stale[name] = "changed"
    return stale


def _hash(path: Path) -> str | None:
    """None for a file that can no longer be read."""
    try:
        return document_hash(read_json(path)) if is_document(path) else source_hash(path)
    except MotionMatchError:
        return None


def is_document(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonc")
