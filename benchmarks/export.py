"""An exported game: what the add-on adds to its size and its start-up.

The peer is the same empty scene, exported from a project without the add-on. Start-up ends at the first
frame: an exit waits for the headless audio driver, which sleeps 93 ms at a time.
"""

import os
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import Report
from motion_match.base.errors import MotionMatchError
from motion_match.cli.demo_project import run_headless
from motion_match.godot import find_godot
from motion_match.godot.install import install
from motion_match.godot.platforms import this_platform

_PRESET = """[preset.0]
name="Game"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release="{template}"
binary_format/architecture="{processor}"
"""
_SCENE = """[gd_scene format=3]
[sub_resource type="GDScript" id="main"]
script/source = "extends Node
func _process(_delta: float) -> void:
\tprinterr('first frame')
"
[node name="Main" type="Node"]
script = SubResource("main")
"""


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        games = {name: _export(Path(folder, name), name == "with") for name in ("without", "with")}
        sizes = {
            name: sum(path.stat().st_size for path in game.parent.rglob("*") if path.is_file()) / 1e6
            for name, game in games.items()
        }
        rounds = [
            {name: _start(game) for name, game in games.items()} for _ in range(1 if report.quick else 41)
        ]
    wall, cpu = (
        {name: statistics.median(times[name][clock] for times in rounds) for name in games}
        for clock in (0, 1)
    )
    rows = [(f"{name} the add-on", sizes[name], wall[name] * 1e3, cpu[name] * 1e3) for name in games]
    report.table(["one frame, then quit", "MB", "ms to the frame", "CPU ms in all"], rows)
    report.target("MB added", sizes["with"] - sizes["without"], at_most=20)
    report.target("ms added", (wall["with"] - wall["without"]) * 1e3, at_most=150)


def _export(folder: Path, with_addon: bool) -> Path:
    godot, project, game = find_godot(), folder / "project", folder / "game/game.bin"
    template = Path(os.environ.get("GODOT_RELEASE_TEMPLATE") or godot.with_name("godot-template-release"))
    if not template.is_file():
        raise MotionMatchError(
            "needs Godot's release template for Linux. Name it with GODOT_RELEASE_TEMPLATE."
        )
    project.mkdir(parents=True)
    game.parent.mkdir()
    (project / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    (project / "main.tscn").write_text(_SCENE)
    preset = _PRESET.format(template=template, processor=this_platform().processor)
    (project / "export_presets.cfg").write_text(preset)
    if with_addon:
        install(project)
    run_headless(godot, project, "--export-release", "Game", str(game))
    return game


def _start(game: Path) -> tuple[float, float]:
    """Seconds until its first frame, and seconds of CPU until its exit."""
    began, spent = time.perf_counter(), _children_time()
    command = ["timeout", "--signal=KILL", "60", str(game), "--headless", "--quit"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        lines = {line.strip(): time.perf_counter() for line in process.stderr or ()}
    log = "\n".join(lines)
    if process.returncode or "ERROR" in log or "first frame" not in lines:
        raise MotionMatchError(f"the exported game failed:\n{log}")
    return lines["first frame"] - began, _children_time() - spent


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
