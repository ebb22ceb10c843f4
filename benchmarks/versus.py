"""Against an AnimationTree: the Knight's frames, spawns and start in a release export, and common calls.

Each figure comes from a new process, and the ways take turns. The tree's game is exported without the add-on.
"""

import json
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import motion_match as mm
from benchmarks import Report
from benchmarks._games import export
from motion_match.base.bundled import bundled

_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://versus.gd" id="1"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
"""
_WAYS = ("tree", "direct", "player")
_TESTS = {"frames": (*_WAYS, "floor", "unseen"), "spawns": _WAYS, "start": _WAYS, "calls": ("direct",)}
_ROWS = {
    "frame": ("a frame", 0.4, 0.65),
    "first": ("spawning the first of a kind", 5, 5),
    "other": ("spawning another", 1.5, 1.5),
    "again": ("spawning after the last was freed", 5, 5),
    "pooled": ("putting a pooled one back", 1.2, 1.2),
    "start": ("starting the game", 1.3, 1.3),
}
_CALLS = {"required_tags": 5, "get_action": 1, "restore_state": 30, "get_bone_position": 1}


def run(report: Report) -> None:
    counts = {"frames": 100, "spawns": 15, "start": 1, "calls": 4000}
    found: dict[tuple[str, str], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        knight = report.data("kaykit_adventurers/Knight.glb")
        games = {ours: _game(Path(folder, f"game{ours:d}"), knight, ours) for ours in (False, True)}
        for _ in range(1 if report.quick else 3):
            for test, ways in _TESTS.items():
                for way in ways:
                    game = games[way not in ("tree", "floor")]
                    for name, value in _play(game, way, test, 2 if report.quick else counts[test]).items():
                        found[name, way].append(value)
    times = {key: statistics.median(values) for key, values in found.items()}
    ratios = {(name, way): times[name, way] / times[name, "tree"] for name in _ROWS for way in _WAYS}
    report.table(
        ["the Knight", "AnimationTree, µs", "direct, over that", "through the player"],
        [
            (row[0], times[name, "tree"], ratios[name, "direct"], ratios[name, "player"])
            for name, row in _ROWS.items()
        ],
    )
    floor = times["frame", "floor"] / times["frame", "tree"]
    report.table(["a frame with no animation, over the tree's"], [[floor]])
    for name, (title, *limits) in _ROWS.items():
        for way, limit in zip(_WAYS[1:], limits, strict=True):
            report.target(f"{title}, {way}", ratios[name, way], at_most=limit)
    report.target("unseen, over seen", times["frame", "unseen"] / times["frame", "direct"], at_most=0.4)
    added = times["megabytes", "direct"] - times["megabytes", "tree"]
    report.target("MB of memory added, with the database", added, at_most=12)
    for name, limit in _CALLS.items():
        report.target(f"{name}, µs", times[name, "direct"], at_most=limit)


def _game(project: Path, knight: Path, ours: bool) -> Path:
    project.mkdir(exist_ok=True)
    for file in knight, Path(__file__).with_suffix(".gd"), bundled("demo_project/versus/blend_tree.gd"):
        shutil.copyfile(file, project / file.name)
    (project / "main.tscn").write_text(_SCENE)
    if ours:
        mm.bake(project / knight.name).save(project / "Knight.mmdb")
    return export(project, with_addon=ours)


def _play(game: Path, way: str, test: str, count: int) -> dict[str, float]:
    command = [str(game), "--headless", "--fixed-fps", "60", "--", way, test, str(count)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if "ERROR" in done.stderr or not (found := re.search(r"^figures: (.*)", done.stdout, re.MULTILINE)):
        raise mm.MotionMatchError(f"the benchmark failed in Godot:\n{done.stdout}{done.stderr}")
    return dict(json.loads(found[1]))
