"""Carries out a recipe: from its files to a rig and takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from motion_match.assets.model import Asset
from motion_match.baker.bodies.body import Body
from motion_match.baker.bodies.roles import ROLES
from motion_match.baker.bodies.space import AXES
from motion_match.baker.clips.context_tags import CONTEXTS
from motion_match.baker.clips.tag_spelling import with_tags_spelt_alike
from motion_match.baker.documents.finder import Finder
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess, LeftOut, Notes
from motion_match.baker.inputs.clip_names import is_pose
from motion_match.baker.inputs.selection import reasons_by_name
from motion_match.baker.inputs.source_clips import SourceClip, read_inputs
from motion_match.baker.motion import yaw_of
from motion_match.baker.pack.assemble import assemble
from motion_match.baker.pack.limits import check_amount, check_documents, check_tags
from motion_match.baker.takes.action_making import make_actions, make_layers
from motion_match.baker.takes.actions import Action, Layer
from motion_match.baker.takes.take import Rig, Take
from motion_match.baker.takes.take_making import TakeMaker, TakeRecord
from motion_match.baker.transfer.source_bodies import Bodies, measure_bodies
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.progress import Progress
from motion_match.runtime.database import Database
from motion_match.runtime.schema import Schema
from motion_match.runtime.selection import tag_key

_USUAL_RATE = 60.0


@dataclass(frozen=True)
class Prepared:
    name: str
    rig: Rig
    takes: tuple[Take, ...]
    schema: Schema
    sample_rate: float
    contexts: tuple[str, ...]
    sources: dict[str, str]
    files: tuple[Path, ...]
    """All that were read."""
    model: Asset
    guesses: tuple[Guess, ...]
    left_out: tuple[LeftOut, ...]
    actions: tuple[Action, ...]
    layers: tuple[Layer, ...]
    bodies: Bodies
    records: tuple[TakeRecord, ...]

    @property
    def loop_gaps(self) -> dict[str, float]:
        """By take: the metres by which a joint missed its first position, before the loop was closed."""
        return {record.take.name: record.loop_gap for record in self.records if record.take.loop}

    def assemble(self) -> Database:
        return assemble(
            self.rig,
            self.schema,
            self.takes,
            name=self.name,
            sample_rate=self.sample_rate,
            contexts=self.contexts,
            sources=self.sources,
            actions=self.actions,
            layers=self.layers,
        )


def prepare_recipe(recipe: Recipe, assets: Path | None, progress: Progress) -> Prepared:
    check_documents(recipe)
    finder = Finder(recipe.folder, assets)
    inputs = read_inputs(recipe, finder, progress)
    guesses = [
        Guess(a.path.name, "", note.removesuffix(".")) for a in inputs.assets.values() for note in a.notes
    ]
    source_clips, left_out = _choose(
        recipe, inputs.model, with_tags_spelt_alike(inputs.source_clips), guesses
    )
    bodies = measure_bodies(recipe, finder, inputs, source_clips, guesses)
    left_out += [
        _left_out(c, bodies.refused[c.asset.path]) for c in source_clips if c.asset.path in bodies.refused
    ]
    source_clips = _named_apart([source for source in source_clips if source.asset.path in bodies.by_file])
    rate = recipe.profile.sample_rate or _sample_rate(source_clips)
    _check_schema(recipe, bodies.model)
    check_amount(recipe.name, bodies, source_clips, rate)
    _note_size(recipe, inputs.model, bodies.model, guesses)

    maker = TakeMaker(recipe, inputs.model, bodies, rate)
    unfit: list[tuple[SourceClip, str]] = []
    tags: set[str] = set()
    for done, source in enumerate(source_clips):
        progress("Preparing", done, len(source_clips))
        if reason := maker.add(source, guesses):
            unfit.append((source, reason))
        else:
            tags |= {span.tag for span in maker.records[-1].take.tags}
            check_tags(recipe.name, tags)
    if all(record.source.moves for record in maker.records):
        for source, reason in unfit:
            Notes(source.name, guesses).doubt(
                "clips", f"it is kept for want of a better clip, though {reason}"
            )
            maker.add(replace(source, listed=True), guesses)
    else:
        left_out += [_left_out(source, reason) for source, reason in unfit]
    progress("Preparing", len(source_clips), len(source_clips))

    hashes = recipe.hashes | {path: asset.sha256 for path, asset in inputs.assets.items()}

    return Prepared(
        name=recipe.name,
        rig=_rig(bodies.model, recipe.profile.scale),
        takes=tuple(maker.takes.values()),
        schema=recipe.schema,
        sample_rate=rate,
        contexts=_contexts(recipe, maker.records),
        sources=dict(sorted((finder.source_name(path), digest) for path, digest in hashes.items())),
        files=tuple(hashes),
        model=inputs.model,
        guesses=tuple(guesses),
        left_out=tuple(left_out),
        actions=make_actions(recipe, maker.records),
        layers=make_layers(recipe),
        bodies=bodies,
        records=tuple(maker.records),
    )


def _left_out(source: SourceClip, reason: str) -> LeftOut:
    return LeftOut(source.asset.path.name, source.clip.name, reason)


def _choose(
    recipe: Recipe, model: Asset, found: list[SourceClip], guesses: list[Guess]
) -> tuple[list[SourceClip], list[LeftOut]]:
    reasons = reasons_by_name(found)
    if all(reasons):
        reasons = [
            reason if is_pose(source.clip) else None for source, reason in zip(found, reasons, strict=True)
        ]
        if all(reasons):
            raise MotionMatchError(
                f"{recipe.place or f'{model.path}: '}there is no clip to bake"
                f"{', only single poses' if found else ''}. Add the files that hold the animations."
            )
        Notes(recipe.name, guesses).doubt("clips", "no clip is named as locomotion, so the motion decides")
    pairs = list(zip(found, reasons, strict=True))
    return [c for c, reason in pairs if not reason], [_left_out(c, reason) for c, reason in pairs if reason]


def _named_apart(source_clips: list[SourceClip]) -> list[SourceClip]:
    """Clips of one name are told apart by their files, or else by a number. A declared name stays."""
    files = {(source.name, source.asset.path.stem) for source in source_clips}
    shared = Counter(name for name, _ in files)
    used = {source.entry.name for source in source_clips}
    named = []
    for source in source_clips:
        name = stem = source.name
        if not source.entry.name:
            if shared[name] > 1 and source.asset.path.stem != name:
                name = stem = f"{source.asset.path.stem}_{name}"
            number = 1
            while name in used:
                number += 1
                name = f"{stem}_{number}"
            used.add(name)
        named.append(replace(source, name=name))
    return named


def _sample_rate(source_clips: Sequence[SourceClip]) -> float:
    """A rate that lands on every key, where the clips share one."""
    rates = {round(source.clip.frame_rate) for source in source_clips if not is_pose(source.clip)}
    rate = rates.pop() if len(rates) == 1 else 0
    return rate * (_USUAL_RATE // rate) if 1 <= rate <= _USUAL_RATE else _USUAL_RATE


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
        Notes(model.path.name, guesses).doubt("scale", text)


def _rig(body: Body, scale: float) -> Rig:
    translations, rotations = body.rest.local(body.parents)
    if not body.authored:
        return Rig(body.names, body.parents, translations * scale, rotations, body.roles, 0.0, scale)
    yaw, size = float(yaw_of(AXES[body.space.forward] + 0.0)), scale * body.space.metres_per_unit
    return Rig(body.names, body.parents, translations * scale, rotations, body.roles, yaw, size)


def _contexts(recipe: Recipe, records: Sequence[TakeRecord]) -> tuple[str, ...]:
    """A standard context gives way where it would leave next to nothing to play, as in a set of crouches."""
    milliseconds: Counter[str] = Counter()
    for take in (each.take for each in records):
        for tag in take.tags:
            milliseconds[tag.tag] += round(1000 * (min(tag.end, take.duration) - tag.start))
    spellings = {tag_key(tag): tag for tag in (*milliseconds, *CONTEXTS)}
    for context in recipe.animations.contexts:
        if tag_key(context) not in spellings:
            place, hint = recipe.animations_place, suggestion(context, milliseconds)
            raise MotionMatchError(f'{place}contexts: no clip has the tag "{context}". {hint}')
    standard, total = (
        list(CONTEXTS),
        1000 * sum(each.take.duration for each in records if not each.source.moves),
    )
    for largest in sorted(CONTEXTS, key=lambda context: -milliseconds[context]):
        if total - sum(milliseconds[context] for context in standard) < min(0.1 * total, 500):
            standard.remove(largest)
    declared = (spellings[tag_key(context)] for context in recipe.animations.contexts)
    return tuple(dict.fromkeys((*standard, *declared)))
