"""`motion-match simulate`"""

import math
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from motion_match.base import outputs, plots
from motion_match.base.errors import MotionMatchError
from motion_match.cli import options
from motion_match.cli.reports.gait import say_gait
from motion_match.cli.terminal import say, say_json
from motion_match.runtime.character import Character
from motion_match.runtime.database import load
from motion_match.runtime.debugging.file_format import MAX_MEGABYTES
from motion_match.runtime.debugging.recorder import Recorder
from motion_match.simulation.gait import measure_gait
from motion_match.simulation.metrics import measure
from motion_match.simulation.run import play
from motion_match.simulation.stick import LONGEST, read_stick, wander

_UNITS = {
    "foot_slide": "m/s",
    "pop": "m/s2",
    "tracking_error": "m/s",
    "response_time": "s",
    "switches_per_second": "",
}


@click.command("simulate")
@click.argument("database", type=Path)
@click.option("--stick", type=Path, help="JSON or CSV inputs, or a recording, in place of the random wander.")
@click.option(
    "--seconds", type=click.FloatRange(1, LONGEST), default=120, show_default=True, help="Of wandering."
)
@click.option(
    "--speed", type=click.FloatRange(0, 100), default=1.25, show_default=True, help="Of wandering, m/s."
)
@click.option("--seed", type=int, default=0, help="Another wander.")
@click.option(
    "--rate", type=click.FloatRange(5, 1000), default=60, show_default=True, help="Frames a second."
)
@options.settings
@click.option("--record", type=Path, help="Save the run to this .mmrec file, for `replay`.")
@click.option("--plot", "picture", type=Path, help="Draw the run to this .png, .svg or .pdf file.")
@options.as_json
def command(
    database: Path,
    stick: Path | None,
    seconds: float,
    speed: float,
    seed: int,
    rate: float,
    assignments: tuple[str, ...],
    record: Path | None,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Play a stick on DATABASE with no engine, and measure the motion and the gait."""
    for name, number in (("seconds", seconds), ("speed", speed), ("rate", rate)):
        if math.isnan(number):  # It passes click's ranges.
            raise MotionMatchError(f"--{name} nan: give a number.")
    sources = [database, stick or database]
    if picture:
        plots.check_plot_path(picture, sources)
    if record:
        outputs.RECORDING.check(record, sources)
        database = database.absolute()  # The recording names it, and may be replayed from anywhere.
    values = options.setting_values(assignments)
    character = Character(load(database), ground=None, collide=None, sees_obstacles=False, **values)
    recorder = Recorder(character, MAX_MEGABYTES) if record else None
    run = play(character, read_stick(stick) if stick else wander(seconds, speed, seed), rate)
    if record and recorder:
        recorder.recording().save(record)
    metrics = asdict(measure(run))
    shares = {clip: frames / len(run.clips) for clip, frames in Counter(run.clips).most_common()}
    if picture:
        from motion_match.simulation.plot import plot

        plots.save_plot(plot(run), picture)
    gait = measure_gait(character.database, **values)
    if as_json:
        say_json(
            metrics
            | {"seconds": run.times[-1], "clips": shares, "gait": asdict(gait) | {"clean": gait.clean}}
        )
        return
    for name, value in metrics.items():
        figure = "not measured" if value is None else f"{value:.3g} {_UNITS[name]}"
        say(f"{name.replace('_', ' '):<21}{figure}".rstrip())
    say(f"{'most played':<21}" + ", ".join(f"{clip} {share:.0%}" for clip, share in list(shares.items())[:6]))
    say_gait(gait)
