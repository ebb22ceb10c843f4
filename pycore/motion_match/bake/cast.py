"""The skeletons of a bake: the model's, and those of clips that must be carried over to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from motion_match.assets.model import Asset, Skeleton
from motion_match.bake.bodies.body import Body, Likeness, study_body
from motion_match.bake.bodies.roles import ROLES
from motion_match.bake.choices import Choice, Inputs
from motion_match.bake.documents.loading import Recipe
from motion_match.bake.documents.skeleton_settings import SkeletonSettings
from motion_match.bake.finder import Finder
from motion_match.bake.guesses import Guess, Notes
from motion_match.bake.transfer.retarget import Retarget
from motion_match.errors import MotionMatchError, suggestion


@dataclass(frozen=True)
class Actor:
    asset: Asset
    """The first file that has this skeleton."""
    body: Body
    retarget: Retarget | None
    """None for the model's own skeleton."""


@dataclass
class Cast:
    model: Body
    actors: dict[Path, Actor] = field(default_factory=dict)
    """By file."""
    refused: dict[Path, str] = field(default_factory=dict)
    """Why a file that was only found in a folder is of no use."""


def study_cast(
    recipe: Recipe, finder: Finder, inputs: Inputs, choices: Sequence[Choice], guesses: list[Guess]
) -> Cast:
    _check_roles(recipe.profile, recipe.place, recipe)
    likenesses = {path: Likeness(asset) for path, asset in inputs.assets.items()}
    groups = _group_by_skeleton([inputs.model, *(choice.asset for choice in choices)], likenesses)
    declared = _declared_settings(recipe, finder, inputs.model.path, likenesses)

    def study(group: list[Asset], settings: SkeletonSettings, place: str) -> Body:
        files = {asset.path for asset in group}
        own = [choice for choice in choices if choice.asset.path in files]
        clips = [(choice.asset, choice.clip) for choice in [c for c in own if not c.moves] or own]
        if not clips and not group[0].in_metres:  # A zero pose alone says little.
            clips = [(group[0], clip) for clip in group[0].clips]
        return study_body(group[0], clips, settings, place, Notes(group[0].path.name, guesses))

    cast = Cast(study(groups[0], recipe.profile, recipe.place or f"{inputs.model.path}: "))
    cast.actors |= dict.fromkeys((asset.path for asset in groups[0]), Actor(inputs.model, cast.model, None))
    for group in (part for alike in groups[1:] for part in _split_by_settings(alike, declared)):
        first, files = group[0], [asset.path for asset in group]
        inherited = _inherited(recipe, inputs.model, cast.model, first)
        place = f"{recipe.animations_place}skeletons.{first.path.name}."
        settings, place = next((declared[file] for file in files if file in declared), (inherited, place))
        try:
            body = study(group, settings, place)
        except MotionMatchError:
            if settings is not inherited or any(c.listed for c in choices if c.asset.path in files):
                raise
            cast.refused |= dict.fromkeys(files, "no pair of legs was found in its skeleton")
            continue
        if settings is inherited:
            body = replace(body, hover=0.0)
        retarget = Retarget(body, cast.model)
        if retarget.same_rig:
            body = retarget.source_in_the_targets_stance()
        else:
            text = f"its skeleton is not that of {inputs.model.path.name}, so its clips are retargeted"
            Notes(first.path.name, guesses).guess("skeletons", text)
        cast.actors |= dict.fromkeys(files, Actor(first, body, retarget))
    return cast


def _group_by_skeleton(assets: list[Asset], likenesses: Mapping[Path, Likeness]) -> list[list[Asset]]:
    groups: list[list[Asset]] = []
    for asset in {asset.path: asset for asset in assets}.values():
        group = next((g for g in groups if likenesses[g[0].path].matches(likenesses[asset.path])), None)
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
    recipe: Recipe, finder: Finder, model: Path, likenesses: Mapping[Path, Likeness]
) -> dict[Path, tuple[SkeletonSettings, str]]:
    declared = {}
    for written, settings in recipe.animations.skeletons.items():
        place = f"{recipe.animations_place}skeletons.{written}"
        path = finder.find(written, recipe.animations_folder, place)
        _check_roles(settings, f"{place}.", recipe)
        if path not in likenesses:
            raise MotionMatchError(f"{place}: no clip comes from this file. Name one that a clip does.")
        if likenesses[path].matches(likenesses[model]):
            raise MotionMatchError(
                f"{place}: this is the model's skeleton. Move its settings to the profile."
            )
        for file, likeness in likenesses.items():
            if file == path or (file not in declared and likeness.matches(likenesses[path])):
                declared[file] = settings, f"{place}."
    return declared


def _inherited(recipe: Recipe, model: Asset, body: Body, asset: Asset) -> SkeletonSettings:
    """A clip file with the model's bone names has its roles and, in the same format, its front and floor."""
    bones = {role: body.names[bone] for role, bone in body.roles.items()}
    ours, theirs = _parents_by_name(model.skeleton), _parents_by_name(asset.skeleton)
    if any(ours[bones[role]] != theirs.get(bones[role]) for role in ("left_foot", "right_foot")):
        return SkeletonSettings()
    bones = {role: name for role, name in bones.items() if name in theirs}
    if asset.path.suffix.lower() != model.path.suffix.lower():
        return SkeletonSettings(bones=bones)
    if not (model.in_metres and body.space.up == "+y" and body.space.floor == 0):
        return SkeletonSettings(bones=bones, units=recipe.profile.units)
    return SkeletonSettings(bones=bones, units=recipe.profile.units, forward=body.space.forward, floor=0)


def _parents_by_name(skeleton: Skeleton) -> dict[str, str]:
    """Of its joints."""
    names, parents = skeleton.names, skeleton.parents
    return {names[bone]: names[parents[bone]] for bone, is_joint in enumerate(skeleton.joints) if is_joint}


def _check_roles(settings: SkeletonSettings, place: str, recipe: Recipe) -> None:
    """A role that nothing uses is a misspelling."""
    used = {channel.bone for channel in recipe.schema.channels}
    for role in settings.bones:
        if role not in ROLES and role not in used:
            raise MotionMatchError(
                f"{place}bones.{role}: this is no role, and the schema does not ask for it. "
                f"{suggestion(role, [*ROLES, *sorted(used - {''})])}"
            )
