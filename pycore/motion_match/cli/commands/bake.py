"""`motion-match bake`."""

from pathlib import Path

import click

from motion_match.base import outputs
from motion_match.base.errors import MotionMatchError
from motion_match.cli import options
from motion_match.cli.terminal import progress_report, say, say_json


@click.command("bake")
@options.sources("PROFILE | FILE...")
@click.option("-o", "--output", type=options.PATH, help="The database to write. By default, NAME.mmdb here.")
@options.assets
@options.as_json
def command(
    sources: tuple[Path, ...], output: Path | None, assets: Path | None, download: bool, as_json: bool
) -> None:
    """Bake a profile, or animation files and folders, to a database.

    With no profile, everything is guessed and the guesses are printed. `init` writes them down to edit.
    """
    from motion_match.baker import pipeline
    from motion_match.cli import cels
    from motion_match.cli.reports.database import say_actions, summary
    from motion_match.cli.reports.guesses import guesses_report, say_guesses
    from motion_match.project.bake_records import record_bake

    if cels.handles(sources):
        raise MotionMatchError(
            f"{sources[0]}: sprites and cel graphs need no bake. Use `init` or `validate`."
        )
    output = options.output_path(output, sources, ".mmdb")
    outputs.DATABASE.check(output, sources)
    assets = options.assets_folder(assets, download)
    with progress_report() as progress:
        prepared, database = pipeline.bake_and_tell(sources, assets=assets, progress=progress)
    database.save(output)
    record_bake(output, database, sources, assets)
    if as_json:
        sizes = {"poses": len(database), "dimensions": database.schema.dimensions}
        say_json({"output": str(output), **sizes, **guesses_report(prepared)})
        return
    say_guesses(prepared)
    say_actions(database)
    say(f"Baked {output}: {summary(database)}.", "green")
    if output.suffix != ".mmdb":
        say("Godot loads a database only if its name ends in .mmdb.", "yellow")
