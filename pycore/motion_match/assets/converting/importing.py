"""The models that a scene holds, as Godot's import makes them with their own settings.

The import runs in a project of its own, on copies that name no other file, so there is no script to run.
"""

import contextlib
import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from motion_match.assets.converting.cache import converted, entry_for, keep
from motion_match.assets.converting.programs import import_with_godot
from motion_match.assets.converting.textures import copy_collada, copy_fbx
from motion_match.assets.gltf.document import Document
from motion_match.assets.gltf.model_copy import copy_without_images
from motion_match.assets.resources import files
from motion_match.assets.resources.import_settings import read_import_settings
from motion_match.base.errors import MotionMatchError

# Only the bones and the animations are read, and these are most of an import's time.
_QUICK = ("meshes/generate_lods", "meshes/create_shadow_meshes", "meshes/ensure_tangents")


@contextlib.contextmanager
def imported(models: Sequence[Path], hash_model: Callable[[Path], str]) -> Iterator[dict[Path, Path | None]]:
    """Each one's binary scene or library, valid inside the block. None for a prop, which has no bones."""
    results: dict[Path, Path | None] = dict.fromkeys(models)
    waiting: dict[Path, tuple[str, Path]] = {}
    for model in filter(_may_move, results):
        settings = read_import_settings(model)
        settings.values |= dict.fromkeys(_QUICK, False)
        key = hashlib.sha256(f"{hash_model(model)}{settings.text()}".encode(errors="replace")).hexdigest()
        if _is_whole(entry := entry_for(key, ".scn")):
            results[model] = entry
        else:
            waiting[model] = settings.text(), entry
    if not waiting:
        yield results
        return
    with tempfile.TemporaryDirectory(prefix="motion-match-", ignore_cleanup_errors=True) as folder:
        copies = [_copy(model, Path(folder, str(number))) for number, model in enumerate(waiting)]
        for copy, (text, _) in zip(copies, waiting.values(), strict=True):
            Path(f"{copy}.import").write_text(text, encoding="utf-8", errors="replace")
        made = import_with_godot(copies, Path(folder), next(iter(waiting)))
        for (model, (_, entry)), result in zip(waiting.items(), made, strict=True):
            if isinstance(result, str):
                raise MotionMatchError(f"{model}: {result}. Export it again.")
            keep(result, entry)
            results[model] = result
        yield results


def _may_move(model: Path) -> bool:
    if model.suffix.lower() not in (".glb", ".gltf"):
        return True
    document = Document(model)
    return bool(document.items("skins") or document.items("animations"))


def _is_whole(entry: Path) -> bool:
    try:
        files.parse(entry)
    except MotionMatchError:
        return False
    with contextlib.suppress(OSError):
        entry.touch()
    return True


def _copy(model: Path, folder: Path) -> Path:
    """It keeps its name, which can end up in a node's or a clip's."""
    suffix = model.suffix.lower()
    copy = folder / f"{model.stem}{suffix if suffix in ('.fbx', '.dae') else '.glb'}"
    try:
        folder.mkdir()
        if suffix == ".fbx":
            copy_fbx(model, copy)
        elif suffix == ".dae":
            copy_collada(model, copy, textures=False)
        elif suffix == ".blend":
            with converted([model]) as glbs:
                shutil.copyfile(glbs[model].glb, copy)
        else:
            copy_without_images(Document(model), copy)
    except OSError as error:
        raise MotionMatchError(
            f"{folder}: cannot write there: {error.strerror}. Check the free space."
        ) from None
    return copy
