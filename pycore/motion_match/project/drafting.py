"""Writes down what a bake guessed, as a profile to edit."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from motion_match.assets.model import Asset, Clip
from motion_match.baker.bodies.body import Body
from motion_match.baker.bodies.roles import is_added
from motion_match.baker.documents.finder import relative_path
from motion_match.baker.guesses import doubts_among
from motion_match.baker.inputs.clip_names import take_name
from motion_match.baker.inputs.sources import Source, paths_of, recipe_of_files
from motion_match.baker.pipeline import bake_recipe
from motion_match.baker.preparation import Prepared
from motion_match.baker.takes.actions import Action
from motion_match.baker.takes.take_making import TakeRecord
from motion_match.base.files import StrPath
from motion_match.base.progress import Progress, silent


@dataclass(frozen=True)
class Draft:
    document: dict[str, Any]
    """A profile, to be saved as JSON."""
    prepared: Prepared


def draft_profile(
    files: Source,
    folder: StrPath,
    *,
    model: Path | None = None,
    spellings: Mapping[Path, str] | None = None,
    progress: Progress = silent,
) -> Draft:
    """A profile for animation files. Those with no `spellings` have paths that are relative to `folder`."""
    recipe = recipe_of_files(paths_of(files))
    if model:
        recipe = replace(recipe, profile=recipe.profile.model_copy(update={"model": str(model)}))
    prepared = bake_recipe(recipe, None, progress)[0]
    given = spellings or {}
    return Draft(
        profile_document(prepared, lambda path: given.get(path) or relative_path(path, Path(folder))),
        prepared,
    )


def profile_document(prepared: Prepared, written: Callable[[Path], str]) -> dict[str, Any]:
    """Baking it gives the same poses and features as `prepared`. `written` spells a file's path."""
    animations: dict[str, Any] = {
        "clips": [_clip(r, prepared, written) for r in prepared.records if not r.source.moves]
    }
    if prepared.actions:
        animations["actions"] = {
            action.name: _action(action, prepared, written) for action in prepared.actions
        }
    by_file = [prepared.bodies.by_file[record.source.asset.path] for record in prepared.records]
    others = {
        id(source_body): (s.source.asset.path, source_body)
        for s, source_body in zip(prepared.records, by_file, strict=True)
    }
    skeletons = {
        written(path): _settings(source_body.body)
        for path, source_body in others.values()
        if source_body.retarget and not source_body.retarget.same_rig
    }
    if skeletons:
        animations["skeletons"] = skeletons
    document = {
        "name": prepared.name,
        "model": written(prepared.model.path),
        "scale": 1,
        "sample_rate": round(prepared.sample_rate),
        **_settings(prepared.bodies.model),
        "schema": prepared.schema.name,
        "animations": animations,
    }
    _leave_doubts_open(document, prepared)
    if doubts := doubts_among(prepared.guesses):
        return {"comment": " ".join(map(str, doubts)), **document}
    return document


def _leave_doubts_open(document: dict[str, Any], prepared: Prepared) -> None:
    """What a profile says is never doubted, so a draft says nothing where the bake was not sure."""
    animations = document["animations"]
    locomotion = [record.source.name for record in prepared.records if not record.source.moves]
    entries = dict(zip(locomotion, animations["clips"], strict=True))
    entries |= {Path(file).name: settings for file, settings in animations.get("skeletons", {}).items()}
    for answer in (guess.answers[0] for guess in prepared.guesses if guess.answers):
        subject = answer.clip or Path(answer.skeleton).name
        for field in answer.fields:
            (entries.get(subject, {}) if subject else document).pop(field, None)


def _settings(body: Body) -> dict[str, Any]:
    space, bones = body.space, {role: body.names[bone] for role, bone in body.roles.items()}
    bones = {role: name for role, name in bones.items() if not (is_added(name) or role.endswith("_shoe"))}
    return {
        "units": space.units,
        "up": space.up,
        **({} if space.askew else {"forward": space.forward}),
        "floor": space.floor,
        "bones": bones,
    }


def naming_entry(
    asset: Asset, clip: Clip, prepared: Prepared, written: Callable[[Path], str]
) -> dict[str, str]:
    """The least that an animation set must say to name the clip. `written` spells a file's path."""
    single = len(asset.clips) == 1
    entry = {"file": written(asset.path)} if single or asset is not prepared.model else {}
    return entry if single else entry | {"clip": clip.name}


def _action(action: Action, prepared: Prepared, written: Callable[[Path], str]) -> dict[str, Any]:
    records = {record.take.name: record for record in prepared.records}
    clips: list[dict[str, Any]] = [_naming(records[move.clip], prepared, written) for move in action.moves]
    for clip, move in zip(clips, action.moves, strict=True):
        if isinstance(move.direction, float):
            clip["direction"] = round(math.degrees(move.direction))
    extras = ({"priority": action.priority} if action.priority else {}) | (
        {} if action.root_motion else {"root_motion": False}
    )
    return {"clips": clips, **extras}


def _naming(record: TakeRecord, prepared: Prepared, written: Callable[[Path], str]) -> dict[str, Any]:
    source, take = record.source, record.take
    entry: dict[str, Any] = naming_entry(source.asset, source.clip, prepared, written)
    if take.name != take_name(source.asset, source.clip):
        entry["name"] = take.name
    return entry


def _clip(record: TakeRecord, prepared: Prepared, written: Callable[[Path], str]) -> dict[str, Any]:
    take, entry = record.take, _naming(record, prepared, written)
    if take.origin.start:
        entry["start"] = take.origin.start
    entry["loop"] = take.loop
    if record.pace is None:
        entry["path"] = take.path_source
    else:
        entry["velocity"] = record.pace.velocity.tolist()
        if record.pace.turn_rate:
            entry["turn_degrees_per_second"] = round(math.degrees(record.pace.turn_rate), 1)
    # Tags on spans can run to hundreds, and are left to be guessed again.
    if all(tag.start <= 0 and tag.end >= take.duration for tag in take.tags):
        entry |= {"tags": [tag.tag for tag in take.tags], "guess_tags": False}
    return entry
