"""Trims a runtime for an exported game."""

import hashlib
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically
from motion_match.godot.interpreter import PORTABLE_SETTINGS
from motion_match.godot.platforms import PLATFORMS, Platform
from motion_match.godot.shipping import game_code
from motion_match.godot.shipping.mach_o import foreign_libraries
from motion_match.godot.shipping.runtimes import Runtime, assembled_folder, find_runtime, search_path
from motion_match.godot.shipping.stripping import stripped
from motion_match.godot.shipping.trees import Tree, contents, part, read_zip, under, write_folder, zipped

WORK_FOLDER = ".godot/motion_match/export"
# These are imported before zlib can be.
_STORED = {f"encodings/{name}.pyc" for name in ("__init__", "aliases", "utf_8")} | {
    f"{name}.pyc" for name in ("importlib/__init__", "warnings")
}
_UNUSED_DLLS = ("libcrypto", "libssl", "sqlite3", "libffi", "ffi-", "zlib1")


@dataclass
class Report:
    libraries: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    """Both go beside the game."""
    replacements: dict[str, str] = field(default_factory=dict)
    """By a resource's path, the file to pack in its place."""
    packed: dict[str, str] = field(default_factory=dict)
    """The same for files that the project lacks."""
    licenses: str = ""
    """For a game that has no folder of ours to hold them."""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def platforms_for(features: set[str]) -> list[Platform]:
    """Those of an export with these feature tags. A universal macOS export has two."""
    found = [
        each
        for each in PLATFORMS.values()
        if each.system in features and (each.processor in features or "universal" in features)
    ]
    if not found:
        raise MotionMatchError(
            f"Motion Match does not run on this platform, only on {', '.join(PLATFORMS)} and the web. "
            "For phones, export for the web."
        )
    return found


def stage(project: Path, features: set[str]) -> Report:
    """Makes what an export needs, in the project's .godot folder."""
    report = Report()
    try:
        platforms = platforms_for(features)
        for text, is_fatal in game_code.absent_imports(project):
            (report.errors if is_fatal else report.warnings).append(text)
        absent = []
        for platform in platforms:
            try:
                runtime = find_runtime(platform, project)
            except MotionMatchError as error:
                absent.append(str(error))
            else:
                _stage_one(runtime, project, report)
        (report.warnings if report.folders else report.errors).extend(absent)
    except (MotionMatchError, OSError) as error:
        report.errors.append(str(error))
    return report


def game_files(runtime: Runtime, project: Path) -> Tree:
    """The folder that goes beside the game. Only a project with Python of its own gets every module."""
    game, standard = game_code.game_modules(project), _standard_modules(runtime, project / WORK_FOLDER)
    extensions = {
        name: file
        for name, file in part(runtime.files, "extensions").items()
        if game_code.top_name(name) not in game_code.NOT_IN_GAMES and not name.startswith(_UNUSED_DLLS)
    }
    if not game_code.project_modules(project):
        names = game_code.reached_in(game, standard)
        game, standard = (
            {name: file for name, file in tree.items() if game_code.module_of(name) in names}
            for tree in (game, standard)
        )
        unused = sys.stdlib_module_names - names
        extensions = {
            name: file for name, file in extensions.items() if game_code.top_name(name) not in unused
        }
    modules = {name: file for name, file in part(runtime.files, "native").items() if name.startswith("_")}
    binaries = runtime.libraries | under("extensions", extensions) | under("native", modules)
    if runtime.platform.system == "macos":
        binaries = {signable(name): file for name, file in binaries.items()}
    return {
        **{name: stripped(contents(file)) for name, file in binaries.items()},
        **under("licenses", part(runtime.files, "licenses")),
        PORTABLE_SETTINGS: runtime.files[PORTABLE_SETTINGS],
        "python._pth": search_path("extensions", "stdlib.zip", "game.zip"),
        "boot.py": project / "addons/motion_match/boot.py",
        "stdlib.zip": zipped(standard, _STORED),
        "game.zip": zipped(game),
    }


def _stage_one(runtime: Runtime, project: Path, report: Report) -> None:
    platform, work = runtime.platform, project / WORK_FOLDER
    folder, library = work / f"motion_match.{platform.name}", work / platform.library_name("motion_match")
    files, loader = game_files(runtime, project), runtime.files[f"native/loader{platform.library_suffix}"]
    write_folder(files, folder)
    write_atomically(library, [contents(loader)])
    size = sum(len(contents(file)) for file in (*files.values(), loader))
    if needed := {name for file in files.values() for name in foreign_libraries(contents(file))}:
        report.warnings.append(
            f"The Python of {platform.name} needs {', '.join(sorted(needed))}, which a player's Mac lacks. "
            f"Delete {assembled_folder(platform)} if it is there, "
            f"and run `motion-match package --platform {platform.name}`."
        )
    report.libraries.append(library.as_posix())
    report.folders.append(folder.as_posix())
    report.notes.append(f"Added {size / 1e6:.1f} MB for {platform.name}, from {runtime.origin}.")


def _standard_modules(runtime: Runtime, work: Path) -> Tree:
    """Compiling takes seconds, so the result is kept for the next export."""
    sources = part(runtime.files, "stdlib")
    digest = hashlib.sha256(repr((sys.version, sorted(game_code.NOT_IN_GAMES))).encode())
    for name in sorted(sources):
        digest.update(name.encode() + contents(sources[name]))
    path = work / f"stdlib-{digest.hexdigest()[:16]}.zip"
    if not path.is_file():
        write_atomically(path, [zipped(game_code.standard_modules(sources))])
    return read_zip(path)


def signable(name: str) -> str:
    """Godot's export for macOS signs a library only if its name ends in .dylib."""
    return re.sub(r"\.[^/]*so$", ".dylib", name)
