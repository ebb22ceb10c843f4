"""Art as ordinary files, for a program that is not a Godot game."""

import os
import struct
from collections.abc import Iterator
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes
from motion_match.base.json_reading import SIZE_LIMIT
from motion_match.base.ownership import owns, project_of
from motion_match.cels.atlases.model import Atlas, beside, on_disk
from motion_match.cels.atlases.reading import open_atlas, open_reference
from motion_match.cels.model import AtlasReference

MAX_IMAGE_BYTES = 256 << 20


class Disk:
    has_hidden_layers = True

    def open(self, graph: str, reference: AtlasReference) -> Atlas:
        """A graph that is in no project yet may name art anywhere, as `init` may have drafted it to."""
        if project_of(graph) or project_of(Path(graph).resolve()):
            return open_reference(self, graph, reference)
        path, *images = (
            on_disk(self, self.locate(graph, each)) for each in (reference.path, *reference.images)
        )
        return open_atlas(self, path, reference.grid, images=images)

    def locate(self, owner: str, named: str) -> str:
        if named.startswith("res://"):
            project = project_of(owner) or project_of(Path(owner).resolve()) or Path(owner).parent
            return (project.resolve() / named.removeprefix("res://")).as_posix()
        return beside(owner, named)

    def may_name(self, owner: str, path: str) -> bool:
        return owns(owner, path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)  # noqa: PTH113 - Path raises for a name that is too long

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)  # noqa: PTH112

    def read(self, path: str) -> bytes:
        return read_bytes(path, SIZE_LIMIT)

    def files_under(self, folder: str) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from (Path(parent, name).relative_to(folder).as_posix() for name in names)

    def image_size(self, path: str) -> tuple[int, int]:
        head = read_bytes(path, MAX_IMAGE_BYTES)[:24]
        if len(head) < 24 or not head.startswith(b"\x89PNG"):
            raise MotionMatchError(f"{path}: outside Godot, only a PNG's rows serve as tags. Save it as PNG.")
        return struct.unpack(">16xII", head)
