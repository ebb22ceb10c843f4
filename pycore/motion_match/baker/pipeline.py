"""The steps of a bake, for `motion_match.bake` and for the commands."""

from motion_match.baker.inputs.sources import Source, recipe_of
from motion_match.baker.preparation import Prepared, prepare_recipe
from motion_match.base.files import StrPath, as_path
from motion_match.base.progress import Progress, silent
from motion_match.runtime.database import Database


def bake(source: Source, *, assets: StrPath | None = None, progress: Progress = silent) -> Database:
    """`assets` is another folder to look for a profile's files in."""
    return prepare(source, assets=assets, progress=progress).assemble(progress)


def prepare(source: Source, *, assets: StrPath | None = None, progress: Progress = silent) -> Prepared:
    """The rig and takes, with what was guessed and what was left out."""
    return prepare_recipe(recipe_of(source), as_path(assets) if assets else None, progress)
