"""Writes down what a bake guessed, as a profile to edit."""

import math
from pathlib import Path
from typing import Any

from motion_match.bake.bodies.body import Body
from motion_match.bake.clip_names import take_name
from motion_match.bake.finder import relative_path
from motion_match.bake.preparation import Prepared
from motion_match.bake.take_making import Settled


def profile_document(prepared: Prepared, folder: Path) -> dict[str, Any]:
    """Baking it gives the same poses and features as `prepared`. Its paths are relative to `folder`."""
    animations: dict[str, Any] = {"clips": [_clip(settled, prepared, folder) for settled in prepared.settled]}
    actors = [prepared.cast.actors[settled.choice.asset.path] for settled in prepared.settled]
    others = {
        id(actor): (s.choice.asset.path, actor) for s, actor in zip(prepared.settled, actors, strict=True)
    }
    skeletons = {
        relative_path(path, folder): _settings(actor.body)
        for path, actor in others.values()
        if actor.retarget and not actor.retarget.same_rig
    }
    if skeletons:
        animations["skeletons"] = skeletons
    document = {
        "name": prepared.name,
        "model": relative_path(prepared.model.path, folder),
        "scale": 1,
        "sample_rate": round(prepared.sample_rate),
        **_settings(prepared.cast.model),
        "schema": prepared.schema.name,
        "animations": animations,
    }
    if doubts := [str(guess) for guess in prepared.guesses if guess.doubtful]:
        return {"comment": " ".join(doubts), **document}
    return document


def _settings(body: Body) -> dict[str, Any]:
    space, bones = body.space, {role: body.names[bone] for role, bone in body.roles.items()}
    return {
        "units": space.units,
        "up": space.up,
        "forward": space.forward,
        "floor": space.floor,
        "bones": bones,
    }


def _clip(settled: Settled, prepared: Prepared, folder: Path) -> dict[str, Any]:
    choice, take = settled.choice, settled.take
    entry: dict[str, Any] = {}
    if choice.asset is not prepared.model or len(choice.asset.clips) == 1:
        entry["file"] = relative_path(choice.asset.path, folder)
    if len(choice.asset.clips) > 1:
        entry["clip"] = choice.clip.name
    if take.name != take_name(choice.asset, choice.clip):
        entry["name"] = take.name
    if take.origin.start:
        entry["start"] = take.origin.start
    entry["loop"] = take.loop
    if settled.pace is None:
        entry["path"] = take.path_source
    else:
        entry["velocity"] = settled.pace.velocity.tolist()
        if settled.pace.turn_rate:
            entry["turn_degrees_per_second"] = round(math.degrees(settled.pace.turn_rate), 1)
    # Tags on spans can run to hundreds, and are left to be guessed again.
    if all(tag.start <= 0 and tag.end >= take.duration for tag in take.tags):
        entry |= {"tags": [tag.tag for tag in take.tags], "guess_tags": False}
    return entry
