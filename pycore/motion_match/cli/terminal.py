"""Printing reports and progress."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from motion_match.base.errors import printable

_QUIET_SECONDS = 2.0


def say(text: str = "", color: str | None = None) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    text = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    click.secho(text, fg=color)


def tell(text: str) -> None:
    """What is being done, on stderr."""
    click.echo(printable(text), err=True)


def say_json(report: object) -> None:
    click.echo(json.dumps(report, indent=2))


def say_table(header: Sequence[str], rows: Sequence[Sequence[str]], align: str) -> None:
    """`align` has < or > for each column."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True))
        say(("  " + "  ".join(cells)).rstrip())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(severities: Sequence[str]) -> str:
    counts = [counted(count, kind) for kind in ("error", "warning") if (count := severities.count(kind))]
    return ", ".join(counts) or "no problems"


@contextmanager
def progress_report() -> Iterator[Callable[[str, int, int], None]]:
    """Shows a step's progress on stderr: as a bar in a terminal, and as a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda step, done, total: bar.update(
            task, description=escape(printable(step)), completed=done, total=total
        )


def _progress_lines() -> Callable[[str, int, int], None]:
    last = time.monotonic()

    def report(step: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            tell(f"{step} {done}/{total}")

    return report
