"""`motion-match init`."""

from pathlib import Path

import click

from motion_match.base import outputs
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import is_json
from motion_match.base.json_writing import write_json
from motion_match.cli import options
from motion_match.cli.terminal import counted, progress_report, say, say_json


@click.command("init")
@options.sources("FILE...")
@click.option("-o", "--output", type=options.PATH, help="The file to write. By default, NAME.json here.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@click.option(
    "--grid", metavar="WxH[+MARGIN[+SPACING]]", help="The size of one cell of a plain sprite sheet."
)
@options.as_json
def command(
    sources: tuple[Path, ...], output: Path | None, force: bool, grid: str | None, as_json: bool
) -> None:
    """Draft a profile from animations, or a cel graph from sprites."""
    from motion_match.cli import cels
    from motion_match.cli.reports.guesses import guesses_report, say_guesses
    from motion_match.project.drafting import draft_profile

    if cels.handles(sources):
        cels.init(sources, output, grid=grid, force=force, as_json=as_json)
        return
    options.refuse_for_3d(grid=grid)
    output = options.output_path(output, sources, ".json")
    if not is_json(output):
        raise MotionMatchError(f"{output}: `init` writes a profile. End the name in .json.")
    outputs.DRAFT.check(output, force=force)
    with progress_report() as progress:
        draft = draft_profile(sources, output.absolute().parent, progress=progress)
    write_json(outputs.DRAFT.check(output, draft.prepared.files, force=force), draft.document)
    if as_json:
        say_json({"output": str(output), **guesses_report(draft.prepared)})
        return
    say_guesses(draft.prepared)
    clips = counted(len(draft.prepared.takes), "clip")
    say(f"Drafted {output} with {clips}. Edit it, then give it to `motion-match bake`.", "green")
