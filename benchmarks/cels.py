"""Cel graphs: a batch against the plain Python model, and CelGraphNodes against AnimatedSprite2Ds.

The model is the one that the tests check C against. It knows only lists of cels, so it plays a stored graph.
The nodes play a graph that is drafted from the manual's knight.
"""

import importlib
import json
import shutil
import statistics
import tempfile
from pathlib import Path
from random import Random

from benchmarks import Report, interleaved
from motion_match.assets.sprites import draft_graph
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.cels import CelGraph
from motion_match.cli.demo_project import run_headless
from motion_match.godot import find_godot
from motion_match.godot.install import install

_ROOT = Path(__file__).parents[1]


def run(report: Report) -> None:
    _batch(report, *((100, 2) if report.quick else (5000, 15)))
    _nodes(report, *((50, 1) if report.quick else (5000, 21)))


def _batch(report: Report, count: int, rounds: int) -> None:
    document = read_json(_ROOT / "tests/stored/0.1.0/platformer.cels.json")
    fox = document | document.pop("graphs")["fox"] | {"temporary": ["frame", "hit"]}
    graph = CelGraph(fox)
    batch, alone = graph.create_batch(count), [graph.create() for _ in range(count)]
    models = [importlib.import_module("tests.cel_model").Model(fox) for _ in range(count)]
    random = Random(0)
    for model in models:
        model.heard = None  # Nothing listens to the batch either.

    def play() -> None:
        """Each character changes its mind now and then, so that the paths differ and keep changing."""
        for index in random.sample(range(count), count // 10):
            name = random.choice(["weapon", "left", "running", "airborne", "rising", "attack", "hurt"])
            value = random.randrange(2)
            for state in (batch_states[index], alone[index], models[index]):
                state.set(name, value)

    batch_states = list(batch)
    work = {
        "Python model": lambda: [model.resolve() for model in models],
        "a `CelState` at a time": lambda: [state.resolve() for state in alone],
        "`CelBatch`": batch.resolve,
    }
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds):
        for _ in range(4):
            play()
        for name, taken in interleaved(work, 1).items():
            seconds[name].append(taken)
        if batch.cels != [model.cel for model in models]:
            raise MotionMatchError("the batch and the model disagree. Run the tests.")
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    speeds = {name: medians["Python model"] / median for name, median in medians.items()}
    rows = [(name, medians[name] / count * 1e9, speeds[name]) for name in work]
    report.table([f"{count:,} resolves", "ns each", "times as fast"], rows)
    report.target("a batch, times as fast as the model", speeds["`CelBatch`"], at_least=100)


def _nodes(report: Report, count: int, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "project.godot").write_text("config_version=5\n")
        art = Path(shutil.copy(_ROOT / "docs/knight.aseprite", project))
        (project / "knight.cels.json").write_text(json.dumps(draft_graph([art], project).document))
        shutil.copyfile(Path(__file__).with_name("cels.gd"), project / "cels.gd")
        install(project)
        arguments = "--fixed-fps", "60", "-s", "cels.gd", "--", str(count), str(rounds)
        log = run_headless(find_godot(), project, *arguments)
    rows = []
    for case, times in json.loads(log.partition("@times ")[2].splitlines()[0]).items():
        peer = next(iter(times.values()))
        for name, taken in times.items():
            ratio = statistics.median(own / other for own, other in zip(taken, peer, strict=True))
            rows.append((f"{case}: {name}", statistics.median(taken) / 1000, ratio))
    report.table([f"{count:,} characters", "ms a frame", "ratio"], rows)
    for name, _, ratio in rows:
        if "CelGraphNode" in name:
            report.target(f"{name}, over an AnimatedSprite2D", ratio, at_most=1)
