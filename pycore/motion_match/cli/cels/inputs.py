"""Tells 2D inputs from 3D ones, and graphs from atlases."""

from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Literal

from motion_match.assets import ANIMATION_SUFFIXES
from motion_match.assets.sprites import Disk, read_atlas
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.base.ownership import project_of
from motion_match.cels.atlases import IMAGE_SUFFIXES, Atlas, beside, owned
from motion_match.cels.model import AtlasReference
from motion_match.cels.parse import DEPTH_LIMIT

GRAPH_SUFFIX = ".cels.json"
_GRAPH_KEYS = {"graphs", "drivers", "defs", "mirrorDriver", "atlas", "cels"}


def handles(paths: Sequence[Path]) -> bool:
    """Whether these are cel graphs or sprites."""
    return bool(paths) and all(kind_of(path) for path in paths)


def kind_of(path: Path) -> Literal["graph", "atlas"] | None:
    name = path.name.lower()
    if Disk().is_folder(str(path)):
        names = [name.lower() for name in islice(Disk().files_under(str(path)), 200_000)]
        has_motion = any(name.endswith(ANIMATION_SUFFIXES) for name in names)
        return "atlas" if not has_motion and any(name.endswith(IMAGE_SUFFIXES) for name in names) else None
    if name.endswith(GRAPH_SUFFIX):
        return "graph"
    if name.endswith((*IMAGE_SUFFIXES, ".xml", ".aseprite", ".ase")):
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
    is_node = isinstance(root, Mapping) and {"nodes", "cels", "cel", "node", "ref"} & root.keys()
    return "graph" if is_node or isinstance(root, list) else None


def images_of(atlas: Atlas) -> set[Path]:
    return {Path(image) for image in {sprite.image for sprite in atlas.frames}}


def atlas_of(graph_path: Path, reference: AtlasReference) -> Atlas:
    """A graph that is in no project yet may name art anywhere, as `init` does when it drafts one there."""
    path, project = reference.path, project_of(graph_path) or project_of(graph_path.resolve())
    if path.startswith("res://"):
        path = ((project or graph_path.parent).resolve() / path.removeprefix("res://")).as_posix()
    path = beside(graph_path.as_posix(), path)
    return read_atlas(owned(Disk(), graph_path.as_posix(), path) if project else path, reference.grid)
