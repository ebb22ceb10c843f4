"""Characters in Godot: whole frames of motion-matched Knights, against Knights that play one clip.

It runs headless, so drawing is left out. The time is the process's CPU time.
"""

import json
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import motion_match as mm
from benchmarks import Report
from motion_match.base.bundled import bundled
from motion_match.godot import find_godot
from motion_match.godot.install import install

_CLOCK = """
import time
from addons.motion_match.bridge import RefCounted, exposed

@exposed
class CpuClock(RefCounted):
    def seconds(self) -> float:
        return time.process_time()
"""
_CROWDS = {
    "still": "AnimationPlayer on one clip, standing in one place",
    "peer": "AnimationPlayer on one clip, moved by the game",
    "bare": "no animation: only the move, and Godot's own update of the skeleton",
    "direct": "`PLAYBACK_DIRECT`",
    "floor": "`PLAYBACK_DIRECT`, with a floor for the ground rays",
    "player": "`PLAYBACK_ANIMATION_PLAYER`",
    "instanced": "`MotionCrowd3D`, one thread, among 2,000",
    "world": "the same, with ground and avoidance",
}


def run(report: Report) -> None:
    count, turns, frames, instanced = (5, 1, 5, 9) if report.quick else (300, 40, 10, 2000)
    with tempfile.TemporaryDirectory() as folder:
        _make_project(Path(folder), report.data("kaykit_adventurers/Knight.glb"))
        log = _godot(
            folder, "--fixed-fps", "60", "-s", "crowds.gd", "--", *map(str, (count, turns, frames, instanced))
        )
    found = re.search(r"^seconds: (.*)", log, re.MULTILINE)
    if not found or "ERROR" in log:
        raise mm.MotionMatchError(f"the benchmark failed in Godot:\n{log}")
    seconds = json.loads(found[1])
    median = {key: statistics.median(times) for key, times in seconds.items()}
    slow = {key: statistics.quantiles(times, n=100)[-1] / median[key] for key, times in seconds.items()}
    for key in ("instanced", "world"):
        median[key] *= count / instanced
    report.table(
        [f"{count} Knights", "µs each", "against moved", "against standing", "99th percentile / median"],
        [
            (
                name,
                median[key] / count * 1e6,
                median[key] / median["peer"],
                median[key] / median["still"],
                slow[key],
            )
            for key, name in _CROWDS.items()
        ],
    )
    report.target("direct, against one clip", median["direct"] / median["peer"], at_most=0.8)
    report.target("through the player, against one clip", median["player"] / median["peer"], at_most=1.5)
    report.target("in a MotionCrowd3D, against one clip", median["instanced"] / median["peer"], at_most=0.055)
    report.target("with ground and avoidance", median["world"] / median["peer"], at_most=0.085)
    report.target("direct, the slowest frame in a hundred against the median", slow["direct"], at_most=2)


def _make_project(folder: Path, knight: Path) -> None:
    (folder / "project.godot").write_text("config_version=5\n", encoding="utf-8")
    (install(folder) / "nodes/cpu_clock.py").write_text(_CLOCK, encoding="utf-8")
    shutil.copyfile(knight, folder / knight.name)
    shutil.copyfile(Path(__file__).with_suffix(".gd"), folder / "crowds.gd")
    mm.bake(bundled("profiles/knight.json"), assets=knight.parent).save(folder / "knight.mmdb")
    _godot(str(folder), "--import")


def _godot(project: str, *arguments: str) -> str:
    command = [str(find_godot()), "--headless", "--path", project, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    return done.stdout + done.stderr
