"""Drafts a graph for art on disk."""

import os
from collections.abc import Sequence
from pathlib import Path

from motion_match.assets.sprites.disk import faults, read_atlas
from motion_match.assets.sprites.grids import figures_and_captions, guess_grid
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import IMAGE_SUFFIXES, Atlas, aseprite_file
from motion_match.cels.drafting import Draft, draft
from motion_match.cels.model import Grid

_MOST_CELS = 50_000


def draft_graph(paths: Sequence[Path], folder: Path, grid: Grid | None = None) -> Draft:
    """For an atlas, a sheet, a folder or several of its files. The graph is meant to be saved in `folder`."""
    if len(paths) == 1 and paths[0].suffix.lower() in IMAGE_SUFFIXES and not paths[0].is_dir():
        drafted = _from_sheet(paths[0], folder, grid)
    elif grid is not None:
        raise MotionMatchError(f"{paths[0]}: a grid is for one image with no atlas. Leave it out.")
    else:
        atlas, animations = _from_files(paths) if len(paths) > 1 else (read_atlas(paths[0]), None)
        reference = _relative(Path(atlas.path), folder)
        drafted = draft(atlas, reference, animations or dict.fromkeys(atlas.animations))
        if atlas.frames[0].paint:
            faults(atlas)
    if sum(state.cels for state in drafted.states.values()) > _MOST_CELS:
        raise MotionMatchError(
            f"{paths[0]}: the graph would have more than {_MOST_CELS:,} cels. Split the art."
        )
    return drafted


def _from_sheet(path: Path, folder: Path, grid: Grid | None) -> Draft:
    notes = []
    drawn, captions = figures_and_captions(path.as_posix())
    if grid is None:
        grid, clue = guess_grid(path.as_posix(), drawn, captions)
        notes.append(f"Cells of {grid.cell[0]} x {grid.cell[1]}, going by {clue}. If not, use --grid.")
    for other in (path.with_suffix(suffix) for suffix in (*aseprite_file.SUFFIXES, ".json", ".xml")):
        if other.is_file():
            notes.append(f"If {other} is this sheet's atlas, draft from that: it names the cels.")
    atlas = read_atlas(path, grid)

    def is_drawn(number: int) -> bool:
        x, y, width, height = atlas.frames[number].region or (0, 0, 0, 0)
        return bool(drawn[y : y + height, x : x + width].any())

    rows = {
        name: [str(number) for number in row.frames if is_drawn(number)] for name, row in atlas.tags.items()
    }
    rows = {name: cels for name, cels in rows.items() if cels}
    if not rows:
        raise MotionMatchError(f"{path}: every cell is empty. Check the image.")
    if len(rows) > 1 and all(len(row.frames) == 1 for row in atlas.tags.values()):
        rows = {"column": [cels[0] for cels in rows.values()]}
    spacing = {key: value for key, value in (("margin", grid.margin), ("spacing", grid.spacing)) if value}
    drafted = draft(atlas, {"image": _relative(path, folder), "cell": list(grid.cell), **spacing}, rows)
    drafted.notes[:0] = notes
    return drafted


def _from_files(paths: Sequence[Path]) -> tuple[Atlas, dict[str, list[str] | None]]:
    """The folder that holds them all, and as much of its animations as was asked for."""
    for path in paths:
        if path.suffix.lower() not in (*IMAGE_SUFFIXES, *aseprite_file.SUFFIXES) or not path.is_file():
            raise MotionMatchError(f"{path}: no such image. Name one atlas, one folder, or several images.")
    wanted = {path.parent.resolve() / path.name for path in paths}
    atlas = read_atlas(os.path.commonpath([path.parent for path in wanted]))
    animations: dict[str, list[str] | None] = {}
    for name, tag in atlas.animations.items():
        cels = [atlas.name_of(number) for number in tag.frames if Path(atlas.frames[number].image) in wanted]
        if cels:
            animations[name] = cels if len(cels) < len(tag.frames) else None
    if not animations:
        raise MotionMatchError(
            f"{atlas.path}: it holds images too. Give the Aseprite files a folder of their own."
        )
    return atlas, animations


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()
