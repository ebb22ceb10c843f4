"""The skeletons of a bake: the model's, and those of clips that must be carried over to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from motion_match.assets.model import Asset, Skeleton
from motion_match.baker.bodies.body import Body, SkeletonSignature, measure_body
from motion_match.baker.bodies.mapped_skeleton import HUMAN_LEG
from motion_match.baker.bodies.roles import ROLES
from motion_match.baker.documents.clip_entry import ClipEntry
from motion_match.baker.documents.finder import Finder, relative_path
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.documents.skeleton_settings import SkeletonSettings
from motion_match.baker.guesses import Guess, Notes
from motion_match.baker.inputs.source_clips import Inputs, SourceClip
from motion_match.baker.transfer.bone_map import shares_names
from motion_match.baker.transfer.retarget import Retarget
from motion_match.base.errors import MotionMatchError, suggestion


@dataclass(frozen=True)
class SourceBody:
    asset: Asset
    """The first file that has this skeleton."""
    body: Body
    retarget: Retarget | None
    """None for the model's own skeleton."""


@dataclass
class Bodies:
    model: Body
    by_file: dict[Path, SourceBody] = field(default_factory=dict)
    refused: dict[Path, str] = field(default_factory=dict)
    """Why a file that was only found in a folder is of no use."""


def measure_bodies(
    recipe: Recipe, finder: Finder, inputs: Inputs, source_clips: Sequence[SourceClip], guesses: list[Guess]
) -> Bodies:
    _check_roles(recipe.profile, recipe.place, recipe)
    signatures = {path: SkeletonSignature(asset) for path, asset in inputs.assets.items()}
    groups = _group_by_skeleton([inputs.model, *(source.asset for source in source_clips)], signatures)
    declared = _declared_settings(recipe, finder, inputs.model.path, signatures)

    def study(group: list[Asset], settings: SkeletonSettings, place: str) -> Body:
        files = {asset.path for asset in group}
        own = [source for source in source_clips if source.asset.path in files]
        clips = [source for source in own if not source.moves] or own
        if not clips and not group[0].in_metres:  # A zero pose alone says little.
            clips = [
                SourceClip(c.name, group[0], c, ClipEntry(clip=c.name), place, False) for c in group[0].clips
            ]
        written = "" if group[0] is inputs.model else relative_path(group[0].path, recipe.animations_folder)
        notes = Notes(group[0].path.name, guesses, skeleton=written)
        # A file of clips alone may have no mesh.
        fleshed = replace(group[0], flesh=group[0].flesh or inputs.model.flesh)
        same = {*inputs.model.flesh} <= {*group[0].skeleton.names}
        return measure_body(fleshed if same else group[0], clips, settings, place, notes)

    bodies = Bodies(study(groups[0], recipe.profile, recipe.place or f"{inputs.model.path}: "))
    bodies.by_file |= dict.fromkeys(
        (asset.path for asset in groups[0]), SourceBody(inputs.model, bodies.model, None)
    )
    for group in (part for alike in groups[1:] for part in _split_by_settings(alike, declared)):
        first, files = group[0], [asset.path for asset in group]
        inherited = _inherited(recipe, inputs.model, bodies.model, first)
        place = f"{recipe.animations_place}skeletons.{first.path.name}."
        settings, place = next((declared[file] for file in files if file in declared), (inherited, place))
        try:
            body = study(group, settings, place)
            if body.legless and not shares_names(body, bodies.model):
                raise MotionMatchError(
                    f"{first.path}: it has no legs, and other bones than the model. Leave it out."
                )
        except MotionMatchError:
            if settings is not inherited or any(c.listed for c in source_clips if c.asset.path in files):
                raise
            bodies.refused |= dict.fromkeys(files, "no pair of legs was found in its skeleton")
            continue
        if settings is inherited:
            body = replace(body, hover=0.0)
        retarget = Retarget(body, bodies.model)
        if retarget.same_rig:
            body = retarget.source_in_the_targets_stance()
        else:
            text = f"its skeleton is not that of {inputs.model.path.name}, so its clips are retargeted"
            Notes(first.path.name, guesses).guess("skeletons", text)
        bodies.by_file |= dict.fromkeys(files, SourceBody(first, body, retarget))
    _check_schema(recipe, bodies.model)
    _note_size(recipe, inputs.model, bodies.model, guesses)
    return bodies


def _group_by_skeleton(
    assets: list[Asset], signatures: Mapping[Path, SkeletonSignature]
) -> list[list[Asset]]:
    groups: list[list[Asset]] = []
    for asset in {asset.path: asset for asset in assets}.values():
        group = next((g for g in groups if signatures[g[0].path].matches(signatures[asset.path])), None)
        if group is None:
            groups.append([asset])
        else:
            group.append(asset)
    return groups


def _split_by_settings(
    group: list[Asset], declared: Mapping[Path, tuple[SkeletonSettings, str]]
) -> list[list[Asset]]:
    """Two files of one skeleton may each have settings of their own, such as another floor."""
    parts: dict[str, list[Asset]] = {}
    for asset in group:
        settings = declared[asset.path][0].model_dump_json() if asset.path in declared else ""
        parts.setdefault(settings, []).append(asset)
    return list(parts.values())


def _declared_settings(
    recipe: Recipe, finder: Finder, model: Path, signatures: Mapping[Path, SkeletonSignature]
) -> dict[Path, tuple[SkeletonSettings, str]]:
    declared = {}
    for written, settings in recipe.animations.skeletons.items():
        place = f"{recipe.animations_place}skeletons.{written}"
        path = finder.find(written, recipe.animations_folder, place)
        _check_roles(settings, f"{place}.", recipe)
        if path not in signatures:
            raise MotionMatchError(f"{place}: no clip comes from this file. Name one that a clip does.")
        if signatures[path].matches(signatures[model]):
            raise MotionMatchError(
                f"{place}: this is the model's skeleton. Move its settings to the profile."
            )
        for file, signature in signatures.items():
            if file == path or (file not in declared and signature.matches(signatures[path])):
                declared[file] = settings, f"{place}."
    return declared


def _inherited(recipe: Recipe, model: Asset, body: Body, asset: Asset) -> SkeletonSettings:
    """A clip file with the model's bone names has its roles and, in the same format, its front and floor."""
    bones = {role: body.names[bone] for role, bone in body.roles.items()}
    ours, theirs = _parents_by_name(model.skeleton), _parents_by_name(asset.skeleton)
    feet = [bones[role].removesuffix("+") for role in ("left_foot", "right_foot")]
    if any(ours.get(foot) != theirs.get(foot) for foot in feet):
        return SkeletonSettings()
    bones = {role: name for role, name in bones.items() if name in theirs}
    if asset.path.suffix.lower() != model.path.suffix.lower():
        return SkeletonSettings(bones=bones)
    if not (model.in_metres and body.space.up == "+y" and body.space.floor == 0):
        return SkeletonSettings(bones=bones, units=recipe.profile.units)
    return SkeletonSettings(
        bones=bones,
        units=recipe.profile.units,
        forward=None if body.space.askew else body.space.forward,
        floor=0,
    )


def _parents_by_name(skeleton: Skeleton) -> dict[str, str]:
    """Of its joints."""
    names, parents = skeleton.names, skeleton.parents
    return {names[bone]: names[parents[bone]] for bone, is_joint in enumerate(skeleton.joints) if is_joint}


def _check_roles(settings: SkeletonSettings, place: str, recipe: Recipe) -> None:
    """A role that nothing uses is a misspelling."""
    used = {channel.bone for channel in recipe.schema.channels}
    for role in settings.bones:
        if (
            role not in ROLES
            and role not in used
            and not re.fullmatch(r"\w+_(left|right)_(thigh|knee|foot|toe)", role)
        ):
            raise MotionMatchError(
                f"{place}bones.{role}: this is no role, and the schema does not ask for it. "
                f"{suggestion(role, [*ROLES, *sorted(used - {''})])}"
            )


def _check_schema(recipe: Recipe, body: Body) -> None:
    known = [*body.roles, "left_toe", "right_toe", *body.names]
    for bone in (channel.bone for channel in recipe.schema.channels):
        if bone and bone not in known:
            hint = 'Name that role under "bones".' if bone in ROLES else suggestion(bone, known)
            raise MotionMatchError(
                f'{recipe.place}schema: "{recipe.schema.name}" asks for "{bone}", which is no role or bone '
                f"of the model. {hint}"
            )


def _note_size(recipe: Recipe, model: Asset, body: Body, guesses: list[Guess]) -> None:
    if model.in_metres and "scale" not in recipe.profile.model_fields_set and not 0.1 < body.leg < 2.5:
        text = f"it keeps the size that Godot gives it, with legs {body.leg:.3g} m long"
        fitted = float(np.clip(float(f"{HUMAN_LEG / body.leg:.3g}"), 1e-4, 1e4))
        choices = {"Keep its size": {"scale": 1.0}, "Make it a person's size": {"scale": fitted}}
        Notes(model.path.name, guesses).doubt("scale", text, choices)
