"""`motion-match install`."""

from pathlib import Path

import click

from motion_match.cli.terminal import say
from motion_match.godot.install import install


@click.command()
@click.argument("godot_project", type=click.Path(path_type=Path))
def command(godot_project: Path) -> None:
    """Add the add-on to a Godot project, ready to run.

    Run it again after upgrading Motion Match, and once on each machine that opens the project.
    """
    folder = install(godot_project)
    say(f"Installed in {folder}. If the project is open in Godot, reload it.")
    say(f"Start with {folder / 'README.md'}.")
