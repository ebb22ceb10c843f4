"""`motion-match demo`."""

import contextlib
import os
import subprocess
import sys
import webbrowser
from pathlib import Path
from urllib.parse import quote

import click

from motion_match.base.bundled import cache_folder
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.cli import demo_project, demo_web, options
from motion_match.cli.demo_guests import add_guest
from motion_match.cli.terminal import say, tell
from motion_match.godot.fetching import get_godot

_CHARACTERS = (demo_project.MANNEQUIN, *demo_project.KAYKIT_CHARACTERS)


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


@click.command()
@click.option("--editor", is_flag=True, help="Open it in Godot's editor.")
@click.option("--headless", is_flag=True, help="Run with no window, as happens when there is no display.")
@click.option("--web", is_flag=True, help="Export it for the web, and serve it to this machine's browser.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8060, help="For --web; 0 takes any that is free."
)
@click.option(
    "--template",
    type=click.Path(path_type=Path, exists=True, dir_okay=False),
    envvar="GODOT_WEB_TEMPLATE",
    metavar="ZIP",
    help="For --web: an export template to use in place of the installed one.",
)
@click.option("--character", default=_CHARACTERS[0], metavar="NAME", help=f"{', '.join(_CHARACTERS)}.")
@click.option("--profile", type=options.PATH, help="Play this profile, animation file or folder.")
@click.option(
    "--add-to", type=options.PATH, hidden=True, help="Only bake --profile into this copy of the demo."
)
@options.assets
def command(
    editor: bool,
    headless: bool,
    web: bool,
    port: int,
    template: Path | None,
    character: str,
    profile: Path | None,
    add_to: Path | None,
    assets: Path | None,
    download: bool,
) -> None:
    """Bake the demo's characters, and open it in Godot.

    Godot is fetched if there is none. With no display, the character follows a scripted stick for a few
    seconds, and the clips that it plays are printed.
    """
    if character not in _CHARACTERS:
        raise MotionMatchError(
            f'--character: there is no "{character}". {suggestion(character, _CHARACTERS)}'
        )
    if editor and headless:
        raise MotionMatchError("--editor needs a window. Leave out --headless.")
    if editor and web:
        raise MotionMatchError("--editor and --web: give one of them.")
    folder = options.assets_folder(assets, download)
    if profile and add_to:
        click.echo(add_guest(profile, add_to, folder))
        return
    models = demo_project.find_models(folder, required=bool(assets and not profile))
    if character not in models:
        raise MotionMatchError(
            f"--character: {character} needs KayKit's {demo_project.KAYKIT_CHARACTERS[character]}. "
            "Give --download, or name its folder with --assets."
        )
    godot = get_godot(tell)
    if profile:
        tell(f"Baking {profile}")
        character = add_guest(profile, demo_project.folder(), folder)
    project = demo_project.prepare(godot, models, tell)
    choice = ("--", *[f"--character={character}"] * (character != _CHARACTERS[0]))
    if web:
        exported = cache_folder() / "demo-web"
        with demo_web.server(exported, port) as server:
            demo_web.export(godot, project, template, exported, tell)
            query = "" if character == _CHARACTERS[0] else f"?character={quote(character)}"
            address = f"http://127.0.0.1:{server.server_port}/{query}"
            say(f"The demo is at {address} until you press Ctrl+C.")
            if _has_display() and not headless:
                webbrowser.open(address)
            with contextlib.suppress(KeyboardInterrupt):
                server.serve_forever()
    elif _has_display() and not headless:
        arguments = ("--editor",) if editor else choice
        if status := subprocess.run([godot, "--path", project, *arguments]).returncode:
            raise MotionMatchError(f"Godot ended with status {status}. If no window opened, try --headless.")
    elif editor:
        raise MotionMatchError(f"{project}: the demo is set up, but the editor needs a display. Set DISPLAY.")
    else:
        tell("Running with no window, on a scripted stick")
        log = demo_project.run_headless(godot, project, "--fixed-fps", "60", *choice, "--autoplay")
        for line in log.splitlines():
            say(line)
