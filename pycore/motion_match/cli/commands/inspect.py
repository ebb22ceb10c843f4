"""`motion-match inspect`."""

from pathlib import Path

import click

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import is_json
from motion_match.base.plots import check_plot_path
from motion_match.cli import options
from motion_match.cli.terminal import progress_report, say, say_json

_HERE = Path()


@click.command("inspect")
@click.argument("sources", nargs=-1, type=options.PATH, metavar="DATABASE | PROFILE | FILE...")
@click.option(
    "--plot",
    type=options.PATH,
    is_flag=False,
    flag_value=str(_HERE),
    metavar="[PICTURE]",
    help="Draw the speeds, directions and turn rates that the clips cover, or a cel graph. By default, "
    "to NAME.plot.png here.",
)
@click.option("--bones", is_flag=True, help="Show the skeleton.")
@options.assets
@click.option("--graph", metavar="NAME", help="Which cel graph of the file to show.")
@click.option("--set", "drivers", multiple=True, metavar="NAME=VALUE", help="Set a cel graph's driver.")
@click.option("--steps", type=int, help="Resolves of a cel graph before its trace is taken. By default, 1.")
@options.as_json
def command(
    sources: tuple[Path, ...],
    plot: Path | None,
    bones: bool,
    assets: Path | None,
    download: bool,
    graph: str | None,
    drivers: tuple[str, ...],
    steps: int | None,
    as_json: bool,
) -> None:
    """Show what a file holds, and what its clips cover.

    It takes a database, a profile, animation files, an atlas or a cel graph. Animation files are listed as
    they are. With --plot they are baked first, as `bake` would.
    """
    from motion_match.cli import cels

    # In `inspect --plot hero.mmdb`, what follows the option is no picture.
    if plot and plot != _HERE and (not sources or _is_input(plot)):
        sources, plot = (plot, *sources), _HERE
    if not sources:
        raise click.UsageError("Name a database, a profile, animation files, an atlas or a cel graph.")
    plot = plot and options.output_path(plot, sources, ".plot.png")
    if plot:
        check_plot_path(plot, list(sources))
    if cels.handles(sources):
        if len(sources) > 1:
            raise MotionMatchError(f"{sources[1]}: name one atlas, cel graph or folder of sprites at a time.")
        steps = 1 if steps is None else steps
        cels.inspect(sources[0], graph=graph, drivers=drivers, steps=steps, plot=plot, as_json=as_json)
        return
    options.refuse_for_3d(graph=graph, set=drivers, steps=steps)
    if plot or any(options.is_database(path) or is_json(path) for path in sources):
        _inspect_baked(sources, options.assets_folder(assets, download), plot, bones, as_json)
    else:
        _inspect_files(sources, bones, as_json)


def _is_input(path: Path) -> bool:
    from motion_match.assets import ANIMATION_SUFFIXES

    return path.suffix.lower() in (*ANIMATION_SUFFIXES, ".mmdb", ".json")


def _inspect_files(sources: tuple[Path, ...], bones: bool, as_json: bool) -> None:
    from motion_match.assets import find_files, load_all
    from motion_match.cli.reports.files import file_report, say_file

    files, reports = find_files(sources), []
    with progress_report() as progress:
        for asset in load_all(files):
            reports.append(file_report(asset))
            progress("Reading", len(reports), len(files))
    if as_json:
        say_json({"files": reports})
        return
    for report in reports:
        say_file(report, bones=bones)


def _inspect_baked(
    sources: tuple[Path, ...], assets: Path | None, plot: Path | None, bones: bool, as_json: bool
) -> None:
    from motion_match.baker import pipeline
    from motion_match.cli.reports.database import database_report, say_database
    from motion_match.project.checks.coverage import measure_coverage
    from motion_match.runtime.database import load

    if len(sources) > 1 and (databases := list(filter(options.is_database, sources))):
        raise MotionMatchError(f"{databases[0]}: name one database, and nothing beside it.")
    with progress_report() as progress:
        is_baked = options.is_database(sources[0])
        database = load(sources[0]) if is_baked else pipeline.bake(sources, assets=assets, progress=progress)
        progress("Measuring", 0, 1)
        coverage = measure_coverage(database)
        report = database_report(database, coverage)
        if plot:
            from motion_match.cli.reports.coverage_plot import plot_coverage

            plot_coverage(plot, database, coverage)
    if as_json:
        say_json(report | {"plot": plot and str(plot)})
        return
    say_database(database, report, bones=bones)
    if plot:
        say(f"Drew {plot}.", "green")
