"""The first Python that runs in Godot. The loader executes this file and calls `boot`.

A game waits for it, so it imports little. Until `_LibraryFinder` is in place there may be no zlib, so the
imports
at the top are of modules that an export does not compress.
"""

import gc
import os
import sys
from _collections_abc import Callable
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, FileFinder, ModuleSpec, SourceFileLoader

_SUFFIX = ".pyd" if sys.platform == "win32" else ".abi3.so"
_NODES = "addons.motion_match.nodes"
_CORE = "motion_match._native._core"


class _LibraryFinder:
    """A runtime keeps our compiled module apart from its package, which every platform shares.

    In an app for macOS, compiled modules end in .dylib, so that Godot's export signs them.
    """

    def __init__(self, home: str) -> None:
        self._paths = {_CORE: os.path.join(home, "native", "_core" + _SUFFIX)}
        for folder in os.path.join(home, "extensions"), os.path.join(home, "native"):
            for name, suffix in map(os.path.splitext, os.listdir(folder)):
                if suffix == ".dylib":
                    self._paths[_CORE if name == "_core" else name] = os.path.join(folder, name + suffix)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        path = self._paths.get(name)
        return ModuleSpec(name, ExtensionFileLoader(name, path), origin=path) if path else None


class _UncachedLoader(SourceFileLoader):
    def set_data(self, *_: object, **__: object) -> None:
        """Writes no __pycache__, which would name this machine's paths in a folder under version control."""


def boot(
    folder: str, settings_file: str, get_proc_address: int, library: int, initialization: int
) -> Callable[[], None]:
    """Makes the package and the add-on importable. `folder` is this file's.

    They are imported while Godot starts its servers. Then the loader calls the result, which starts the
    bridge.
    """
    folder, home = os.path.normpath(folder), os.path.normpath(os.path.dirname(settings_file))
    settings = dict(
        line.split("=", 1) for line in os.fsdecode(_read(settings_file)).splitlines() if "=" in line
    )
    if "package" not in settings:
        sys.meta_path.insert(0, _LibraryFinder(home))
    elif (packages := os.path.dirname(settings["package"])) not in sys.path:
        sys.path.insert(0, packages)
    scripts = None  # An exported game's modules were packed together.
    if not os.path.exists(root := os.path.join(folder, "game.zip")):
        root = os.path.dirname(os.path.dirname(folder))
        build, _, scripts = _read(os.path.join(folder, "build.txt")).decode().strip().partition(" ")
        if build != settings["build"]:
            raise ImportError(f"{folder} is of another version than the libraries that {settings_file} names")
        _let_run(sys.executable)
        _keep_uncached(os.path.join(root, "python"))

    # With the project itself on sys.path, a user's file could hide a standard module.
    # The project's own nodes are the modules of res://python/.
    for name in "addons", "python":
        sys.modules[name] = type(sys)(name)
        sys.modules[name].__path__ = [os.path.join(root, name)]

    import threading

    gc.disable()  # Importing makes many objects and no garbage.
    importer = threading.Thread(target=_import_ahead)
    importer.start()

    def finish() -> None:
        importer.join()
        if scripts is not None and import_module("motion_match.base.scripts_id").scripts_id() != scripts:
            raise ImportError(f"{folder} is of another version than the package that {settings_file} names")
        gc.freeze()  # Modules last as long as the game, so no collection need look at them.
        gc.enable()
        from addons.motion_match.bridge.lifecycle import start

        start(
            get_proc_address,
            library,
            initialization,
            [_NODES, "python"],
            ["addons.motion_match.editor.classes"],
        )

    return finish


def _import_ahead() -> None:
    try:
        import pkgutil

        import_module("addons.motion_match.bridge.lifecycle")
        for module in pkgutil.iter_modules(import_module(_NODES).__path__, f"{_NODES}."):
            import_module(module.name)
    except Exception:
        return  # The bridge will meet the same fault, and can report it.


def _keep_uncached(folder: str) -> None:
    def finder_for(path: str) -> FileFinder:
        if not os.path.join(path, "").startswith(os.path.join(folder, "")):
            raise ImportError
        return FileFinder(path, (_UncachedLoader, [".py"]))

    sys.path_hooks.insert(0, finder_for)


def _let_run(program: str) -> None:
    """Many ways of unzipping lose the permission, and the editor bakes and exports with this program."""
    if not os.access(program, os.X_OK):
        os.chmod(program, 0o755)


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()
