"""Puts the add-on in a Godot project, set up for this machine's Python."""

import os
import sys
import zlib
from pathlib import Path

from find_libpython import find_libpython

import motion_match
from motion_match.bundled import bundled
from motion_match.engine.project_settings import enable_plugin
from motion_match.errors import MotionMatchError
from motion_match.files import StrPath, write_atomically

_ADDON = "addons/motion_match"
_BIN = "bin/if it fails, run motion-match install"  # motion_match.gdextension says why.
_MOVED = {
    "motion_match.gdextension": f"{_BIN}/motion_match.gdextension",
    "native/loader.so": f"{_BIN}/motion_match_loader.pc.so",
}
_EXTENSION = f"res://{_ADDON}/{_BIN}/motion_match.gdextension"
_COPIED = {".py", ".gd", ".uid", ".gdextension", ".so", ".svg", ".cfg", ".gdshader", ".tscn"}
_FILE_LIST = "installed.txt"


def install(project: StrPath) -> Path:
    """Adds or updates the add-on, and returns its folder. `project` may also name its project.godot."""
    folder = _project_folder(Path(project).expanduser())
    source, target = bundled(_ADDON), folder / _ADDON
    if target.resolve() == source.resolve():
        raise MotionMatchError(
            f"{target}: this is the add-on's own source. Remove the link, and install again."
        )
    files = _addon_files(source)
    files["local.cfg"] = _local_settings(source)
    files[".gitignore"] = b"/local.cfg\n__pycache__/\n"
    _remove_outdated(target, set(files))
    files[_FILE_LIST] = "".join(f"{name}\n" for name in sorted(files)).encode()
    for name, data in files.items():
        _update(target / name, data)
    _announce_extension(folder)
    enable_plugin(folder, f"res://{_ADDON}/plugin.cfg")
    return target


def _project_folder(path: Path) -> Path:
    folder = (path.parent if path.name == "project.godot" else path).absolute()
    if not (folder / "project.godot").is_file():
        raise MotionMatchError(
            f"{path}: there is no project.godot here. Name a Godot project's folder, or make the project "
            "in Godot first."
        )
    return folder


def _addon_files(source: Path) -> dict[str, bytes]:
    files = {
        path.relative_to(source).as_posix(): path.read_bytes()
        for path in source.rglob("*")
        if path.suffix in _COPIED
    }
    if "native/loader.so" not in files:
        raise MotionMatchError(
            f"{source}: the add-on is not built. Run `python3 tools/dev.py demo`, or `scons`."
        )
    return {_MOVED.get(name, name): data for name, data in files.items()}


def _local_settings(source: Path) -> bytes:
    library = find_libpython()
    if not library or library.endswith(".a"):
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise MotionMatchError(
            f"{sys.executable}: this Python has no shared library, which Godot needs. Install it (on Debian "
            f"or Ubuntu, the package libpython{version}), or use a Python built with --enable-shared."
        )
    package = Path(motion_match.__file__).parent
    modules = [*package.glob("_native/_core*.so"), *source.glob("native/_addon*.so")]
    build = "-".join(f"{zlib.crc32(module.read_bytes()):08x}" for module in modules)
    return os.fsencode(
        "; Written by `motion-match install` for this machine. Keep it out of version control.\n"
        f"python={sys.executable}\nlibpython={library}\npackage={package}\nbuild={build}\n"
    )


def _remove_outdated(target: Path, current: set[str]) -> None:
    """Removes what an earlier version installed and this one lacks. Files that the user added stay."""
    if not (target / _FILE_LIST).is_file():
        return
    earlier = set((target / _FILE_LIST).read_text(encoding="utf-8", errors="replace").splitlines())
    for path in list(target.rglob("*")):
        if path.relative_to(target).as_posix() in earlier - current and path.is_file():
            try:
                path.unlink()
            except OSError as error:
                raise MotionMatchError(f"{path}: cannot remove it: {error.strerror}. Delete it.") from None


def _update(path: Path, data: bytes) -> None:
    """Replacing a library, rather than writing into it, is safe while Godot has it open."""
    if not path.is_file() or path.read_bytes() != data:
        write_atomically(path, [data])


def _announce_extension(project: Path) -> None:
    """Lets the project run before the editor has scanned it, and avoids a crash after the first import."""
    listing = project / ".godot" / "extension_list.cfg"
    lines = listing.read_bytes().splitlines() if listing.is_file() else []
    others = [line for line in lines if not line.startswith(f"res://{_ADDON}/".encode())]
    if _EXTENSION.encode() not in lines:
        write_atomically(listing, [line + b"\n" for line in [*others, _EXTENSION.encode()]])
