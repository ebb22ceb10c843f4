"""The steps of a bake, for `motion_match.bake` and for the commands."""

from dataclasses import replace
from pathlib import Path

from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess
from motion_match.baker.inputs.clip_names import GAIT, IDLE
from motion_match.baker.inputs.sources import Source, recipe_of
from motion_match.baker.preparation import Prepared, prepare_recipe
from motion_match.baker.trial import try_out
from motion_match.base.files import StrPath, as_path
from motion_match.base.progress import Progress, silent
from motion_match.runtime.database import Database


def bake(source: Source, *, assets: StrPath | None = None, progress: Progress = silent) -> Database:
    """`assets` is another folder to look for a profile's files in."""
    return bake_and_tell(source, assets=assets, progress=progress)[1]


def bake_and_tell(
    source: Source, *, assets: StrPath | None = None, progress: Progress = silent
) -> tuple[Prepared, Database]:
    """The database, and how it was come by."""
    return bake_recipe(recipe_of(source), as_path(assets) if assets else None, progress)


def bake_recipe(recipe: Recipe, folder: Path | None, progress: Progress) -> tuple[Prepared, Database]:
    """If the database fails its trial, the clips are read again by their names."""
    tries = []
    for insists in (False, True):
        prepared = prepare_recipe(recipe, folder, progress, insists)
        database = prepared.assemble(progress)
        if not (faults := try_out(database)):
            return prepared, database
        tries.append((len(faults), insists, faults, prepared))
        if not (
            prepared.bodies.model.authored and any(r.source.words & (GAIT | IDLE) for r in prepared.records)
        ):
            break
    _, _, faults, prepared = min(tries)
    prepared = replace(
        prepared,
        guesses=(*prepared.guesses, *(Guess(prepared.name, "clips", fault, True) for fault in faults)),
    )
    return prepared, prepared.assemble(progress)


def prepare(source: Source, *, assets: StrPath | None = None, progress: Progress = silent) -> Prepared:
    """The rig and takes, with what was guessed and what was left out."""
    return prepare_recipe(recipe_of(source), as_path(assets) if assets else None, progress)
