"""An exported game: what the add-on adds to its size and its start-up.

The peer is the same empty scene, exported from a project without the add-on. Start-up ends at the first
frame: an exit waits for the headless audio driver, which sleeps 93 ms at a time.
"""

import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import Report
from benchmarks._games import export
from motion_match.base.errors import MotionMatchError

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
    report.target("MB added", sizes["with"] - sizes["without"], at_most=8)
    report.target("ms added", (wall["with"] - wall["without"]) * 1e3, at_most=150)


def _export(project: Path, with_addon: bool) -> Path:
    project.mkdir()
    (project / "main.tscn").write_text(_SCENE)
    return export(project, with_addon=with_addon)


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
