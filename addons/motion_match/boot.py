"""The first Python that runs in Godot. The loader executes this file and calls `boot`."""

import os
import sys
import types
import zlib
from pathlib import Path


def boot(folder: str, get_proc_address: int, library: int, initialization: int) -> None:
    """Makes the package and the add-on importable, and starts the bridge."""
    addon = Path(folder)
    lines = os.fsdecode((addon / "local.cfg").read_bytes()).splitlines()
    settings = dict(line.split("=", 1) for line in lines if "=" in line)
    package = Path(settings["package"])

    # The two modules share C structs, so they must be the pair that `install` saw.
    modules = [*package.glob("_native/_core*.so"), *addon.glob("native/_addon*.so")]
    if "-".join(f"{zlib.crc32(module.read_bytes()):08x}" for module in modules) != settings["build"]:
        raise ImportError(f"{addon} was not installed from what is now in {package}")
    if str(package.parent) not in sys.path:
        sys.path.insert(0, str(package.parent))

    # With the project itself on sys.path, a user's file could hide a standard module.
    sys.modules["addons"] = types.ModuleType("addons")
    sys.modules["addons"].__path__ = [str(addon.parent)]
    # The project's own nodes are the modules of res://python/.
    sys.modules["python"] = types.ModuleType("python")
    sys.modules["python"].__path__ = [str(addon.parents[1] / "python")]

    from addons.motion_match.bridge.lifecycle import start

    packages = ["addons.motion_match.nodes", "python"]
    start(get_proc_address, library, initialization, packages, ["addons.motion_match.editor.classes"])
