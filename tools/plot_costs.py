"""Draws the cost of a character from `python -m benchmarks godot_characters --json FIGURES`.

Run `python -m tools.plot_costs FIGURES docs/costs.svg`.
"""

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def main(figures: Path, picture: Path) -> None:
    records = json.loads(figures.read_bytes())["godot_characters"]
    rows = next(record["rows"] for record in records if "rows" in record)
    names, costs = [row[0].replace("`", "") for row in rows], [row[1] for row in rows]
    figure = Figure(figsize=(8.6, 3.1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, costs, color=["C0" if row[0].startswith("`") else "0.65" for row in rows])
    axes.bar_label(bars, fmt="%.1f", padding=3)
    axes.set_xlabel("CPU time for each Knight in a whole frame, µs")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "costs"}):
        figure.savefig(picture, metadata={"Date": None} if picture.suffix == ".svg" else None)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
