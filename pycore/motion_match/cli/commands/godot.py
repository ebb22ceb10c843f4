"""`motion-match godot`."""

from functools import partial

import click

from motion_match.godot import find_godot
from motion_match.godot.fetching import get_godot


@click.command()
@click.option("--fetch", is_flag=True, help="If there is none, download one into the cache.")
def command(fetch: bool) -> None:
    """Print the path of the Godot that the other commands use.

    It is the one that GODOT names, else one on PATH, else one fetched earlier.
    """
    click.echo(get_godot(partial(click.echo, err=True)) if fetch else find_godot())
