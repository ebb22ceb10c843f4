"""`python -m tools.lab_film`. It needs a display: with none, put `xvfb-run -a` before it."""

import subprocess
import tempfile
from pathlib import Path

import click
from PIL import Image

from motion_match.cli import demo_project
from motion_match.godot.fetching import get_godot

_HERE = Path(__file__).parent
_SIZE = "960x540"
_RATE = 20
_FADE = 5
"""Frames in which the end melts into the start."""
_LARGEST = 2_000_000


def render(folder: Path) -> None:
    godot = get_godot(click.echo)
    project = demo_project.prepare(godot, demo_project.find_models(None, required=False), click.echo)
    options = "--audio-driver", "Dummy", "--fixed-fps", "60", "--resolution", _SIZE
    script = "-s", _HERE / "film.gd", "--", folder, str(60 // _RATE)
    subprocess.run([godot, "--path", project, *options, *script], check=True, timeout=3600)


def encode(folder: Path, output: Path) -> None:
    """At the best quality that fits."""
    frames = [Image.open(path).convert("RGB") for path in sorted(folder.glob("*.png"))]
    if len(frames) <= _FADE:
        raise click.ClickException("Godot drew no frames. Its log, above, says why.")
    for step in range(1, _FADE + 1):
        frames[-step] = Image.blend(frames[0], frames[-step], step / (_FADE + 1))
    for quality in (80, 65, 50, 35):
        frames[0].save(
            output, save_all=True, append_images=frames[1:], duration=1000 // _RATE, quality=quality, kmax=0
        )
        if output.stat().st_size < _LARGEST:
            click.echo(f"{output}: {len(frames)} frames, {output.stat().st_size:,} bytes")
            return
    raise click.ClickException(f"{output}: it is over {_LARGEST:,} bytes. Shorten the film.")


@click.command()
@click.argument("output", type=Path, default=_HERE.parents[1] / "docs/lab.webp")
def main(output: Path) -> None:
    """Film the mannequin in the demo, with the debugger on, as a looping WebP."""
    with tempfile.TemporaryDirectory() as folder:
        render(Path(folder))
        encode(Path(folder), output)


if __name__ == "__main__":
    main()
