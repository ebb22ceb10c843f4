"""A picture of a run."""

import numpy as np
from matplotlib.figure import Figure

from motion_match.simulation.metrics import accelerations, slower_toe_speeds
from motion_match.simulation.run import Run


def plot(run: Run) -> Figure:
    figure = Figure(figsize=(14, 8), layout="constrained")
    axes = figure.subplot_mosaic([["ground", name, name] for name in ("speed", "error", "slide", "pop")])
    times = run.times

    ground = axes["ground"]
    ground.plot(run.positions[:, 0], run.positions[:, 2], color="0.6", linewidth=0.8, label="body")
    for toe, name in enumerate(("left toe", "right toe")):
        ground.scatter(run.bones[:, toe, 0], run.bones[:, toe, 2], s=2, alpha=0.15, linewidths=0, label=name)
    ground.set(title="From above: a planted toe leaves a dot", xlabel="x, m", ylabel="z, m", aspect="equal")
    ground.legend(markerscale=6)

    axes["speed"].plot(times, np.linalg.norm(run.wanted, axis=1), color="0.5", label="wanted")
    axes["speed"].plot(times, np.linalg.norm(run.velocities, axis=1), label="real")
    axes["speed"].plot(times[run.switched], np.zeros(run.switched.sum()), "|", color="C3", label="switch")
    axes["speed"].legend(ncols=3, loc="upper right")
    axes["error"].plot(times, np.linalg.norm(run.velocities - run.wanted, axis=1), linewidth=0.8)
    axes["slide"].plot(times[1:], slower_toe_speeds(run), linewidth=0.8)
    axes["pop"].plot(times[2:], accelerations(run).max(axis=1), linewidth=0.8)
    labels = {
        "speed": "speed, m/s",
        "error": "tracking error, m/s",
        "slide": "slower toe, m/s",
        "pop": "pop, m/s²",
    }
    for name, label in labels.items():
        axes[name].set(ylabel=label, xlim=(0, times[-1]))
    axes["pop"].set_xlabel("time, s")
    return figure
