"""Keeps a graph pointing at its art when either is moved or renamed. Paths start with res://."""

import posixpath
from contextlib import suppress
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import portable_path
from motion_match.cels.atlases import Storage, beside, open_atlas


def relative(graph: str, path: str) -> str:
    graph, path = (each.replace("res://", "/", 1) for each in (graph, path))
    return posixpath.relpath(path, posixpath.dirname(graph))


def after_moves(
    document: dict[str, Any], graph: str, moves: dict[str, str], storage: Storage
) -> dict[str, Any]:
    """`moves` has the new path of each file and folder by its old one. The document is changed in place."""
    moves = {old.rstrip("/"): new.rstrip("/") for old, new in moves.items()}
    old_graph = _moved(graph, {new: old for old, new in moves.items()})

    def renamed(named: str) -> str:
        path = _moved(beside(old_graph, portable_path(named)), moves)
        if path == beside(graph, portable_path(named)) or not path.startswith("res://"):
            return named
        return path if named.startswith("res://") else relative(graph, path)

    graphs = document.get("graphs")
    for holder in (document, *(graphs.values() if isinstance(graphs, dict) else ())):
        atlas = holder.get("atlas") if isinstance(holder, dict) else None
        if isinstance(atlas, dict):
            atlas |= {
                key: renamed(atlas[key]) for key in ("image", "file") if isinstance(atlas.get(key), str)
            }
            if isinstance(atlas.get("images"), list):
                atlas["images"] = [renamed(str(each)) for each in atlas["images"]]
        elif isinstance(atlas, str):
            images = _strayed_images(beside(old_graph, portable_path(atlas)), moves, storage)
            names = [relative(graph, image) for image in images]
            holder["atlas"] = {"file": renamed(atlas), "images": names} if images else renamed(atlas)
    return document


def _moved(path: str, moves: dict[str, str]) -> str:
    start = max((old for old in moves if f"{path}/".startswith(f"{old}/")), key=len, default="")
    return moves.get(start, "") + path[len(start) :]


def _strayed_images(old_sheet: str, moves: dict[str, str], storage: Storage) -> list[str]:
    """Where an exported sheet's images now are, if it would not find them. The sheet is never rewritten."""

    def images(storage: Any, path: str) -> list[str]:
        with suppress(MotionMatchError):
            return list(dict.fromkeys(sprite.image for sprite in open_atlas(storage, path).frames))
        return []

    if not old_sheet.lower().endswith((".json", ".xml")):
        return []
    wanted = [_moved(image, moves) for image in images(_Before(storage, moves), old_sheet)]
    return [] if wanted == images(storage, _moved(old_sheet, moves)) else wanted


class _Before:
    """As much of a `Storage` as reading a sheet takes, with the files where they were."""

    def __init__(self, storage: Storage, moves: dict[str, str]) -> None:
        self.may_name, self.is_folder = storage.may_name, storage.is_folder
        self.is_file = lambda path: storage.is_file(_moved(path, moves))
        self.read = lambda path: storage.read(_moved(path, moves))
