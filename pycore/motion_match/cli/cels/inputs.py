"""Tells 2D inputs from 3D ones, and graphs from atlases."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from motion_match.assets import ANIMATION_SUFFIXES, is_animation_file
from motion_match.assets.sprites import ImageDisk
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.cels.atlases import IMAGE_SUFFIXES, Atlas, aseprite_file, sprite_frames
from motion_match.cels.model import AtlasReference
from motion_match.cels.parse import DEPTH_LIMIT

GRAPH_SUFFIX = ".cels.json"
_DRAWINGS = (*IMAGE_SUFFIXES, *aseprite_file.SUFFIXES)
_GRAPH_KEYS = {"graphs", "drivers", "defs", "mirrorDriver", "atlas", "cels"}


def handles(paths: Sequence[Path]) -> bool:
    """Whether these are cel graphs or sprites."""
    return bool(paths) and all(kind_of(path) for path in paths)


def kind_of(path: Path) -> Literal["graph", "atlas"] | None:
    name = path.name.lower()
    if ImageDisk().is_folder(str(path)):
        names = list(islice(ImageDisk().files_under(str(path)), 200_000))
        has_images = any(name.lower().endswith(_DRAWINGS) for name in names)
        return "atlas" if has_images and not any(is_animation_file(path / name) for name in names) else None
    if name.endswith(GRAPH_SUFFIX):
        return "graph"
    if name.endswith((*_DRAWINGS, *sprite_frames.SUFFIXES, ".xml")):
        return "atlas"
    if name.endswith((*ANIMATION_SUFFIXES, ".mmdb")):
        return None
    try:
        document = read_json(path, depth_limit=DEPTH_LIMIT)
    except MotionMatchError:
        return None
    if not isinstance(document, Mapping):
        return None
    if isinstance(document.get("frames"), dict | list) or "textures" in document:
        return "atlas"
    if _GRAPH_KEYS & document.keys() or (
        document.keys() <= {"root", "fps", "$schema"} and "root" in document
    ):
        return "graph"
    root = document.get("root")
    is_node = (
        isinstance(root, Mapping)
        and {"nodes", "cels", "cel", "node", "ref", "tag", "directions"} & root.keys()
    )
    return "graph" if is_node or isinstance(root, list) else None


def files_of(atlas: Atlas) -> list[Path]:
    return list(map(Path, atlas.files))


def atlas_of(graph_path: Path, reference: AtlasReference) -> Atlas:
    return ImageDisk().open(graph_path.as_posix(), reference)
