"""Drafts a working graph from an atlas's tags, or from its numbered names."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motion_match.assets.sprites.disk import read_atlas
from motion_match.assets.sprites.grids import guess_grid, ink
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import IMAGE_SUFFIXES, Atlas, Sprite, Tag, bare, natural_order
from motion_match.cels.model import Grid

FPS = 12
_MOST_CELS = 50_000
_NUMBERED = re.compile(r"(.*?)[-_ ./(]*([0-9]+)\)?", re.DOTALL)
_RESTING = re.compile(r"idle|stand", re.IGNORECASE)

_Cel = tuple[str, Sprite]


@dataclass(frozen=True)
class Draft:
    document: dict[str, Any]
    atlas: Atlas
    states: dict[str, int]
    """The number of cels in each animation, in the order of the `state` driver."""
    notes: list[str]


@dataclass(frozen=True)
class _Animation:
    name: str
    cels: list[_Cel]
    loops: bool = True


def draft_graph(paths: Sequence[Path], folder: Path, grid: Grid | None = None) -> Draft:
    """For an atlas, a sheet, a folder or several images. The graph is meant to be saved in `folder`."""
    notes: list[str] = []
    reference: object
    if len(paths) == 1 and paths[0].suffix.lower() in IMAGE_SUFFIXES and not paths[0].is_dir():
        atlas, grid, animations = _from_sheet(paths[0], grid, notes)
        spacing = {key: value for key, value in (("margin", grid.margin), ("spacing", grid.spacing)) if value}
        reference = {"image": _relative(paths[0], folder), "cell": list(grid.cell), **spacing}
    elif grid is not None:
        raise MotionMatchError(f"{paths[0]}: a grid is for one image with no atlas. Leave it out.")
    else:
        atlas, frames = _from_images(paths) if len(paths) > 1 else (read_atlas(paths[0]), None)
        animations = _from_tags(atlas) + _from_names(atlas, frames or _untagged(atlas))
        reference = _relative(Path(atlas.path), folder)
    if sum(len(animation.cels) for animation in animations) > _MOST_CELS:
        raise MotionMatchError(
            f"{paths[0]}: the graph would have more than {_MOST_CELS:,} cels. Split the art."
        )

    animations.sort(
        key=lambda animation: (animation.name.casefold() != "idle", not _RESTING.search(animation.name))
    )
    nodes: dict[str, dict[str, Any]] = {}
    for animation in animations:
        name = animation.name if animation.name not in nodes else f"{animation.name}#{len(nodes)}"
        nodes[name] = _node(name, animation)
    if not any(sprite.duration for sprite in atlas.frames):
        notes.append(f'The art has no timing, so "fps" is a guess: {FPS}.')
    document = {
        "atlas": reference,
        "fps": FPS,
        "responsive": True,
        "drivers": {"state": 0, "flip": 0},
        "temporary": ["frame"] if any("driver" in node for node in nodes.values()) else [],
        "mirrorDriver": "flip",
        "root": {"type": "switch", "driver": "state", "nodes": list(nodes.values())},
    }
    return Draft(document, atlas, {name: len(node.get("cels", "1")) for name, node in nodes.items()}, notes)


def _from_sheet(path: Path, grid: Grid | None, notes: list[str]) -> tuple[Atlas, Grid, list[_Animation]]:
    drawn = ink(path.as_posix())
    if grid is None:
        grid, clue = guess_grid(path.as_posix(), drawn)
        notes.append(f"Cells of {grid.cell[0]} x {grid.cell[1]}, going by {clue}. If not, use --grid.")
    for other in (path.with_suffix(".json"), path.with_suffix(".xml")):
        if other.is_file():
            notes.append(f"If {other} is this sheet's atlas, draft from that: it names the cels.")
    atlas = read_atlas(path, grid)

    def is_drawn(sprite: Sprite) -> bool:
        x, y, width, height = sprite.region or (0, 0, 0, 0)
        return bool(drawn[y : y + height, x : x + width].any())

    rows = {
        name: [(atlas.frames[i].name, atlas.frames[i]) for i in row.frames if is_drawn(atlas.frames[i])]
        for name, row in atlas.tags.items()
    }
    animations = [_Animation(name, cels) for name, cels in rows.items() if cels]
    if not animations:
        raise MotionMatchError(f"{path}: every cell is empty. Check the image.")
    if len(animations) > 1 and all(len(row.frames) == 1 for row in atlas.tags.values()):
        animations = [_Animation("column", [animation.cels[0] for animation in animations])]
    return atlas, grid, animations


def _from_images(paths: Sequence[Path]) -> tuple[Atlas, list[Sprite]]:
    """The folder that holds them all, and those of its sprites that were asked for."""
    for path in paths:
        if path.suffix.lower() not in IMAGE_SUFFIXES or not path.is_file():
            raise MotionMatchError(f"{path}: no such image. Name one atlas, one folder, or several images.")
    wanted = {path.parent.resolve() / path.name for path in paths}
    atlas = read_atlas(os.path.commonpath([path.parent for path in wanted]))
    return atlas, [sprite for sprite in atlas.frames if Path(sprite.image) in wanted]


def _from_tags(atlas: Atlas) -> list[_Animation]:
    animations = []
    budget = _MOST_CELS + 1
    for name, tag in atlas.tags.items():
        names = atlas.names_in(name)
        cels = [(names[place], atlas.frames[tag.frames[place]]) for place in _order(tag, budget)]
        budget -= len(cels)
        animations.append(_Animation(name, cels, loops=not tag.repeat))
    return animations


def _order(tag: Tag, most: int) -> list[int]:
    """Places in the tag as they play. Each way of a ping-pong is a pass, and its ends are not doubled."""
    way = list(range(len(tag.frames)))[:: -1 if tag.reverse else 1]
    order = list(way)
    if tag.pingpong and not tag.repeat:
        return order + way[-2:0:-1]
    for _ in range(1, tag.repeat):
        if len(order) >= most:
            break
        way = way[::-1] if tag.pingpong else way
        order += way[1:] if tag.pingpong else way
    return order


def _untagged(atlas: Atlas) -> list[Sprite]:
    tagged = {index for tag in atlas.tags.values() for index in tag.frames}
    return [sprite for index, sprite in enumerate(atlas.frames) if index not in tagged]


def _from_names(atlas: Atlas, frames: list[Sprite]) -> list[_Animation]:
    numbers = {id(sprite): index for index, sprite in enumerate(atlas.frames)}
    groups: dict[tuple[str, bool], list[_Cel]] = defaultdict(list)
    for sprite in frames:
        name, plain = atlas.name_of(numbers[id(sprite)]), bare(sprite.name)
        numbered = _NUMBERED.fullmatch(plain[-500:])
        groups[(numbered[1] if numbered else plain) or "frames", bool(numbered)].append((name, sprite))
    return [
        _Animation(stem, sorted(cels, key=lambda cel: natural_order(bare(cel[1].name))))
        for (stem, _), cels in groups.items()
    ]


def _node(name: str, animation: _Animation) -> dict[str, Any]:
    if len(animation.cels) == 1:
        return {"id": name, "type": "cel", "cel": animation.cels[0][0]}
    node: dict[str, Any] = {"id": name, "type": "anim", "driver": {"name": "frame", "auto": True}}
    durations = {sprite.duration for _, sprite in animation.cels}
    if len(durations) == 1 and None not in durations:
        node["duration"] = next(iter(durations))
    cels: list[dict[str, Any]] = [
        {"cel": cel, "duration": sprite.duration} if len(durations) > 1 and sprite.duration else {"cel": cel}
        for cel, sprite in animation.cels
    ]
    if not animation.loops:
        cels[-1]["drivers"] = {"frame": len(cels) - 1}
    return node | {"cels": [cel if len(cel) > 1 else cel["cel"] for cel in cels]}


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.resolve().as_posix()
