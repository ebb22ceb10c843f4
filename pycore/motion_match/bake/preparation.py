"""Carries out a recipe: from its files to a rig and takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from motion_match.assets.model import Asset
from motion_match.bake.assemble import assemble
from motion_match.bake.bodies.body import Body
from motion_match.bake.bodies.roles import ROLES
from motion_match.bake.bodies.space import AXES
from motion_match.bake.cast import Cast, study_cast
from motion_match.bake.choices import Choice, Progress, read_inputs
from motion_match.bake.clips.clip_preparation import Performance, prepare_clip
from motion_match.bake.clips.context_tags import CONTEXTS
from motion_match.bake.clips.in_place import Pace
from motion_match.bake.documents.loading import Recipe
from motion_match.bake.finder import Finder
from motion_match.bake.guesses import Guess, LeftOut, Notes
from motion_match.bake.motion import yaw_of
from motion_match.bake.selection import is_pose, reasons_by_name
from motion_match.bake.take_making import make_take
from motion_match.bake.takes import Rig, Take
from motion_match.bake.transfer.mirror import Mirror
from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime.database import Database
from motion_match.runtime.schema import Schema

_USUAL_RATE = 60.0


@dataclass(frozen=True)
class Settled:
    """What was decided for one clip, for a draft to write down."""

    choice: Choice
    take: Take
    pace: Pace | None
    loop_gap: float


@dataclass(frozen=True)
class Prepared:
    name: str
    rig: Rig
    takes: tuple[Take, ...]
    schema: Schema
    sample_rate: float
    contexts: tuple[str, ...]
    sources: dict[str, str]
    model: Asset
    guesses: tuple[Guess, ...]
    left_out: tuple[LeftOut, ...]
    cast: Cast
    settled: tuple[Settled, ...]

    @property
    def loop_gaps(self) -> dict[str, float]:
        """By take: the metres by which a joint missed its first position, before the loop was closed."""
        return {settled.take.name: settled.loop_gap for settled in self.settled if settled.take.loop}

    def assemble(self) -> Database:
        return assemble(
            self.rig,
            self.schema,
            self.takes,
            name=self.name,
            sample_rate=self.sample_rate,
            contexts=self.contexts,
            sources=self.sources,
        )


def prepare_recipe(recipe: Recipe, assets: Path | None, progress: Progress) -> Prepared:
    finder = Finder(recipe.folder, assets)
    inputs = read_inputs(recipe, finder, progress)
    guesses = [
        Guess(a.path.name, "", note.removesuffix(".")) for a in inputs.assets.values() for note in a.notes
    ]
    choices, left_out = _choose(recipe, inputs.model, inputs.choices, guesses)
    cast = study_cast(recipe, finder, inputs, choices, guesses)
    left_out += [_left_out(c, cast.refused[c.asset.path]) for c in choices if c.asset.path in cast.refused]
    choices = _named_apart([choice for choice in choices if choice.asset.path in cast.actors])
    rate = recipe.profile.sample_rate or _sample_rate(choices)
    _check_schema(recipe, cast.model)
    _note_size(recipe, inputs.model, cast.model, guesses)

    maker = _TakeMaker(recipe, inputs.model, cast)
    unfit: list[tuple[Choice, str]] = []
    for done, choice in enumerate(choices):
        progress("Preparing", done, len(choices))
        if reason := maker.add(choice, rate, guesses):
            unfit.append((choice, reason))
    if not maker.takes:
        for choice, reason in unfit:
            Notes(choice.name, guesses).doubt(
                "clips", f"it is kept for want of a better clip, though {reason}"
            )
            maker.add(replace(choice, listed=True), rate, guesses)
    else:
        left_out += [_left_out(choice, reason) for choice, reason in unfit]
    progress("Preparing", len(choices), len(choices))

    hashes = recipe.hashes | {path: asset.sha256 for path, asset in inputs.assets.items()}

    return Prepared(
        name=recipe.name,
        rig=_rig(cast.model, recipe.profile.scale),
        takes=tuple(maker.takes),
        schema=recipe.schema,
        sample_rate=rate,
        contexts=_contexts(recipe, maker.takes),
        sources=dict(sorted((finder.source_name(path), digest) for path, digest in hashes.items())),
        model=inputs.model,
        guesses=tuple(guesses),
        left_out=tuple(left_out),
        cast=cast,
        settled=tuple(maker.settled),
    )


class _TakeMaker:
    def __init__(self, recipe: Recipe, model: Asset, cast: Cast) -> None:
        self._recipe, self._model, self._cast = recipe, model, cast
        self._mirror: Mirror | None = None
        self.takes: list[Take] = []
        self.settled: list[Settled] = []

    def add(self, choice: Choice, rate: float, guesses: list[Guess]) -> str | None:
        """Adds the clip's takes, or gives the reason why it is not locomotion."""
        actor, body, notes = self._cast.actors[choice.asset.path], self._cast.model, Notes(choice.name, [])
        clip = prepare_clip(actor.body, choice, rate, notes)
        if clip.not_locomotion:
            return clip.not_locomotion
        _note_summary(choice, clip, notes)
        guesses += notes.guesses
        if actor.retarget:
            clip = actor.retarget(clip)
        elif choice.asset is not self._model or (body.space.up, body.space.floor) != ("+y", 0):
            clip = replace(clip, as_authored=False)
        take = self._add_take(choice.name, choice, clip)
        self.settled.append(
            Settled(
                choice,
                take,
                clip.pace,
                clip.loop_gap * self._recipe.profile.scale,
            )
        )
        if self._recipe.animations.mirror if choice.entry.mirror is None else choice.entry.mirror:
            self._mirror = self._mirror or Mirror(body)
            self._add_take(f"{choice.name}_mirrored", choice, self._mirror(clip))
        return None

    def _add_take(self, name: str, choice: Choice, clip: Performance) -> Take:
        if any(take.name == name for take in self.takes):
            raise MotionMatchError(
                f'{choice.place}.name: two clips are called "{name}". Give one another name.'
            )
        recipe = self._recipe
        self.takes.append(
            make_take(name, self._cast.model, choice, clip, recipe.profile.scale, recipe.schema)
        )
        return self.takes[-1]


def _left_out(choice: Choice, reason: str) -> LeftOut:
    return LeftOut(choice.asset.path.name, choice.clip.name, reason)


def _choose(
    recipe: Recipe, model: Asset, found: list[Choice], guesses: list[Guess]
) -> tuple[list[Choice], list[LeftOut]]:
    reasons = reasons_by_name(found)
    if all(reasons):
        reasons = [reason if is_pose(choice) else None for choice, reason in zip(found, reasons, strict=True)]
        if all(reasons):
            raise MotionMatchError(
                f"{recipe.place or f'{model.path}: '}there is no clip to bake"
                f"{', only single poses' if found else ''}. Add the files that hold the animations."
            )
        Notes(recipe.name, guesses).doubt("clips", "no clip is named as locomotion, so the motion decides")
    pairs = list(zip(found, reasons, strict=True))
    return [c for c, reason in pairs if not reason], [_left_out(c, reason) for c, reason in pairs if reason]


def _named_apart(choices: list[Choice]) -> list[Choice]:
    """Clips of one name are told apart by their files, or else by a number. A declared name stays."""
    files = {(choice.name, choice.asset.path.stem) for choice in choices}
    shared = Counter(name for name, _ in files)
    used = {choice.entry.name for choice in choices}
    named = []
    for choice in choices:
        name = stem = choice.name
        if not choice.entry.name:
            if shared[name] > 1 and choice.asset.path.stem != name:
                name = stem = f"{choice.asset.path.stem}_{name}"
            number = 1
            while name in used:
                number += 1
                name = f"{stem}_{number}"
            used.add(name)
        named.append(replace(choice, name=name))
    return named


def _sample_rate(choices: Sequence[Choice]) -> float:
    """A rate that lands on every key, where the clips share one."""
    rates = {round(choice.clip.frame_rate) for choice in choices if not is_pose(choice)}
    rate = rates.pop() if len(rates) == 1 else 0
    return rate * (_USUAL_RATE // rate) if 1 <= rate <= _USUAL_RATE else _USUAL_RATE


def _check_schema(recipe: Recipe, body: Body) -> None:
    known = [*body.roles, "left_toe", "right_toe", *body.names]
    for bone in (channel.bone for channel in recipe.schema.channels):
        if bone and bone not in known:
            hint = 'Name that role under "bones".' if bone in ROLES else suggestion(bone, known)
            raise MotionMatchError(
                f'{recipe.place}schema: "{recipe.schema.name}" asks for "{bone}", which is no role or bone of '
                f"the model. {hint}"
            )


def _note_size(recipe: Recipe, model: Asset, body: Body, guesses: list[Guess]) -> None:
    if model.in_metres and "scale" not in recipe.profile.model_fields_set and not 0.1 < body.leg < 2.5:
        text = f"it keeps the size that Godot gives it, with legs {body.leg:.3g} m long"
        Notes(model.path.name, guesses).doubt("scale", text)


def _note_summary(choice: Choice, clip: Performance, notes: Notes) -> None:
    entry = choice.entry
    if entry.loop is None and clip.loop and not any(guess.field == "loop" for guess in notes.guesses):
        notes.guess("loop", "it loops")
    if entry.path is None and clip.path_source in ("root", "hips", "file"):
        source = choice.motion_path.name if choice.motion_path else f"its {clip.path_source}"
        notes.guess("path", f"its path is taken from {source}")
    if clip.guessed_tags:
        shares = [
            tag if on.all() else f"{tag} {min(max(on.mean(), 0.01), 0.99):.0%}"
            for tag, on in clip.guessed_tags.items()
        ]
        notes.guess("tags", f"tagged {', '.join(shares)}")


def _rig(body: Body, scale: float) -> Rig:
    translations, rotations = body.rest.local(body.parents)
    if not body.authored:
        return Rig(body.names, body.parents, translations * scale, rotations, body.roles, 0.0, scale)
    yaw, size = float(yaw_of(AXES[body.space.forward] + 0.0)), scale * body.space.metres_per_unit
    return Rig(body.names, body.parents, translations * scale, rotations, body.roles, yaw, size)


def _contexts(recipe: Recipe, takes: Sequence[Take]) -> tuple[str, ...]:
    """A standard context gives way where it would leave next to nothing to play, as in a set of crouches."""
    milliseconds: Counter[str] = Counter()
    for take in takes:
        for tag in take.tags:
            milliseconds[tag.tag] += round(1000 * (min(tag.end, take.duration) - tag.start))
    for context in recipe.animations.contexts:
        if context not in milliseconds and context not in CONTEXTS:
            place, hint = recipe.animations_place, suggestion(context, milliseconds)
            raise MotionMatchError(f'{place}contexts: no clip has the tag "{context}". {hint}')
    standard, total = list(CONTEXTS), 1000 * sum(take.duration for take in takes)
    for largest in sorted(CONTEXTS, key=lambda context: -milliseconds[context]):
        if total - sum(milliseconds[context] for context in standard) < min(0.1 * total, 500):
            standard.remove(largest)
    return tuple(dict.fromkeys((*standard, *recipe.animations.contexts)))
