"""`motion-match replay`"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from pathlib import Path, PurePosixPath

import click

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import folders_near
from motion_match.cli import options, terminal
from motion_match.cli.reports import replay as reports
from motion_match.runtime.database import Database, load
from motion_match.runtime.debugging.recording import Recording
from motion_match.runtime.debugging.replay import Replay


def _weight(assignment: str) -> tuple[str, float]:
    name, _, text = (part.strip() for part in assignment.rpartition("="))
    try:
        return name or text, float(text)
    except ValueError:
        raise MotionMatchError(
            f"--weight {assignment}: write it as CHANNEL=NUMBER, such as path=5."
        ) from None


def _places(file: str, recording: Path) -> Iterator[Path]:
    """By its path from here or from above the recording; then by its name nearby."""
    inside = file.replace("\\", "/").removeprefix("res://")
    yield from (folder / inside for folder in (Path.cwd(), *recording.absolute().parents))
    yield from (folder / PurePosixPath(inside).name for folder in folders_near(recording))


def _find_database(file: str, checksum: int, recording: Path) -> Database:
    """The very bake, under any name, before a later one of the same name."""
    named = list(dict.fromkeys(filter(options.has_magic, _places(file, recording))))
    renamed = (path for folder in folders_near(recording) for path in sorted(folder.glob("*.mmdb")))
    for path in chain(named, filter(options.has_magic, renamed)):
        with suppress(MotionMatchError):
            if (database := load(path)).checksum == checksum:
                return database
    if named:
        return load(named[0])
    raise MotionMatchError(
        f"{recording}: it was recorded on {file}, which is not here. Name the database after the recording."
    )


@click.command("replay")
@click.argument("path", metavar="RECORDING", type=options.PATH)
@click.argument("databases", metavar="[DATABASE]...", nargs=-1, type=options.PATH)
@click.option(
    "--weight", "weights", multiple=True, metavar="CHANNEL=NUMBER", help="Another weight for a channel."
)
@options.settings
@click.option("--explain", "moment", type=float, metavar="SECONDS", help="Explain the frame at this time.")
@click.option("--history", is_flag=True, help="List the recorded switches and requests.")
@click.option("--check", is_flag=True, help="Exit with 1 unless the choices are the same, bit for bit.")
@options.as_json
def command(
    path: Path,
    databases: tuple[Path, ...],
    weights: tuple[str, ...],
    assignments: tuple[str, ...],
    moment: float | None,
    history: bool,
    check: bool,
    as_json: bool,
) -> None:
    """Play RECORDING again with no engine, and say where the choices differ.

    With no DATABASE, the one that it was recorded on is looked for. Name another bake to compare with that.
    """
    recording = Recording.load(path)
    if moment is not None and not recording.start - 0.01 <= moment <= recording.end + 0.01:
        raise MotionMatchError(
            f"{path}: --explain {moment:g}: choose a time from {recording.start:.2f} to {recording.end:.2f}."
        )
    recorded = {catalogue.checksum: catalogue.file for catalogue in recording._catalogues}
    loaded = list(map(load, databases)) or [_find_database(file, key, path) for key, file in recorded.items()]
    values = options.setting_values(assignments)
    replay = Replay(recording, *loaded, weights=dict(map(_weight, weights)), **values)
    comparison = replay.compare()
    if moment is not None:
        replay.seek(recording.frame_at(moment))
    if as_json:
        report = reports.summary(replay, loaded) | asdict(comparison)
        if history:
            report["history"] = list(map(asdict, recording.entries))
        if moment is not None:
            frame = {"frame": replay.frame, "recorded": asdict(recording[replay.frame])}
            report["explanation"] = frame | asdict(replay.explain()) | asdict(replay.scene())
        terminal.say_json(report)
    else:
        reports.say_comparison(replay, loaded, comparison)
        if history:
            reports.say_history(recording)
        if moment is not None:
            reports.say_explanation(replay)
    if check and not comparison.identical:
        raise MotionMatchError(f"{path}: the replay is not identical. Look at a difference with --explain.")
