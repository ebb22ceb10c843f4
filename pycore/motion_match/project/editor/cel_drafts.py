"""The editor's request for a cel graph."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from motion_match.assets.sprites import draft_graph, read_atlas
from motion_match.base.errors import MotionMatchError
from motion_match.base.progress import Progress
from motion_match.cels.atlases import IMAGE_SUFFIXES, aseprite_file
from motion_match.cels.model import Grid
from motion_match.project.editor.cel_set_up import save_draft


def draft_cels(art: str, cell: list[float], progress: Progress) -> dict[str, Any]:
    """Writes a graph beside the art. `cell` is the size of a plain sheet's cells, or empty."""
    progress("Reading the art", 0, 1)
    path = Path(art) if cell else _best_source(Path(art))
    draft = draft_graph([path], path.parent, Grid((int(cell[0]), int(cell[1]))) if cell else None)
    return save_draft(draft, path.parent / path.stem)


def _best_source(path: Path) -> Path:
    """For a sheet, the file beside it that names its animations."""
    for suffix in (*aseprite_file.SUFFIXES, ".json", ".xml") if path.suffix.lower() in IMAGE_SUFFIXES else ():
        with suppress(MotionMatchError):
            atlas = read_atlas(other := path.with_suffix(suffix))
            if atlas.frames[0].paint or path in map(Path, atlas.files):
                return other
    return path
