"""Checks of a Godot project: the add-on's set-up, the files that it loads, and its exports."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from motion_match.baker.documents.finder import Finder
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.cels.graph import checked_definitions
from motion_match.cels.parse import DEPTH_LIMIT
from motion_match.godot import find_godot, install
from motion_match.godot.interpreter import PORTABLE_SETTINGS, read_settings
from motion_match.godot.platforms import this_platform
from motion_match.godot.shipping import game, game_code
from motion_match.godot.shipping.runtimes import BUNDLED_RUNTIMES, find_runtime
from motion_match.project.doctor.findings import Finding, attempt
from motion_match.project.staleness import changed_sources, stale_sources
from motion_match.runtime.database import load

_SYSTEMS = {"Linux": "linux", "Linux/X11": "linux", "Windows Desktop": "windows", "macOS": "macos"}
_PROBE = """extends SceneTree
func _init() -> void:
	print("@started ", ClassDB.class_exists("MotionMatcherNode"))
	quit()
"""


def check_project(project: Path) -> Iterator[Finding]:
    set_up = attempt("add-on", partial(_set_up, project))
    yield set_up
    if set_up.status == "ok":
        yield attempt("editor plugin", partial(_plugin, project))
        yield from _start(project)
    yield from _tracked_settings(project)
    for path in project_files(project):
        if path.suffix.lower() == ".mmdb":
            yield check_database(project, path)
        elif path.name.lower().endswith(".cels.json"):
            yield attempt("cel graph", partial(_graph, path))
    yield from _exports(project)


def _set_up(project: Path) -> str:
    addon, fix = project / install.ADDON, f'Run `motion-match install "{project}"`.'
    settings = read_settings(addon / install.LOCAL_SETTINGS)
    if not addon.is_dir():
        raise MotionMatchError(f"It is not in this project. {fix}")
    if not settings:
        bundled = project / BUNDLED_RUNTIMES / this_platform().name
        if (bundled / PORTABLE_SETTINGS).is_file():
            return f"self-contained, with the Python in {bundled}"
        raise MotionMatchError(f"It is not set up on this machine. {fix}")
    for key in "python", "libpython", "package":
        if not settings.get(key) or not Path(settings[key]).exists():
            raise MotionMatchError(f"Its {key}, {settings.get(key)}, is no longer there. {fix}")
    wanted = install.shared_files() | install.machine_files()
    for name in ".gitignore", install.LOCAL_SETTINGS:
        del wanted[name]
    for name, data in sorted(wanted.items()):
        if not (addon / name).is_file():
            raise MotionMatchError(f"{name} is missing. {fix}")
        if (addon / name).read_bytes().replace(b"\r\n", b"\n") != data.replace(b"\r\n", b"\n"):
            raise MotionMatchError(f"{name} was edited, or is of another version. {fix}")
    return f"up to date, and runs on {settings['python']}"


def _plugin(project: Path) -> str:
    if f'"{install.PLUGIN}"'.encode() not in (project / "project.godot").read_bytes():
        raise MotionMatchError(
            "It is off, so there is no dock and exports fail. "
            "Enable Motion Match in Project Settings > Plugins."
        )
    return "enabled"


def _start(project: Path) -> Iterator[Finding]:
    """In a project of links to the add-on and the Python nodes, so that none of the game's scripts run."""
    try:
        godot = find_godot()
    except MotionMatchError:
        return  # The machine's checks say so.
    with tempfile.TemporaryDirectory(prefix="motion-match-") as name:
        trial = Path(name)
        (trial / "addons").mkdir()
        for folder in filter(lambda each: (project / each).is_dir(), (install.ADDON, game_code.PROJECT_CODE)):
            try:
                (trial / folder).symlink_to(project / folder, target_is_directory=True)
            except OSError:  # Windows lets few users make links.
                shutil.copytree(project / folder, trial / folder)
        (trial / "project.godot").write_text("config_version=5\n")
        (trial / "probe.gd").write_text(_PROBE)
        install.announce_extension(trial)
        command = [str(godot), "--headless", "--no-header", "--path", name, "--log-file", str(trial / "log")]
        try:
            done = subprocess.run([*command, "-s", "probe.gd"], capture_output=True, timeout=120)
        except subprocess.TimeoutExpired:
            yield Finding("error", "start", "Godot did not finish starting. Open the project to see why.")
            return
    log = re.sub(r"\x1b\[[\d;]*m", "", done.stderr.decode(errors="replace")).replace(name, str(project))
    if b"@started true" in done.stdout and not re.search(r"(?m)^ERROR: ", log):
        yield Finding("ok", "start", "Godot starts the add-on")
    else:
        yield Finding("error", "start", log.strip()[:2000] or f"Godot ended with status {done.returncode}.")


def _tracked_settings(project: Path) -> Iterator[Finding]:
    name = f"{install.ADDON}/{install.LOCAL_SETTINGS}"
    if (git := shutil.which("git")) and subprocess.run(
        [git, "ls-files", name], cwd=project, capture_output=True
    ).stdout:
        yield Finding(
            "warning", "version control", f"{name} holds this machine's paths. Run `git rm --cached {name}`."
        )


def project_files(project: Path) -> Iterator[Path]:
    """Those that Godot sees."""
    for folder, inner, files in os.walk(project):
        ignored = ".gdignore" in files
        inner[:] = [] if ignored else sorted(name for name in inner if not name.startswith("."))
        yield from () if ignored else (Path(folder, name) for name in sorted(files))


def check_database(project: Path, path: Path) -> Finding:
    try:
        database = load(path)
        stale = changed_sources(database.sources, Finder(path.parent, None))
        if not stale and (profile := path.with_suffix(".json")).name in database.sources:
            stale = stale_sources(database.sources, profile)
    except MotionMatchError as error:
        return Finding("error", "database", str(error))
    name = path.relative_to(project).as_posix()
    # Sources are often kept outside the project, so one that is not found is no fault.
    if changed := [source for source, state in stale.items() if state == "changed"]:
        return Finding(
            "warning", "database", f"{name}: {changed[0]} has changed since the bake. Bake it again."
        )
    if new := [source for source, state in stale.items() if state == "new"]:
        return Finding("warning", "database", f"{name}: {new[0]} is new since the bake. Bake it again.")
    return Finding("ok", "database", f"{name}, {len(database):,} poses")


def _graph(path: Path) -> str:
    checked_definitions(read_json(path, depth_limit=DEPTH_LIMIT), str(path))
    return path.name


def _exports(project: Path) -> Iterator[Finding]:
    try:
        for text, is_fatal in game_code.absent_imports(project):
            yield Finding("error" if is_fatal else "warning", "Python nodes", text)
    except MotionMatchError as error:
        yield Finding("error", "Python nodes", str(error))
    presets = project / "export_presets.cfg"
    text = presets.read_text(encoding="utf-8", errors="replace") if presets.is_file() else ""
    for preset in re.split(r"(?m)^\[preset\.\d+\]", text)[1:]:
        values = dict(re.findall(r'(?m)^(name|platform|binary_format/architecture) *= *"(.*)"', preset))
        system = _SYSTEMS.get(values.get("platform", ""), "")
        processor = values.get("binary_format/architecture", "universal" if system == "macos" else "x86_64")
        check = partial(_runtimes, project, {system, processor})
        yield attempt(f'export "{values.get("name", "")}"', check, "warning")


def _runtimes(project: Path, features: set[str]) -> str:
    return "; ".join(f"from {find_runtime(each, project).origin}" for each in game.platforms_for(features))
