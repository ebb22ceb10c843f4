"""Running Godot and Blender."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from motion_match.assets.converting.textures import check_fbx, copy_collada, copy_fbx
from motion_match.assets.resources.import_settings import read_import_settings
from motion_match.base.errors import MotionMatchError
from motion_match.godot import find_godot

SCRIPT = Path(__file__).with_name("to_glb.gd")
_SECONDS_A_FILE = 300

# What Godot's own import of a .blend passes to the exporter, as far as it bears on bones and clips:
# an option, its default, and the import setting and the value of that which turn it the other way.
_BLENDER_OPTIONS = (
    ("use_visible", False, "nodes/visible", 1),
    ("use_renderable", False, "nodes/visible", 2),
    ("use_active_collection", False, "nodes/active_collection_only", True),
    ("export_apply", True, "nodes/modifiers", 0),
    ("export_skins", True, "meshes/skins", 0),
    ("export_def_bones", False, "meshes/export_bones_deforming_mesh_only", True),
    ("export_frame_range", True, "animation/limit_playback", False),
    ("export_force_sampling", True, "animation/always_sample", False),
    ("export_nla_strips", True, "animation/group_tracks", False),
)
BLENDER_SCRIPT = """
import bpy, json, sys
target, options = sys.argv[-2], json.loads(sys.argv[-1])
if bpy.context.object and bpy.context.object.mode != "OBJECT":
    bpy.ops.object.mode_set(mode="OBJECT")
if bpy.data.libraries:
    open(target + ".linked", "w").close()
if bpy.app.version >= (3, 6):
    options["export_animation_mode"] = "ACTIONS" if options.pop("export_nla_strips") else "ACTIVE_ACTIONS"
bpy.ops.export_scene.gltf(filepath=target, export_format="GLB", export_yup=True, **options)
"""


def blender_options(source: Path) -> dict[str, bool]:
    """Those that the import settings of a .blend, if it has any, change from Godot's defaults."""
    chosen = read_import_settings(source).values
    return {
        option: not default
        for option, default, setting, other in _BLENDER_OPTIONS
        if chosen.get(f"blender/{setting}") == other
    }


def convert_with_godot(sources: Sequence[Path], folder: Path, *, textures: bool) -> list[Path | str]:
    """For each source, its GLB in the empty `folder`, or why there is none."""
    command, environment = _empty_project(folder, sources[0])
    jobs = []
    for number, source in enumerate(sources):
        name = source.absolute().as_posix()
        if source.suffix.lower() != ".fbx":
            # Only the editor reads Collada, and only inside a project.
            copy_collada(source, folder / f"{number}.dae", textures=textures)
            name = f"res://{number}.dae"
        elif textures:
            check_fbx(source)
        else:
            (copy := folder / f".{number}" / source.name).parent.mkdir()
            copy_fbx(source, copy)
            name = copy.as_posix()
        jobs.append({"source": name, "target": f"res://{number}.glb"})
    if any(job["source"].startswith("res://") for job in jobs):
        _run([*command, "--import"], len(jobs), environment)
    shutil.copyfile(SCRIPT, folder / SCRIPT.name)
    request = json.dumps({"jobs": jobs, "textures": textures}, ensure_ascii=False)
    (folder / "jobs.json").write_text(request, encoding="utf-8", errors="replace")
    log = _run([*command, "--script", SCRIPT.name], len(jobs), environment)
    results: list[Path | str] = []
    for number, job in enumerate(jobs):
        said = log.partition(f"Converting {job['target']}")[2].partition("Converting res://")[0]
        target = folder / f"{number}.glb"
        results.append(target if target.is_file() else f"Godot could not read it{_complaint(said)}")
    return results


def import_with_godot(copies: Sequence[Path], folder: Path, source: Path) -> list[Path | str]:
    """What the editor's import makes of each file below `folder`, or why it made nothing."""
    command, environment = _empty_project(folder, source)
    log = _run([*command, "--import"], len(copies), environment)
    results: list[Path | str] = []
    for copy in copies:
        name = f"res://{copy.relative_to(folder).as_posix()}".encode(errors="replace")
        made = folder.glob(f".godot/imported/*-{hashlib.md5(name, usedforsecurity=False).hexdigest()}.*")
        found = (path for path in made if path.suffix != ".md5")
        results.append(next(found, f"Godot could not import it{_complaint(log)}"))
    return results


def _empty_project(folder: Path, source: Path) -> tuple[list[str], dict[str, str]]:
    """The command and the environment that run Godot in it."""
    try:
        godot = find_godot()
    except MotionMatchError as error:
        raise MotionMatchError(f"{source}: this format is read through Godot. {error}") from None
    (folder / "project.godot").write_text("config_version=5\n")
    # Keeps the run out of the user's editor settings. On macOS, Godot reads none of these.
    homes = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA")
    environment = os.environ | dict.fromkeys(homes, str(folder / ".home"))
    return [str(godot), "--headless", "--path", str(folder)], environment


def convert_with_blender(source: Path, target: Path, *, textures: bool) -> Path | str:
    """The GLB that Godot's import would have Blender write, or why there is none. Its scripts do not run."""
    defaults = {option: default for option, default, _, _ in _BLENDER_OPTIONS}
    materials = {"export_materials": "EXPORT" if textures else "NONE"}
    options = json.dumps(defaults | blender_options(source) | materials)
    command = [_find_blender(source), "--background", "--factory-startup", "--disable-autoexec"]
    command += [str(source.absolute()), "--python-expr", BLENDER_SCRIPT, "--", str(target), options]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    # Distributions' builds of Blender take the first Python on PATH for their own.
    environment["PATH"] = os.defpath + os.pathsep + environment.get("PATH", "")
    log = _run(command, 1, environment)
    return target if target.is_file() else f"Blender could not export it{_complaint(log)}"


def _find_blender(source: Path) -> str:
    named = os.environ.get("BLENDER")
    usual = ["blender", "/Applications/Blender.app/Contents/MacOS/Blender"]
    for candidate in [named] if named else [*_blenders_known_to_godot(), *usual]:
        if found := shutil.which(candidate):
            return found
    fault = f"BLENDER is {named}, which is not a program" if named else "it was not found"
    raise MotionMatchError(
        f"{source}: a .blend file needs Blender, and {fault}. "
        "Set BLENDER to its executable, put it on PATH, or export a .glb from Blender."
    )


def _blenders_known_to_godot() -> list[str]:
    import platformdirs  # The build imports this module, and has no platformdirs.

    paths = []
    for name in ("godot", "Godot"):
        folder = platformdirs.user_config_path(name, appauthor=False, roaming=True)
        for settings in sorted(folder.glob("editor_settings-4*.tres"), reverse=True):
            text = settings.read_text(encoding="utf-8", errors="replace")
            paths += re.findall(r'^filesystem/import/blender/blender_path = "(.+)"', text, re.MULTILINE)
    return paths


def _run(command: list[str], files: int, environment: dict[str, str]) -> str:
    """All that the program printed. Its exit status says nothing about any one file."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            timeout=_SECONDS_A_FILE * files,
        )
    except subprocess.TimeoutExpired as error:
        return (error.stdout or b"").decode(errors="replace") + "\nERROR: it took too long"
    except OSError as error:
        raise MotionMatchError(
            f"{command[0]}: it does not start: {error.strerror}. Install it again."
        ) from None
    return done.stdout.decode(errors="replace")


def _complaint(log: str) -> str:
    found = re.search(r"^\w*error: *(.+)", log, re.IGNORECASE | re.MULTILINE)
    return f" ({found[1].strip().rstrip('.')[:200]})" if found else ""
