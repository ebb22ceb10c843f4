"""The web's runtime as a folder, which the cache or a release holds.

- build.txt: the C that it was built from
- motion_match.web.threads.wasm, motion_match.web.nothreads.wasm
- modules.bin: the standard library and our own modules, compiled
- licenses.txt
"""

from pathlib import Path

from motion_match.base.bundled import bundled, cache_folder
from motion_match.base.errors import MotionMatchError
from motion_match.godot.c_sources import build_id

WEB = "web"
IN_ADDON = f"addons/motion_match/platforms/{WEB}"
BUILD, MODULES, LICENSES = "build.txt", "modules.bin", "licenses.txt"


def library_name(variant: str) -> str:
    """As motion_match.gdextension has it."""
    return f"motion_match.web.{variant}.wasm"


def assembled_folder() -> Path:
    return cache_folder() / "runtimes" / f"{WEB}-{build_id()}"


def is_current(folder: Path) -> bool:
    return (folder / BUILD).is_file() and (folder / BUILD).read_bytes() == build_id().encode()


def find_runtime(project: Path | None = None) -> Path:
    """One that was built on this machine, else one that came with a release."""
    for folder in assembled_folder(), *([project / IN_ADDON] if project else []), bundled(IN_ADDON):
        if is_current(folder):
            return folder
    raise MotionMatchError(
        "There is no Motion Match runtime for the web. Unzip this version's add-on for the web into the "
        "project, "
        "or run `motion-match package --platform web` (in a checkout, `python3 tools/dev.py web`)."
    )
