"""Choosing the reader for a file."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from motion_match.assets import limits
from motion_match.assets.bvh import read_bvh
from motion_match.assets.converting.cache import Converted, converted, hash_source
from motion_match.assets.converting.importing import imported
from motion_match.assets.gltf.document import GLB_MAGIC, Document
from motion_match.assets.gltf.reader import read_gltf
from motion_match.assets.model import Asset
from motion_match.assets.resources import files as resource_files
from motion_match.assets.resources import reader as resources
from motion_match.assets.resources.import_settings import read_import_settings
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes
from motion_match.base.text import decode_text

_FORMATS = {
    ".bvh": "bvh",
    **dict.fromkeys((".glb", ".gltf", ".vrm"), "gltf"),
    **dict.fromkeys((".fbx", ".blend", ".dae"), "converted"),
    **dict.fromkeys(resource_files.SUFFIXES, "resource"),
}
ANIMATION_SUFFIXES = tuple(_FORMATS)
_SUFFIX_LIST = ", ".join(_FORMATS)


def load(path: StrPath) -> Asset:
    """Reads a file's skeleton and clips."""
    (asset,) = load_all([path])
    return asset


def load_all(paths: Iterable[StrPath]) -> Iterator[Asset]:
    """Reads the files one at a time, in order. Those that need Godot share one run of it."""
    files = [(path, _format(path)) for path in map(Path, paths)]
    needed = [file for path, kind in files if kind == "resource" for file in resources.needed_files(path)]
    with (
        converted([path for path, kind in files if kind == "converted"]) as glbs,
        imported(resources.models_in(needed), source_hash) as imports,
    ):
        for path, kind in files:
            if kind == "converted":
                asset = _read_converted(path, glbs[path])
            elif kind == "resource":
                asset = replace(resources.read_resource(path, imports), sha256=source_hash(path))
            else:
                asset = read_bvh(path) if kind == "bvh" else read_gltf(path)
            size = len(asset.skeleton.names) * sum(clip.duration for clip in asset.clips)
            limits.check(path, size, limits.BONE_SECONDS, "bones times seconds of motion")
            yield asset


def load_document(path: Path) -> Document | None:
    """The whole file as glTF, with its meshes, materials and images. None for BVH and Godot's own files."""
    if (kind := _format(path)) != "converted":
        return Document(path) if kind == "gltf" else None
    with converted([path], textures=True) as glbs:
        document = Document(glbs[path].glb)
    document.path = path  # For errors. All its data is embedded.
    return document


def source_hash(path: StrPath) -> str:
    """What `load(path).sha256` would be, without reading the animation."""
    path = Path(path)
    if (kind := _format(path)) == "resource":
        return resources.hash_resource(path, source_hash)
    return Document(path).sha256() if kind == "gltf" else hash_source(path)


def parts_of(path: Path) -> list[Path]:
    """The other files that a change to would change what is read from this one, buffers apart."""
    needed = _needed_files(path)
    models = resources.models_in([*needed, path] if path.suffix.lower() == ".blend" else needed)
    return [*needed, *(file for model in models for file in read_import_settings(model).files)]


def find_files(paths: Iterable[StrPath]) -> list[Path]:
    """The paths, each once, with a folder replaced by the animation files in and below it, sorted."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        files = _files_under(path) if os.path.isdir(path) else [path]  # noqa: PTH112 - takes any text
        if not files:
            raise MotionMatchError(
                f"{path}: the folder holds no animation file ({_SUFFIX_LIST}). Check the path."
            )
        for file in files:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def is_animation_file(path: Path) -> bool:
    """By its name, except that one of Godot's own must hold bones or their animations."""
    kind = _FORMATS.get(path.suffix.lower())
    return resources.holds_motion(path) if kind == "resource" else bool(kind)


def _needed_files(path: Path) -> list[Path]:
    return resources.needed_files(path) if _FORMATS.get(path.suffix.lower()) == "resource" else []


def _read_converted(path: Path, conversion: Converted) -> Asset:
    try:
        return replace(read_gltf(conversion.glb), path=path, sha256=conversion.source_hash)
    except MotionMatchError as error:
        raise MotionMatchError(str(error).replace(str(conversion.glb), str(path))) from None


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise MotionMatchError(f"{error.filename}: cannot list it: {error.strerror}. Check its permissions.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__MACOSX"]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    wanted = list(filter(is_animation_file, files))
    # What a scene or a library brings in is read through it.
    parts = {os.path.realpath(part) for file in wanted for part in _needed_files(file)}
    return sorted((file for file in wanted if os.path.realpath(file) not in parts), key=Path.as_posix)


def _format(path: Path) -> str:
    """By the file's first bytes where they tell, since BVH is often saved as .txt, and else by its name."""
    try:
        if not path.is_file():
            raise OSError
        with path.open("rb") as file:
            head = file.read(512)
    except (OSError, ValueError):
        head = read_bytes(path, limits.FILE_BYTES)  # Raises the error that says why.
    if not head:
        raise MotionMatchError(f"{path}: the file is empty. Copy or export it again.")
    if head.startswith(b"version https://git-lfs"):
        raise MotionMatchError(f"{path}: this is a Git LFS pointer, not the file. Run `git lfs pull`.")
    if head.startswith(GLB_MAGIC):
        return "gltf"
    if resource_files.is_godots(head):
        return "resource"
    if decode_text(head).lstrip().upper().startswith("HIERARCHY"):
        return "bvh"
    if path.suffix.lower() not in _FORMATS:
        raise MotionMatchError(f"{path}: this is not an animation file. Name one of these: {_SUFFIX_LIST}.")
    return _FORMATS[path.suffix.lower()]
