"""Tells the kinds of atlas apart, and reads the two that have no file of their own."""

from collections.abc import Sequence
from itertools import islice

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import parse_json
from motion_match.base.text import decode_text
from motion_match.cels.atlases import aseprite_file, sprite_frames
from motion_match.cels.atlases.aseprite import read_aseprite, read_aseprite_folder
from motion_match.cels.atlases.json_sheet import read_json_sheet
from motion_match.cels.atlases.model import (
    IMAGE_SUFFIXES,
    MAX_SPRITES,
    Atlas,
    Sprite,
    Storage,
    Tag,
    bare,
    check_count,
    natural_order,
    owned,
)
from motion_match.cels.atlases.xml_sheet import read_xml_sheet
from motion_match.cels.model import AtlasReference, Grid


def open_reference(
    storage: Storage, graph: str, reference: AtlasReference, layers: Sequence[str] = ()
) -> Atlas:
    """The art that the graph at this path names."""
    path, *images = (
        owned(storage, graph, storage.locate(graph, each)) for each in (reference.path, *reference.images)
    )
    return open_atlas(storage, path, reference.grid, layers, images)


def open_atlas(
    storage: Storage,
    path: str,
    grid: Grid | None = None,
    layers: Sequence[str] = (),
    images: Sequence[str] = (),
) -> Atlas:
    """`images` stand in for those that an exported sheet names."""
    if storage.is_folder(path) and grid is None:
        return _read_folder(storage, path.rstrip("/") if not path.endswith("://") else path, layers)
    if path.lower().endswith(aseprite_file.SUFFIXES) and grid is None:
        return read_aseprite(storage, path, layers)
    _refuse_layers(path, layers)
    if grid is not None:
        return _cut_grid(storage, path, grid)
    if path.lower().endswith(IMAGE_SUFFIXES):
        raise MotionMatchError(
            f'{path}: an image alone does not say where its cels are. Write {{"image": ..., "cell": [w, h]}}.'
        )
    if path.lower().endswith(sprite_frames.SUFFIXES):
        return sprite_frames.read_sprite_frames(storage, path)
    text = decode_text(storage.read(path))
    if text.lstrip("\ufeff \t\n").startswith("<") or path.lower().endswith(".xml"):
        atlas = read_xml_sheet(storage, path, text, images)
    else:
        atlas = read_json_sheet(storage, path, parse_json(text, path), images)
    atlas.files.add(path)
    return atlas


def _refuse_layers(path: str, layers: Sequence[str]) -> None:
    if layers:
        raise MotionMatchError(f'{path}: only an Aseprite file has layers, such as "{layers[0]}". Name none.')


def _read_folder(storage: Storage, folder: str, layers: Sequence[str]) -> Atlas:
    """Its images or, if it has none, its Aseprite files."""
    prefix = folder if folder.endswith("/") else folder + "/"

    def files(suffixes: tuple[str, ...]) -> dict[str, str]:
        found = (name for name in storage.files_under(folder) if name.lower().endswith(suffixes))
        visible = (name for name in found if "/." not in f"/{name}" and "__MACOSX/" not in name)
        names = sorted(islice(visible, MAX_SPRITES + 1), key=lambda name: (natural_order(bare(name)), name))
        check_count(folder, len(names))
        return {name: owned(storage, prefix + "*", prefix + name) for name in names}

    if images := files(IMAGE_SUFFIXES):
        _refuse_layers(folder, layers)
        return Atlas(folder, "folder of images", [Sprite(name, path) for name, path in images.items()])
    return read_aseprite_folder(storage, folder, files(aseprite_file.SUFFIXES), layers)


def _cut_grid(storage: Storage, path: str, grid: Grid) -> Atlas:
    """Cells are numbered from 0 in reading order, and each row is a tag: row0, row1..."""
    size = storage.image_size(path)
    xs, ys = (
        range(grid.margin, side - cell + 1, cell + grid.spacing)
        for side, cell in zip(size, grid.cell, strict=True)
    )
    if not xs or not ys:
        raise MotionMatchError(
            f"{path}: a cell of {grid.cell[0]} x {grid.cell[1]} does not fit in the image, which is "
            f"{size[0]} x {size[1]}. Give the size of one cell, in pixels."
        )
    check_count(path, len(xs) * len(ys))
    corners = [(x, y) for y in ys for x in xs]
    frames = [Sprite(str(index), path, (*corner, *grid.cell)) for index, corner in enumerate(corners)]
    rows = [Tag(f"row{row}", tuple(range(row * len(xs), (row + 1) * len(xs)))) for row in range(len(ys))]
    return Atlas(path, "grid", frames, rows)
