"""`motion-match package`."""

import zipfile
from pathlib import Path

import click

from motion_match.base.errors import MotionMatchError
from motion_match.base.outputs import Output
from motion_match.cli.terminal import say, tell
from motion_match.godot.install import ADDON
from motion_match.godot.platforms import PLATFORMS
from motion_match.godot.shipping import libraries
from motion_match.godot.shipping.addon_zip import write_addon_zip
from motion_match.godot.shipping.assembling import assemble
from motion_match.godot.shipping.runtimes import read_runtime, this_runtime
from motion_match.godot.shipping.web import assembling as web_assembling
from motion_match.godot.shipping.web.runtime import WEB


def _is_addon_zip(path: Path) -> bool:
    """A zip of a game that uses the add-on holds other files too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return {name.startswith(f"{ADDON}/") for name in archive.namelist()} == {True}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


_ADDON_ZIP = Output("a zip of the add-on", _is_addon_zip)


@click.command()
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="ZIP", help="The zip to write.")
@click.option(
    "--platform",
    "names",
    type=click.Choice([*PLATFORMS, WEB], case_sensitive=False),
    multiple=True,
    help="Assemble this platform's runtime. May be repeated.",
)
@click.option(
    "--python",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="The folder of a Python for that platform, to use in place of the pinned download.",
)
def command(output: Path | None, names: tuple[str, ...], python: Path | None) -> None:
    """Make a self-contained add-on zip, or the runtime for exporting to another system.

    With no --platform, the zip holds this machine's Python and the baker, and nothing is downloaded.

    With --platform, that system's runtime is put in the cache, where Godot's Export finds it. Add -o to get a
    zip for that system too. Building for the web takes micromamba, mamba or conda.
    """
    platforms = [PLATFORMS[name] for name in dict.fromkeys(names) if name != WEB]
    if python and len(platforms) != 1:
        raise MotionMatchError("--python: it is for one platform. Give --platform once.")
    if output and output.suffix.lower() != ".zip":
        raise MotionMatchError(f"{output}: name a file that ends in .zip.")
    if output:
        _ADDON_ZIP.check(output)
    runtimes = []
    for platform in platforms:
        folder = assemble(platform, python, tell)
        runtimes.append(read_runtime(platform, folder))
        say(f"Godot can now export for {platform.name}. The runtime is in {folder}.")
    web = web_assembling.assemble(tell) if WEB in names else None
    if web:
        say(f"Godot can now export for the web. The runtime is in {web}.")
    if not names:
        runtimes.append(this_runtime())
        output = output or Path(f"motion_match-{libraries.our_version()}-{runtimes[0].platform.name}.zip")
    if output:
        write_addon_zip(runtimes, _ADDON_ZIP.check(output), borrow=not names, tell=tell, web=web)
        say(
            f"Wrote {output} ({output.stat().st_size / 1e6:.0f} MB). Unzip it in a Godot project, and "
            "enable Motion Match in Project Settings > Plugins."
        )
