"""What a bake is given: a profile, an animation file, a folder, or a list of files and folders."""

import os
from collections.abc import Iterable
from pathlib import Path

from motion_match.assets import find_files
from motion_match.baker.documents.animation_set import AnimationSet
from motion_match.baker.documents.finder import relative_path
from motion_match.baker.documents.loading import Recipe, make_recipe, read_recipe
from motion_match.baker.documents.profile import Profile
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes
from motion_match.base.json_reading import is_json

Source = StrPath | Iterable[StrPath]


def paths_of(source: Source) -> list[Path]:
    given = (
        [source]
        if isinstance(source, str | os.PathLike) or not isinstance(source, Iterable)
        else list(source)
    )
    if not given or not all(isinstance(path, str | os.PathLike) and os.fspath(path) for path in given):
        raise MotionMatchError("there is nothing to bake. Name a profile, or animation files or folders.")
    return [Path(path) for path in given]


def recipe_of(source: Source) -> Recipe:
    paths = paths_of(source)
    return read_recipe(paths[0]) if len(paths) == 1 and is_json(paths[0]) else recipe_of_files(paths)


def recipe_of_files(paths: list[Path]) -> Recipe:
    # A shell's * also picks up the paths and the licence that lie beside the clips.
    paths = [path for path in paths if not _is_companion(path)] or paths
    for path in paths:
        if is_json(path):
            raise MotionMatchError(f"{path}: name one profile, or animation files, but not both.")
        if not os.path.exists(path):  # noqa: PTH110 - unlike Path.exists, it takes any text
            read_bytes(path, 0)  # Raises the error that suggests a name.
    files = [Path(os.path.abspath(file)) for file in find_files(paths)]  # noqa: PTH100 - links keep their names
    folder = shared_folder(paths)
    animations = AnimationSet.model_construct(files=tuple(relative_path(file, folder) for file in files))
    name = files[0].stem if len(files) == 1 else folder.name or "character"
    return make_recipe(Profile(animations=animations), folder, name, "", {})


def shared_folder(paths: list[Path]) -> Path:
    folders = [os.path.abspath(path if path.is_dir() else path.parent) for path in paths]  # noqa: PTH100
    try:
        return Path(os.path.commonpath(folders))
    except ValueError:  # on several drives
        return Path(folders[0])


def _is_companion(path: Path) -> bool:
    name = path.name.lower()
    return not os.path.isdir(path) and (  # noqa: PTH112 - unlike Path.is_dir, it takes any text
        name.endswith((".motion.json", ".bin", ".md", ".png", ".jpg", ".import", ".mmdb"))
        or name.startswith(("license", "licence", "readme"))
    )
