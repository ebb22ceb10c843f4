"""A picture of what a database covers."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from motion_match.baker.motion import yaw_of
from motion_match.base.errors import printable
from motion_match.base.plots import save_plot
from motion_match.project.checks.coverage import DIRECTIONS, PACES, TURNING, TURNS, Coverage
from motion_match.runtime.database import Database

_HOLE, _HOLE_TEXT, _GUIDE = "#fde3df", "#b3261e", "#666666"
_MOST_LABELS = 14
_SPEED_BINS = 16


def plot_coverage(path: Path, database: Database, coverage: Coverage) -> None:
    figure = Figure(figsize=(15, 5.8), dpi=100, layout="constrained")
    grid = figure.add_gridspec(1, 3, width_ratios=(1.15, 1, 0.72))
    directions, turns = figure.add_subplot(grid[0], projection="polar"), figure.add_subplot(grid[1])
    top = coverage.top_speed
    colors = {"cmap": "viridis_r", "norm": LogNorm(0.03, max(3.0, coverage.seconds.sum() / 20))}
    _plot_directions(directions, coverage, top, colors)
    mesh = _plot_turns(turns, coverage, top, colors)
    _mark_loops(directions, database, coverage)
    _plot_table(figure.add_subplot(grid[2]), coverage)
    figure.colorbar(mesh, ax=turns, label="seconds of motion", shrink=0.8, format="%g")
    figure.legend(
        handles=[Patch(facecolor=_HOLE, label="hole: nothing to play")], loc="lower left", frameon=False
    )
    apart = f", apart from {', '.join(database.contexts)}" if database.contexts else ""
    figure.suptitle(printable(f"What {Path(database.name).name} covers{apart}"), parse_math=False)
    save_plot(figure, path)


def _plot_directions(axes: Any, coverage: Coverage, top: float, colors: dict[str, Any]) -> None:
    half = np.pi / 24
    edges = np.linspace(-half, 2 * np.pi - half, 25)
    seconds = np.ma.masked_equal(coverage.by_direction(_SPEED_BINS, len(edges) - 1), 0)
    # Standing has no direction.
    seconds[0] = seconds[0].sum()
    axes.set_theta_zero_location("N")
    bands = {
        "walking": (coverage.walking_from, coverage.running_from),
        "running": (coverage.running_from, top),
    }
    for pace, (low, high) in bands.items():
        for name in set(coverage.holes().get(pace, ())) & set(DIRECTIONS):
            axes.bar(DIRECTIONS.index(name) * np.pi / 4, high - low, np.pi / 4, low, color=_HOLE, zorder=0)
    axes.pcolormesh(edges, np.linspace(0, top, _SPEED_BINS + 1), seconds, **colors)
    axes.plot(np.linspace(0, 2 * np.pi, 100), np.full(100, coverage.running_from), "--", color=_GUIDE, lw=1)
    axes.set_thetagrids(range(0, 360, 45), [name.replace(" ", "\n") for name in DIRECTIONS])
    axes.set(ylim=(0, top), title="Speed (m/s) and direction, seen from above")
    axes.set_rlabel_position(157)
    axes.tick_params(axis="x", pad=9)
    axes.grid(alpha=0.3)


def _plot_turns(axes: Axes, coverage: Coverage, top: float, colors: dict[str, Any]) -> Any:
    most, turning = coverage.top_turn, float(np.degrees(TURNING))
    edges = np.linspace(most, -most, 26)
    seconds = np.ma.masked_equal(coverage.by_turn(_SPEED_BINS, len(edges) - 1), 0)
    rows, columns = (0, coverage.walking_from, coverage.running_from, top), (most, turning, -turning, -most)
    for row, pace in enumerate(PACES):
        for column, name in enumerate(TURNS):
            if name in coverage.holes().get(pace, ()):
                size = columns[column + 1] - columns[column], rows[row + 1] - rows[row]
                axes.add_patch(Rectangle((columns[column], rows[row]), *size, facecolor=_HOLE, zorder=0))
    axes.axhline(coverage.running_from, linestyle="--", color=_GUIDE, linewidth=1)
    axes.set(xlim=(most, -most), ylim=(0, top), title="Speed and turn rate", ylabel="m/s")
    axes.set_xlabel("left   \u2190   degrees a second   \u2192   right")
    return axes.pcolormesh(edges, np.linspace(0, top, _SPEED_BINS + 1), seconds, **colors)


def _mark_loops(axes: Axes, database: Database, coverage: Coverage) -> None:
    """A loop is one point, and easily missed. Loops that share a point share a label."""
    labels: dict[tuple[int, int], tuple[float, float, list[str]]] = {}
    for clip in database.clips:
        rows = slice(clip.first_row, clip.rows.stop)
        if clip.loop and coverage.in_play[rows].any():
            velocity = coverage.velocities[rows].mean(axis=0)
            angle, speed = float(yaw_of(velocity)), float(np.hypot(velocity[0], velocity[2]))
            axes.plot(angle, speed, "o", color="white", markeredgecolor="black", markersize=5)
            cell = np.rint(velocity / axes.get_ylim()[1] * (2, 0, 11)).astype(int)
            labels.setdefault((cell[0], cell[2]), (angle, speed, []))[2].append(clip.name)
    for angle, speed, names in labels.values() if len(labels) <= _MOST_LABELS else ():
        text = printable(names[0][:24]) + (f" +{len(names) - 1}" if len(names) > 1 else "")
        side = -1 if np.sin(angle) * speed > 0.01 else 1
        style: dict[str, Any] = {"ha": "left" if side > 0 else "right", "va": "center", "size": 8}
        style["bbox"] = {"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 1}
        axes.annotate(
            text, (angle, speed), (11 * side, 0), textcoords="offset points", parse_math=False, **style
        )


def _plot_table(axes: Axes, coverage: Coverage) -> None:
    table, holes, names = coverage.table(), coverage.holes(), DIRECTIONS + TURNS
    for x, pace in enumerate(PACES):
        for name, seconds in table[pace].items():
            y, is_hole = names.index(name), name in holes.get(pace, ())
            axes.add_patch(
                Rectangle((x - 0.48, y - 0.45), 0.96, 0.9, facecolor=_HOLE if is_hole else "#e3f1e4")
            )
            text, color = ("hole", _HOLE_TEXT) if is_hole else (f"{seconds:.1f}", "black")
            axes.text(x, y, text, color=color, ha="center", va="center")
    limits = ("", f"\n{coverage.walking_from:.2f}+ m/s", f"\n{coverage.running_from:.1f}+ m/s")
    axes.set_xticks(range(3), [pace + limit for pace, limit in zip(PACES, limits, strict=True)], size=9)
    axes.set_yticks(range(len(names)), names)
    axes.axhline(len(DIRECTIONS) - 0.5, color=_GUIDE, linewidth=1)
    axes.set(xlim=(-0.5, 2.5), ylim=(len(names) - 0.5, -0.5), title="Seconds of motion", frame_on=False)
    axes.tick_params(length=0)
