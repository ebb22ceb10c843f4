"""`python -m tests.interface` adds what is new to the listing."""

import tempfile
from pathlib import Path

import click

from motion_match.godot import find_godot
from tests.godot.harness import Project
from tests.interface import listing, surface


@click.command()
@click.option("--breaking", is_flag=True, help="Accept changes to names that no release has had.")
def update(breaking):
    with tempfile.TemporaryDirectory() as folder:
        present = {
            "python": set(surface.python_lines()),
            "bridge": set(surface.bridge_lines()),
            "commands": set(surface.command_lines()),
            "godot": set(surface.godot_lines(Project(find_godot(), Path(folder, "project")))),
        }
    for name, promised in listing.read().items():
        if promised - present[name] and not breaking:
            complaint = listing.complaint(promised, present[name])
            raise click.ClickException(f"{complaint}\nPut them back, or pass --breaking.")
    listing.write(present)
    click.echo(f"Wrote {listing.FILE}.")


update()
