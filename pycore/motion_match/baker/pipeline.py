"""The steps of a bake, for `motion_match.bake` and for the commands."""

from motion_match.baker.inputs.sources import Source, recipe_of
from motion_match.baker.preparation import Prepared, prepare_recipe
from motion_match.base.files import StrPath, as_path
from motion_match.base.progress import Progress, silent
from motion_match.runtime.database import Database


def bake(source: Source, *, assets: StrPath | None = None, progress: Progress | None = None) -> Database:
    """`assets` is another folder to look for a profile's files in."""
    prepared = prepare(source, assets=assets, progress=progress)
    report = progress or silent
    report("Indexing", 0, 1)
    database = prepared.assemble()
    report("Indexing", 1, 1)
    return database


def prepare(source: Source, *, assets: StrPath | None = None, progress: Progress | None = None) -> Prepared:
    """The rig and takes, with what was guessed and what was left out."""
    return prepare_recipe(recipe_of(source), as_path(assets) if assets else None, progress or silent)
