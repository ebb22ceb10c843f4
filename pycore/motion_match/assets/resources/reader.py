"""A scene, a library or an animation, with all the files that it needs."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from motion_match.assets import limits
from motion_match.assets.model import Asset
from motion_match.assets.resources import files
from motion_match.assets.resources.animations import moved_by
from motion_match.assets.resources.import_settings import read_import_settings
from motion_match.assets.resources.libraries import read_library
from motion_match.assets.resources.scene_tree import Instancer, saved_nodes
from motion_match.assets.resources.scenes import read_character
from motion_match.assets.resources.values import Link, Resource, reading
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes

MODEL_SUFFIXES = (".glb", ".gltf", ".fbx", ".dae", ".blend")
_SIGNS = re.compile(rb"rotation_3d|position_3d|bones/0/name|AnimationLibrary")


def needed_files(path: Path) -> list[Path]:
    """The scenes, libraries, animations and models that it names, and that those do."""
    found = [path]
    for file in found:
        limits.check(path, len(found), limits.LINKED_FILES, "scenes, models and animations that it needs")
        links = files.parse(file).links if file is path or file.suffix.lower() in files.SUFFIXES else []
        for linked in (files.locate(link) for link in links if link.type in files.ANIMATED_TYPES):
            if linked and linked not in found and linked.suffix.lower() in (*files.SUFFIXES, *MODEL_SUFFIXES):
                found.append(linked)
    return found[1:]


def models_in(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() in MODEL_SUFFIXES]


def hash_resource(path: Path, hash_model: Callable[[Path], str]) -> str:
    digest = hashlib.sha256()
    for file in (path, *needed_files(path)):
        if file is not path and models_in([file]):
            digest.update(f"{hash_model(file)}{read_import_settings(file).text()}".encode(errors="replace"))
        else:
            # Git gives text the line ends of the machine.
            digest.update(read_bytes(file, limits.FILE_BYTES).replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def holds_motion(path: Path) -> bool:
    """Whether it has bones, or animations of bones, of its own. Most of a project's files have not."""
    data = read_bytes(path, limits.FILE_BYTES)
    if not data.startswith(b"version https://git-lfs") and not (
        files.is_godots(data[:512]) and _SIGNS.search(files.contents(path))
    ):
        return False
    try:
        file = files.parse(path)
    except MotionMatchError:
        # Godot 3 had none of these but the bones. Reading a file that has them will say what is wrong.
        return b"_3d" in files.contents(path)
    with reading(path):
        animations = [resource for resource in file.resources if resource.type == "Animation"]
        if file.main.type == "AnimationLibrary":
            linked = filter(None, (files.locate(link) for link in file.links if link.type == "Animation"))
            animations += [files.parse(each).main for each in linked]
        if file.main.type == "PackedScene":
            return any("bones/0/name" in node.properties for node in saved_nodes(file.main)) or (
                _moves_bones(animations) and any(link.type == "PackedScene" for link in file.links)
            )
        return file.main.type in files.ANIMATED_TYPES and _moves_bones(animations)


def _moves_bones(animations: list[Resource]) -> bool:
    return any(bone for animation in animations for _, _, bone in moved_by(animation))


def read_resource(path: Path, imports: Mapping[Path, Path | None]) -> Asset:
    """`imports` has what Godot's import made of each model that it needs, or None for a mere prop.

    The hash is left empty.
    """
    opener, main = _Opener(imports), files.parse(path).main
    with reading(path):
        if main.type == "PackedScene":
            asset = read_character(path, Instancer(path, opener.scene)(main), opener.library)
            if asset is None:
                fault = opener.notes[0] if opener.notes else "The scene has no Skeleton3D."
                raise MotionMatchError(f"{path}: there is no character in it. {fault}")
        elif main.type in files.ANIMATED_TYPES:
            name = str(main.properties.get("resource_name") or path.stem)
            asset = read_library(path, {name: main} if main.type == "Animation" else opener.library(main))
            if not asset.skeleton.joints.any():
                raise MotionMatchError(f"{path}: none of its tracks moves a bone. Name another file.")
        else:
            raise MotionMatchError(
                f"{path}: this is a {str(main.type)[:50]}. Name a scene, an AnimationLibrary or an Animation."
            )
    return replace(asset, notes=(*asset.notes, *opener.notes))


class _Opener:
    def __init__(self, imports: Mapping[Path, Path | None]) -> None:
        self._imports = imports
        self._opened: dict[Link, Resource | None] = {}
        self.notes: list[str] = []

    def scene(self, link: Link) -> Resource | None:
        """A character can do without the scene of its sword."""
        if link not in self._opened:
            self._opened[link] = None
            if not (path := files.locate(link)):
                self.notes.append(f"{files.missing(link)}.")
            elif path in self._imports:
                if imported := self._imports[path]:
                    self._opened[link] = files.parse(imported).main
                    if read_import_settings(path).has_script:
                        self.notes.append(f"{path.name} was read without its import script.")
            elif path.suffix.lower() in files.SUFFIXES:
                self._opened[link] = files.parse(path).main
            else:
                self.notes.append(f"{path.name} was left out, since only a plugin can import it.")
        return self._opened[link]

    def library(self, saved: Link | Resource | None) -> dict[str, Resource]:
        library = self._whole(saved)
        named = sorted(library.properties.get("_data", {}).items()) if library else []
        animations = {str(name): self._whole(animation) for name, animation in named if name != "RESET"}
        return {name: animation for name, animation in animations.items() if animation}

    def _whole(self, saved: Link | Resource | None) -> Resource | None:
        if isinstance(saved, Link) and not files.locate(saved):
            raise MotionMatchError(f"{saved.owner.parent}: {files.missing(saved)}. Put that file back.")
        return self.scene(saved) if isinstance(saved, Link) else saved
