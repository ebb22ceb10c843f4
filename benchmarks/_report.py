"""What a benchmark is given: where the data is, and a place for its figures."""

import math
from collections.abc import Sequence
from pathlib import Path

import click

from motion_match.base.errors import MotionMatchError

Cell = str | float


def _text(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,.0f}" if abs(cell) >= 100 else f"{cell:.3g}"


class Report:
    """Prints Markdown as it goes, ready for docs/benchmarks.md."""

    def __init__(self, data: Path | None, quick: bool) -> None:
        self._data = data
        self.quick = quick
        """Only show that the benchmark runs. Targets are not judged."""
        self.records: list[dict[str, object]] = []
        self.missed: list[str] = []

    def data(self, relative: str) -> Path:
        """A file or folder of the animation data."""
        if self._data is None or not (self._data / relative).exists():
            raise MotionMatchError(f"needs {relative}. Name the folder that holds it with --data.")
        return self._data / relative

    def table(self, columns: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        self.records.append({"columns": columns, "rows": rows})
        lines = [list(columns), ["---"] * len(columns), *([_text(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        click.echo()
        for line in lines:
            click.echo("| " + " | ".join(map(str.ljust, line, widths)) + " |")
        click.echo()

    def target(self, what: str, value: float, at_least: float = -math.inf, at_most: float = math.inf) -> None:
        """A figure beside the limit that it must keep."""
        limit = f"at least {_text(at_least)}" if at_least > -math.inf else f"at most {_text(at_most)}"
        verdict = "not judged" if self.quick else "met" if at_least <= value <= at_most else "MISSED"
        self.records.append({"what": what, "value": value, "target": limit, "verdict": verdict})
        click.echo(f"- {what}: {_text(value)} ({limit}: {verdict})")
        if verdict == "MISSED":
            self.missed.append(what)
