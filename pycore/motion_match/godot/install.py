"""Puts the add-on in a Godot project, set up for this machine's Python."""

import os
import sys
from pathlib import Path

from motion_match.base.bundled import PACKAGE, bundled
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, write_atomically
from motion_match.base.scripts_id import scripts_id
from motion_match.godot.c_sources import build_id
from motion_match.godot.interpreter import shared_library
from motion_match.godot.platforms import Platform, this_platform
from motion_match.godot.project_settings import enable_plugin

ADDON = "addons/motion_match"
PLUGIN = f"res://{ADDON}/plugin.cfg"
LOCAL_SETTINGS = "local.cfg"
_BIN = "bin/if it fails, run motion-match install"  # motion_match.gdextension says why.
_MOVED = {"motion_match.gdextension": f"{_BIN}/motion_match.gdextension"}
_EXTENSION = f"res://{ADDON}/{_BIN}/motion_match.gdextension"
_COPIED = {".py", ".gd", ".uid", ".gdextension", ".svg", ".cfg", ".gdshader", ".tscn", ".md"}
_FILE_LIST = "installed.txt"
_IGNORED = f"""\
# `motion-match install` writes these for each machine.
/{LOCAL_SETTINGS}
/bin/*/*motion_match_loader.*
__pycache__/
"""


def install(project: StrPath) -> Path:
    """Adds or updates the add-on, and returns its folder. `project` may also name its project.godot."""
    folder = project_folder(project)
    target = folder / ADDON
    if target.resolve() == bundled(ADDON).resolve():
        raise MotionMatchError(
            f"{target}: this is the add-on's own source. Remove the link, and install again."
        )
    files = shared_files()
    if not (target / "platforms").is_dir():  # A self-contained add-on's libraries belong in version control.
        files[".gitignore"] = _IGNORED.encode()
    own = machine_files()
    _remove_outdated(target, {*files, *own})
    files[_FILE_LIST] = "".join(f"{name}\n" for name in sorted(files)).encode()
    for name, data in (files | own).items():
        _update(target / name, data)
    announce_extension(folder)
    enable_plugin(folder, PLUGIN)
    return target


def project_folder(project: StrPath) -> Path:
    path = Path(project).expanduser()
    folder = (path.parent if path.name == "project.godot" else path).absolute()
    if not (folder / "project.godot").is_file():
        raise MotionMatchError(
            f"{path}: there is no project.godot here. Name a Godot project's folder, or make the project "
            "in Godot first."
        )
    return folder


def shared_files() -> dict[str, bytes]:
    """The add-on's files that are the same on every machine, by their names in its folder."""
    source = bundled(ADDON)
    files = {
        path.relative_to(source).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in source.rglob("*")
        if path.suffix in _COPIED
    }
    files["build.txt"] = f"{build_id()} {scripts_id()}".encode()
    files[".gitignore"] = f"/{LOCAL_SETTINGS}\n__pycache__/\n".encode()
    return {_MOVED.get(name, name): data for name, data in files.items()}


def machine_files() -> dict[str, bytes]:
    """The rest: this machine's loader, and the file that names its Python."""
    platform, source = this_platform(), bundled(ADDON)
    loader = source / f"native/loader{platform.library_suffix}"
    if not loader.is_file():
        raise MotionMatchError(
            f"{source}: the add-on is not built. Run `python3 tools/dev.py demo`, or `scons`."
        )
    settings = {
        "python": sys.executable,
        "libpython": shared_library(),
        "package": PACKAGE,
        "build": build_id(),
    }
    text = "; Written by `motion-match install` for this machine. Keep it out of version control.\n"
    text += "".join(f"{key}={value}\n" for key, value in settings.items())
    return {loader_name(platform): loader.read_bytes(), LOCAL_SETTINGS: os.fsencode(text)}


def loader_name(platform: Platform) -> str:
    return f"{_BIN}/{platform.library_name('motion_match_loader')}"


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
    """Replacing a library, rather than writing into it, is safe while Godot has it open. Windows refuses."""
    if path.is_file() and path.read_bytes() == data:
        return
    try:
        write_atomically(path, [data])
    except MotionMatchError as error:
        if path.suffix == ".dll":
            raise MotionMatchError(f"{error} If Godot has the project open, close it.") from None
        raise


def announce_extension(project: Path) -> None:
    """Lets the project run before the editor has scanned it, and avoids a crash after the first import."""
    listing = project / ".godot" / "extension_list.cfg"
    lines = listing.read_bytes().splitlines() if listing.is_file() else []
    others = [line for line in lines if not line.startswith(f"res://{ADDON}/".encode())]
    if _EXTENSION.encode() not in lines:
        write_atomically(listing, [line + b"\n" for line in [*others, _EXTENSION.encode()]])
