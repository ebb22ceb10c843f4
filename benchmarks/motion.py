"""How real data plays with no profile and default settings, on the standard wander at 1.25 m/s

Each figure is the mean of three wanders of two minutes. None depends on the machine's speed.
"""

from pathlib import Path

import numpy as np

import motion_match as mm
from benchmarks import Report
from benchmarks._poses import o3de_takes
from motion_match.simulation.gait import measure_gait
from motion_match.simulation.metrics import measure
from motion_match.simulation.run import play
from motion_match.simulation.stick import wander

_TRACKING = {"controller": 0.05, "root_motion": 0.15}
_COLUMNS = ["data", "movement", "Hz", "slide, m/s", "pop, m/s²", "tracking error, m/s", "switches a second"]


def _figures(report: Report, database: mm.Database, movement: str, rate: int) -> list[float]:
    sticks = [wander(5)] if report.quick else [wander(seed=seed) for seed in range(3)]
    runs = [measure(play(mm.Character(database, movement=movement), stick, rate)) for stick in sticks]
    rows = [(run.foot_slide, run.pop, run.tracking_error, run.switches_per_second) for run in runs]
    return list(map(float, np.array(rows, float).mean(axis=0)))


def run(report: Report) -> None:
    sets: dict[str, tuple[list[Path], tuple[int, ...], float]] = {
        "o3de": (o3de_takes(report), (60, 30, 144), 0.05),
        "Knight": ([report.data("kaykit_adventurers/Knight.glb")], (60,), 0.06 * 1.25),
        "Quaternius": ([report.data("quaternius_ual")], (60,), 0.06 * 1.25),
    }
    figures: dict[tuple[str, str, int], list[float]] = {}
    databases = {name: mm.bake(files) for name, (files, _, _) in sets.items()}
    for name, (_, rates, _) in sets.items():
        database = databases[name]
        figures |= {(name, m, rate): _figures(report, database, m, rate) for rate in rates for m in _TRACKING}
    report.table(_COLUMNS, [[*key, *values] for key, values in figures.items()])
    for (name, movement, rate), (slide, pop, error, _) in figures.items():
        what, allowance = f"{name}, {movement}, {rate} Hz", 1 if rate == 60 else 1.25
        report.target(f"{what}: slide", slide, at_most=sets[name][2] * allowance)
        report.target(f"{what}: tracking error", error, at_most=_TRACKING[movement] * allowance)
        if (name, rate) == ("o3de", 60):
            report.target(f"{what}: pop", pop, at_most=90)
    gaits = {name: measure_gait(database) for name, database in databases.items()}
    report.table(
        ["data", "clean cells", "agile: frames with crossed shins, %", "with a sunken toe, %"],
        [[name, gait.clean, 100 * gait.agile_crossed, 100 * gait.agile_sunk] for name, gait in gaits.items()],
    )
    for name, gait in gaits.items():
        report.target(f"{name}: clean cells", gait.clean, at_least=22)
