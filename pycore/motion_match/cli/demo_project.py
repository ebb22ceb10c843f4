"""Gets the demo's Godot project ready to open: the add-on, the models and their databases."""

import contextlib
import hashlib
import json
import re
import subprocess
import threading
from collections.abc import Callable, Mapping
from itertools import islice
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

from motion_match.baker.documents.finder import Finder
from motion_match.baker.pipeline import bake
from motion_match.base.bundled import bundled, cache_folder, is_checkout
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically
from motion_match.cli import kaykit
from motion_match.godot.install import install

MANNEQUIN = "mannequin"
KAYKIT_CHARACTERS = {"knight": "Knight.glb", "knight_hands": "Knight.glb", "barbarian": "Barbarian.glb"}

_ERROR = re.compile(r"^(?:\w+ )*ERROR: ")
_HEADLESS_SECONDS = 300
_PRESET = """[preset.0]
name="{platform}"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.0.options]
"""


def find_models(assets: Path | None, required: bool) -> dict[str, Path]:
    """Each character that can be baked, and its model. If `required`, `assets` must add to the mannequin."""
    models = {MANNEQUIN: bundled(f"demo_project/characters/{MANNEQUIN}.glb")}
    if not models[MANNEQUIN].is_file():
        raise MotionMatchError(f"{models[MANNEQUIN]}: it is not built yet. Run `python3 tools/dev.py demo`.")
    finder = Finder(bundled("profiles"), assets)
    for name, file in KAYKIT_CHARACTERS.items():
        if model := finder.look_for(file, finder.folder):
            models[name] = model
    if required and len(models) == 1:
        raise MotionMatchError(
            f"{assets}: there is no {' or '.join(kaykit.MODELS)} in this folder. "
            "Name the folder of KayKit's Adventurers pack, or give --download instead."
        )
    return models


def folder() -> Path:
    return bundled("demo_project") if is_checkout() else _working_copy()


def prepare(godot: Path, models: dict[str, Path], tell: Callable[[str], object]) -> Path:
    """Returns the project's folder."""
    project = folder()
    install(project)
    for name, model in models.items():
        tell(f"Baking {name}")
        bake(bundled(f"profiles/{name}.json"), assets=model.parent).save(project / f"characters/{name}.mmdb")
        copy, data = project / f"characters/{name}.glb", model.read_bytes()
        if not copy.is_file() or copy.read_bytes() != data:
            write_atomically(copy, [data])
    bake(bundled("profiles/three_loops.json")).save(project / "characters/three_loops.mmdb")
    tell(f"Importing {project}")
    run_headless(godot, project, "--import")
    return project


def run_headless(godot: Path, project: Path, *arguments: str) -> str:
    """Returns Godot's log. After a script's error Godot would run on, or exit with 0, so it is stopped."""
    command: list[str | Path] = [godot, "--headless", "--no-header", "--path", project, *arguments]
    lines: list[str] = []
    with subprocess.Popen(
        command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, text=True, errors="replace"
    ) as process:
        deadline = threading.Timer(_HEADLESS_SECONDS, process.kill)
        deadline.start()
        try:
            log = (re.sub(r"\x1b\[[\d;]*m", "", line) for line in process.stdout or ())
            for line in log:
                if _ERROR.match(line):
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(0.5)  # for the lines that say where
                    process.kill()
                    raise MotionMatchError(f"{project}: Godot reported:\n{line}{''.join(islice(log, 8))}")
                lines.append(line)
            if status := process.wait():
                raise MotionMatchError(
                    f"{project}: Godot ended with status {status}:\n{''.join(lines[-20:])}"
                )
        finally:
            deadline.cancel()
            process.kill()
    return "".join(lines)


def export_release(
    godot: Path,
    project: Path,
    platform: str,
    template: Path | None,
    options: Mapping[str, object],
    game: Path,
) -> None:
    """It replaces the project's export presets. With no `template`, Godot takes the installed one."""
    values = {"custom_template/release": template.absolute().as_posix() if template else "", **options}
    lines = "".join(f"{key}={json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    (project / "export_presets.cfg").write_text(_PRESET.format(platform=platform) + lines, encoding="utf-8")
    run_headless(godot, project, "--export-release", platform, str(game))


def _working_copy() -> Path:
    """An installed package may be read-only. Each version of the demo gets a copy, and edits to it stay."""
    source = bundled("demo_project")
    files = {
        path.relative_to(source): path.read_bytes() for path in sorted(source.rglob("*")) if path.is_file()
    }
    project = cache_folder() / f"demo-{hashlib.sha256(b''.join(files.values())).hexdigest()[:8]}"
    for name, data in files.items():
        if not (project / name).exists():
            write_atomically(project / name, [data])
    return project
