"""A web export in Chromium: what the add-on adds to its download and its start, and what a frame costs.

The peers are the same empty scene with no add-on, and mannequins that each have an AnimationTree. Nothing is
drawn, since the browser draws in software here.
"""

import gzip
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

import motion_match as mm
from benchmarks import Report
from motion_match.cli import demo_web
from motion_match.godot import find_godot
from motion_match.godot.install import install
from tools import browser, mannequin

_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://main.gd" id="1"]
[node name="Main" type="Node3D"]
script = ExtResource("1")
"""
_EMPTY = """extends Node3D
func _process(_delta: float) -> void:
\tprint("@report ", JSON.stringify(["started", JavaScriptBridge.eval("performance.now()")]))
\tset_process(false)
"""
_KERNELS = """import time
from array import array
import motion_match as mm
from addons.motion_match.bridge import Object, RefCounted, exposed

@exposed
class Kernels(RefCounted):
    def microseconds(self, database: Object, kernel: str) -> float:
        data = database.data
        index, rows = mm.SearchIndex(data.features, data.weights), data.features.tolist()
        index._index.kernel = kernel
        pairs = [(rows[i * 7 % len(rows)], rows[i * 13 % len(rows)]) for i in range(5000)]
        mixed = array("f", [value for a, b in pairs for value in a[:15] + b[15:]])
        queries, start = memoryview(mixed).cast("B").cast("f", (5000, len(rows[0]))), time.perf_counter()
        for _ in range(5):
            index.search(queries)
        return (time.perf_counter() - start) * 1e6 / 25000
"""


def run(report: Report) -> None:
    template = browser.find_template()
    with tempfile.TemporaryDirectory() as folder, browser.chromium() as chromium:
        games = {name: _export(Path(folder, name), template) for name in ("without", "with", "frames")}
        sizes = {
            name: sum(len(gzip.compress(path.read_bytes(), 6)) for path in games[name].iterdir()) / 1e6
            for name in ("without", "with")
        }
        rounds = [
            {name: _visit(chromium, games[name], "started") for name in sizes}
            for _ in range(1 if report.quick else 15)
        ]
        browser.give_arguments(
            games["frames"] / "index.html", ["--fixed-fps", "60", "--", *["quick"] * report.quick]
        )
        frames = _visit(chromium, games["frames"], "microseconds")
    starts = {name: statistics.median(times[name] for times in rounds) for name in sizes}
    rows = [(f"{name} the add-on", sizes[name], starts[name]) for name in sizes]
    report.table(["an empty scene", "MB gzipped", "ms to the first frame"], rows)
    report.target("MB added", sizes["with"] - sizes["without"], at_most=3)
    report.target("ms added", starts["with"] - starts["without"], at_most=400)
    kernels = {name: frames.pop(name) for name in ("portable", "wasm")}
    report.table(["a search kernel", "µs a query"], list(kernels.items()))
    report.table(
        ["a character", "µs a frame", "ratio"], [(k, v, v / frames["tree"]) for k, v in frames.items()]
    )


def _export(folder: Path, template: Path) -> Path:
    project = folder / "project"
    project.mkdir(parents=True)
    (project / "project.godot").write_text(
        'config_version=5\n[application]\nrun/main_scene="res://main.tscn"\n'
    )
    (project / "main.tscn").write_text(_SCENE)
    (project / "main.gd").write_text(_EMPTY)
    if folder.name != "without":
        install(project)
    if folder.name == "frames":
        shutil.copy(Path(__file__).with_suffix(".gd"), project / "main.gd")
        (project / "python").mkdir()
        (project / "python/kernels.py").write_text(_KERNELS)
        takes = [mannequin.take(name).in_place() for name in ("Idle", "Walk", "Run")]
        mm.bake(mannequin.write(project / "man.glb", takes)).save(project / "man.mmdb")
    demo_web.export(find_godot(), project, template, folder / "game", lambda _: None)
    return folder / "game"


def _visit(chromium: Browser, game: Path, key: str) -> Any:
    visit = browser.Visit(chromium, viewport={"width": 64, "height": 64})
    with browser.serving(game) as address, visit.page:
        visit.page.goto(address)
        return visit.wait_for(key)
