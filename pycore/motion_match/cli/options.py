"""The arguments and options that the commands on animation files share."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from motion_match.base.errors import MotionMatchError
from motion_match.cli import kaykit
from motion_match.runtime.container import MAGIC
from motion_match.runtime.settings import Value
from motion_match.runtime.settings import find as find_setting

_Command = TypeVar("_Command", bound=Callable[..., Any])

# Our own errors say more about a path than click's do.
PATH = click.Path(path_type=Path, readable=False)

as_json = click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
settings = click.option(
    "--set", "assignments", multiple=True, metavar="NAME=VALUE", help="A setting, as in movement=root_motion."
)


def sources(metavar: str) -> Callable[[_Command], _Command]:
    return click.argument("sources", nargs=-1, required=True, type=PATH, metavar=metavar)


def _setting(assignment: str) -> tuple[str, Value]:
    name, _, text = (part.strip() for part in assignment.partition("="))
    default = find_setting(name).default
    kind = click.types.convert_type(type(default))
    try:
        return name, kind.convert(text, None, None)
    except click.BadParameter as error:
        raise MotionMatchError(f"--set {assignment}: {error.message} Write it as {name}={default}.") from None


def setting_values(assignments: Iterable[str]) -> dict[str, Value]:
    """What `settings` collected."""
    return dict(map(_setting, assignments))


def assets(command: _Command) -> _Command:
    """Adds --assets and --download. `assets_folder` makes one folder of the two."""
    folder = click.option("--assets", type=PATH, metavar="DIR", help="Also look here for a profile's files.")
    download = click.option("--download", is_flag=True, help="Fetch the KayKit models that profiles name.")
    return folder(download(command))


def assets_folder(given: Path | None, download: bool) -> Path | None:
    if given and download:
        raise MotionMatchError("--assets and --download both say where the models are. Keep one.")
    if download:
        return kaykit.download_models()
    return given or (kaykit.models_folder() if kaykit.models_folder().is_dir() else None)


def is_database(path: Path) -> bool:
    return path.suffix.lower() == ".mmdb" or has_magic(path)


def has_magic(path: Path) -> bool:
    """Whether it exists, and begins as a database does."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(MAGIC)) == MAGIC
    except (OSError, ValueError):
        return False


def output_path(given: Path | None, sources: Iterable[Path], suffix: str) -> Path:
    """By default, or inside a folder that is given, the output is named after the source."""
    if given and not os.path.isdir(given):  # noqa: PTH112 - unlike Path.is_dir, it takes any text
        return given
    paths = [Path(os.path.realpath(path)) if path.name in ("", "..") else path.absolute() for path in sources]
    name = paths[0].stem if len(paths) == 1 else paths[0].parent.name
    return (given or Path()) / f"{name or 'character'}{suffix}"


def refuse_for_3d(**given: object) -> None:
    for name in [name for name, value in given.items() if value]:
        raise MotionMatchError(
            f"--{name} is for sprites and cel graphs, and these files are not. Leave it out."
        )
