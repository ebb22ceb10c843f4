"""Tells the kinds of atlas apart, and reads the two that have no file of their own."""

from itertools import islice

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import parse_json
from motion_match.base.text import decode_text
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
from motion_match.cels.model import Grid


def open_atlas(storage: Storage, path: str, grid: Grid | None = None) -> Atlas:
    if grid is not None:
        return _cut_grid(storage, path, grid)
    if storage.is_folder(path):
        return _read_folder(storage, path.rstrip("/") if not path.endswith("://") else path)
    if path.lower().endswith(IMAGE_SUFFIXES):
        raise MotionMatchError(
            f'{path}: an image alone does not say where its cels are. Write {{"image": ..., "cell": [w, h]}}.'
        )
    if path.lower().endswith((".aseprite", ".ase")):
        raise MotionMatchError(
            f"{path}: use File > Export Sprite Sheet in Aseprite, with JSON data and tags."
        )
    text = decode_text(storage.read(path))
    if text.lstrip("\ufeff \t\n").startswith("<") or path.lower().endswith(".xml"):
        return read_xml_sheet(storage, path, text)
    return read_json_sheet(storage, path, parse_json(text, path))


def _read_folder(storage: Storage, folder: str) -> Atlas:
    images = (name for name in storage.files_under(folder) if name.lower().endswith(IMAGE_SUFFIXES))
    visible = (name for name in images if "/." not in f"/{name}" and "__MACOSX/" not in name)
    names = sorted(islice(visible, MAX_SPRITES + 1), key=lambda name: (natural_order(bare(name)), name))
    prefix = folder if folder.endswith("/") else folder + "/"
    check_count(folder, len(names))
    sprites = [Sprite(name, owned(storage, prefix + "*", prefix + name)) for name in names]
    return Atlas(folder, "folder of images", sprites)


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
