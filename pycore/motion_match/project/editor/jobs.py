"""The editor's requests. None replaces a database: the editor moves a draft into place, unless cancelled."""

import contextlib
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from motion_match.assets import ANIMATION_SUFFIXES, parts_of
from motion_match.baker import pipeline
from motion_match.baker.documents.animation_set import AnimationSet
from motion_match.baker.documents.base import validate
from motion_match.baker.documents.finder import Finder, locate, relative_path
from motion_match.baker.documents.loading import read_recipe
from motion_match.baker.inputs.source_clips import named_files
from motion_match.baker.preparation import Prepared, prepare_recipe
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically
from motion_match.base.json_reading import is_json
from motion_match.base.json_writing import write_json
from motion_match.base.progress import Progress
from motion_match.project.bake_records import find_sources, record_bake
from motion_match.project.checks.paces import paces
from motion_match.project.drafting import draft_profile
from motion_match.project.editor.report import FORMAT, clip_facts, full_report
from motion_match.project.editor.snapshot import write_snapshot
from motion_match.project.editor.stamps import stamp
from motion_match.project.staleness import MOTION_FILES, stale_sources
from motion_match.runtime.database import Database, load

_SNAPSHOT = "snapshot"


def set_up(
    dump: str, folder: str, name: str, progress: Progress, files: Sequence[str] = ()
) -> dict[str, Any]:
    """Fills `folder` with a snapshot of the scene, a profile, and the database that it bakes to.

    `files` are the res:// paths of more animations.
    """
    home = Path(folder)
    profile = home / f"{name}.json"
    snapshot = write_snapshot(Path(dump), home / _SNAPSHOT)
    if files or not profile.exists():
        more = {Finder(home, None).find(file, home, file): file for file in files}
        draft = draft_profile([*snapshot, *more], home, model=snapshot[0], spellings=more, progress=progress)
        write_json(profile, draft.document | {"name": name})
    database = pipeline.bake(profile, progress=progress)
    database.save(home / f"{name}.mmdb")
    made = sum(bool(clip.origin.made_from) for clip in database.clips)
    return {"clips": len(database.clips) - made, "made": made, "poses": len(database), **paces(database)}


def bake(
    database: str,
    draft: str,
    report: str,
    progress: Progress,
    profile: str = "",
    dump: str = "",
    when: str = "always",
) -> dict[str, Any]:
    """Bakes to `draft` `when` it is "always", "stale" or "never", and brings `report` up to date.

    The result's `files` has a stamp for each source, by which the editor sees when to ask again.
    """
    target, old = Path(database), None
    with contextlib.suppress(MotionMatchError):
        old = load(target)
    sources, assets = _sources(target, old, profile)
    found = str(sources[0]) if len(sources) == 1 and is_json(sources[0]) else ""
    result: dict[str, Any] = {"profile": found, "baked": False, "stale": "", "problem": "", "files": {}}
    if not sources:
        return result
    if dump:
        write_snapshot(Path(dump), target.parent / _SNAPSHOT)
    result["files"] = {str(path): stamp(path) for path in _watched(sources, assets, old)}
    try:
        result["stale"] = _staleness(old, sources, assets)
        bakes = when == "always" or (when == "stale" and bool(result["stale"]))
        if not bakes and (result["stale"] or (old and _describes(Path(report), old))):
            return result
        prepared, baked = pipeline.bake_and_tell(sources, assets=assets, progress=progress)
        new = baked if bakes or not old else old
        _write_report(Path(report), prepared, new, Path(found) if found else None, progress)
    except MotionMatchError as error:
        return result | {"problem": str(error)}
    if bakes:
        new.save(draft)
        record_bake(target, new, sources, assets)
        result["files"] = {str(path): stamp(path) for path in _watched(sources, assets, new)} | result[
            "files"
        ]
    return result | {"baked": bakes, "stale": ""}


def preview(profile: str, database: str, entry: object, draft: str, progress: Progress) -> dict[str, Any]:
    """Bakes one clip alone, for the dock to show what the database leaves out."""
    path, assets = Path(profile), None
    with contextlib.suppress(MotionMatchError):
        assets = find_sources(Path(database), load(database))[1]
    recipe = read_recipe(path)
    animations = validate(AnimationSet, {"clips": [entry]}, path)
    recipe = replace(
        recipe, animations=animations.model_copy(update={"skeletons": recipe.animations.skeletons})
    )
    prepared = prepare_recipe(recipe, assets, progress)
    baked = replace(prepared, makes_loops=False).assemble()
    baked.save(draft)
    return clip_facts(baked, prepared.records[0])


def baked_if_stale(target: Path) -> Database | None:
    """A new bake of the database, if its sources are known and have changed."""
    old = load(target)
    sources, assets = _sources(target, old, "")
    return pipeline.bake(sources, assets=assets) if sources and _staleness(old, sources, assets) else None


def _sources(target: Path, old: Database | None, profile: str) -> tuple[list[Path], Path | None]:
    recorded, assets = find_sources(target, old) if old else ([], None)
    beside = target.with_suffix(".json")
    if profile:
        return [Path(profile)], assets
    if beside.is_file() and (not old or beside.name in old.sources):
        return [beside], assets
    # A folder is only a guess at where the sources are, and says nothing of how they were baked.
    return ([] if any(path.is_dir() for path in recorded) else recorded), assets


def _watched(sources: list[Path], assets: Path | None, database: Database | None) -> set[Path]:
    """Files, and places in which a new file would change the bake."""
    finder = Finder(sources[0].parent, assets)
    paths, folders = set(sources), []
    for name in database.sources if database else ():
        paths |= {finder.folder / name, finder.look_for(name, finder.folder) or finder.folder / name}
    if is_json(sources[0]):
        with contextlib.suppress(MotionMatchError):
            recipe = read_recipe(sources[0])
            folders = [locate(file, recipe.animations_folder) for file in recipe.animations.files]
            paths |= {*recipe.hashes, *folders}
            model, listed, _ = named_files(recipe, finder)
            paths |= {path for path in (model, *listed.values()) if path}
    for path in list(paths):
        with contextlib.suppress(MotionMatchError):
            paths.update(parts_of(path))
    paths |= {path.parent / MOTION_FILES for path in paths if path.suffix.lower() in ANIMATION_SUFFIXES}
    for top in folders:
        for folder, below, _ in os.walk(top):
            below[:] = [name for name in below if not name.startswith(".")]
            paths.add(Path(folder))
    return paths


def _staleness(old: Database | None, sources: list[Path], assets: Path | None) -> str:
    if not old:
        return "it is missing or damaged"
    if is_json(sources[0]) and sources[0].name not in old.sources:
        return f"it was not baked from {sources[0].name}"
    try:
        stale = stale_sources(old.sources, sources, assets=assets)
    except MotionMatchError:
        return f"{sources[0].name} has changed"
    words = {"changed": "has changed", "missing": "is gone", "new": "is new"}
    return ", ".join(f"{name} {words[state]}" for name, state in list(stale.items())[:3])


def _describes(report: Path, database: Database) -> bool:
    try:
        return bool(json.loads(report.read_bytes())["version"] == f"{FORMAT} {database.checksum}")
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _write_report(
    path: Path, prepared: Prepared, database: Database, profile: Path | None, progress: Progress
) -> None:
    folder = read_recipe(profile).animations_folder if profile else prepared.model.path.parent
    report = full_report(prepared, database, lambda file: relative_path(file, folder), progress)
    write_atomically(path, [json.dumps(report | {"version": f"{FORMAT} {database.checksum}"}).encode()])
