"""Opening a Godot file, and finding the files that it names."""

import os
import re
from functools import lru_cache
from pathlib import Path

from motion_match.assets import limits
from motion_match.assets.resources import binary
from motion_match.assets.resources.text import parse_text
from motion_match.assets.resources.values import Link, ResourceFile, reading
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes
from motion_match.base.ownership import owns, project_of
from motion_match.base.text import decode_text

SUFFIXES = (".tscn", ".scn", ".tres", ".res", ".anim")
ANIMATED_TYPES = ("PackedScene", "AnimationLibrary", "Animation")
_TEXT_START = re.compile(r"\s*(?:;.*\s+)*\[gd_(?:scene|resource)\b")
_LEVELS_UP = 3


def is_godots(head: bytes) -> bool:
    """By a file's first bytes."""
    return _is_binary(head) or bool(_TEXT_START.match(decode_text(head)))


def contents(path: Path) -> bytes:
    data = read_bytes(path, limits.FILE_BYTES)
    with reading(path):
        return binary.unpacked(data, path) if data.startswith(binary.COMPRESSED_MAGIC) else data


def parse(path: Path) -> ResourceFile:
    return _parse(path, read_bytes(path, limits.FILE_BYTES))


@lru_cache(maxsize=4)  # A file is looked into, hashed and read in turn.
def _parse(path: Path, data: bytes) -> ResourceFile:
    if not is_godots(data[:512]):
        raise MotionMatchError(f"{path}: this is not a scene or a resource of Godot's. Check the file.")
    with reading(path):
        if data.startswith(binary.COMPRESSED_MAGIC):
            return binary.parse_binary(binary.unpacked(data, path), path)
        return binary.parse_binary(data, path) if _is_binary(data) else parse_text(decode_text(data), path)


def locate(link: Link) -> Path | None:
    """None if the file is missing.

    A pack that was moved, or taken out of its project, names its files by where they were. Godot finds those
    by their ids. Here they are found by the end of their paths, from the folder of the file that names them.
    """
    folder = Path(os.path.abspath(link.owner)).parent  # noqa: PTH100 - links keep their names
    parts = link.path.removeprefix("res://").split("/")
    places = [folder.joinpath(*parts)]
    if link.path.startswith("res://"):
        project, above = project_of(link.owner), [folder, *folder.parents[:_LEVELS_UP]]
        places = [project.joinpath(*parts)] if project else []
        places += [start.joinpath(*parts[first:]) for first in range(len(parts)) for start in above]
    owned = (place for place in places if owns(link.owner, place) and os.path.isfile(place))  # noqa: PTH113
    return next((Path(os.path.normpath(place)) for place in owned), None)


def missing(link: Link) -> str:
    return f"{link.owner.name} needs {link.path[:200]}, which is missing or lies outside its own folders"


def _is_binary(head: bytes) -> bool:
    return head.startswith((binary.PLAIN_MAGIC, binary.COMPRESSED_MAGIC))
