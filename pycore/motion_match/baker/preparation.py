"""Carries out a recipe: from its files to a rig and takes."""

from dataclasses import dataclass, replace
from pathlib import Path

from motion_match.assets.model import Asset
from motion_match.baker.clips.casting import cast
from motion_match.baker.clips.sampling import shared_rate
from motion_match.baker.clips.tag_spelling import with_tags_spelt_alike
from motion_match.baker.documents.finder import Finder
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess, LeftOut, Notes, doubts_among
from motion_match.baker.inputs.selection import LONG_TAKE, choose_clips, named_apart
from motion_match.baker.inputs.source_clips import SourceClip, read_inputs
from motion_match.baker.made.making import complete
from motion_match.baker.pack.assemble import assemble
from motion_match.baker.pack.limits import check_amount, check_documents, check_tags
from motion_match.baker.takes.action_making import make_actions, make_layers
from motion_match.baker.takes.actions import Action, Layer
from motion_match.baker.takes.contexts import find_contexts
from motion_match.baker.takes.found_actions import FOUND, found_actions, is_a_deed
from motion_match.baker.takes.take import Rig, Take
from motion_match.baker.takes.take_making import Reading, TakeMaker, TakeRecord, make_rig
from motion_match.baker.transfer.source_bodies import Bodies, measure_bodies
from motion_match.base.progress import Progress, silent
from motion_match.runtime.database import Database
from motion_match.runtime.schema import Schema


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
    makes_loops: bool

    @property
    def loop_gaps(self) -> dict[str, float]:
        """By take: the metres by which a joint missed its first position, before the loop was closed."""
        return {record.take.name: record.loop_gap for record in self.records if record.take.loop}

    def assemble(self, progress: Progress = silent) -> Database:
        progress("Indexing", 0, 1)
        acted = {move.clip for action in self.actions for move in action.moves}
        rig, takes = complete(
            self.rig, self.takes, self.contexts, acted, self.sample_rate, makes_loops=self.makes_loops
        )
        database = assemble(
            rig,
            self.schema,
            takes,
            name=self.name,
            sample_rate=self.sample_rate,
            contexts=self.contexts,
            sources=self.sources,
            actions=self.actions,
            layers=self.layers,
            doubts=doubts_among(self.guesses),
        )
        progress("Indexing", 1, 1)
        return database


def prepare_recipe(
    recipe: Recipe, assets: Path | None, progress: Progress, insists: bool = False
) -> Prepared:
    """With `insists`, the names of gaits and idles count for more than their motion."""
    check_documents(recipe)
    finder = Finder(recipe.folder, assets)
    inputs = read_inputs(recipe, finder, progress)
    guesses = [
        Guess(a.path.name, "", note.removesuffix(".")) for a in inputs.assets.values() for note in a.notes
    ]
    found = [replace(source, insists=insists) for source in with_tags_spelt_alike(inputs.source_clips)]
    chosen, passed_over = choose_clips(recipe, inputs.model, found, guesses)
    deeds = [
        _as_deed(c)
        for c, reason in passed_over
        if _becomes_an_action(recipe, c) and "same clip" not in reason
    ]
    bodies = measure_bodies(recipe, finder, inputs, [*chosen, *deeds], guesses)
    passed_over += [(c, bodies.refused[c.asset.path]) for c in chosen if c.asset.path in bodies.refused]
    source_clips = named_apart(
        [source for source in (*chosen, *deeds) if source.asset.path in bodies.by_file]
    )
    rate = recipe.profile.sample_rate or shared_rate([c for c in source_clips if c.moves != (FOUND,)])
    check_amount(recipe.name, bodies, source_clips, rate)

    maker = TakeMaker(recipe, inputs.model, bodies, rate)
    passed_over += _add_takes(recipe, maker, source_clips, guesses, progress)
    actions = make_actions(recipe, maker.records)
    actions += tuple(found_actions(maker.records, [action.name for action in actions]))
    kept = {id(record.source.clip) for record in maker.records}
    left_out = [source.left_out(reason) for source, reason in passed_over if id(source.clip) not in kept]
    progress("Preparing", len(source_clips), len(source_clips))

    hashes = recipe.hashes | {path: asset.sha256 for path, asset in inputs.assets.items()}

    return Prepared(
        name=recipe.name,
        rig=make_rig(bodies.model, inputs.model, recipe.profile.scale),
        takes=tuple(maker.takes.values()),
        schema=recipe.schema,
        sample_rate=rate,
        contexts=find_contexts(recipe, maker.records),
        sources=dict(sorted((finder.source_name(path), digest) for path, digest in hashes.items())),
        files=tuple(hashes),
        model=inputs.model,
        guesses=tuple(guesses),
        left_out=tuple(left_out),
        actions=actions,
        layers=make_layers(recipe),
        bodies=bodies,
        records=tuple(maker.records),
        makes_loops=recipe.animations.made_loops,
    )


def _becomes_an_action(recipe: Recipe, source: SourceClip) -> bool:
    """A set that has `actions` has only those."""
    return (
        "actions" not in recipe.animations.model_fields_set and source.asset.in_metres and is_a_deed(source)
    )


def _as_deed(source: SourceClip) -> SourceClip:
    return replace(source, moves=(FOUND,), listed=True)


def _add_takes(
    recipe: Recipe, maker: TakeMaker, source_clips: list[SourceClip], guesses: list[Guess], progress: Progress
) -> list[tuple[SourceClip, str]]:
    """Returns the clips that turned out to be no locomotion, with the reason for each."""
    short = [source for source in source_clips if source.clip.duration < LONG_TAKE and not source.moves]
    readings: dict[int, Reading] = {}
    tags = {span.tag for source in source_clips for span in source.entry.tags}
    for source in short:
        progress("Preparing", len(readings), len(source_clips))
        readings[id(source)] = maker.read(source)
        check_tags(recipe.name, tags | set(readings[id(source)][0].guessed_tags if source.listed else ()))
    reasons = dict(zip(readings, cast([(c, readings[id(c)][0]) for c in short]), strict=True))
    unfit: list[tuple[SourceClip, str]] = []

    def add(source: SourceClip, reading: Reading | None = None) -> None:
        clip, notes = reading or maker.read(source)
        guesses.extend(notes if source.moves != (FOUND,) else ())
        maker.add(source, clip)
        tags.update(span.tag for span in maker.records[-1].take.tags)
        check_tags(recipe.name, tags)

    for done, source in enumerate(source_clips):
        progress("Preparing", max(done, len(short) - 1), len(source_clips))
        reading = readings.pop(id(source), None) or maker.read(source)
        if reason := reasons.get(id(source)) or reading[0].not_locomotion:
            unfit.append((source, reason))
        else:
            add(source, reading)
    if all(record.source.moves for record in maker.records):
        for source, reason in unfit:
            text = f"it is kept for want of a better clip, though {reason}"
            Notes(source.name, guesses, True).doubt("clips", text, {"Keep it": {}, "Leave it out": None})
            add(replace(source, listed=True))
        return []
    for source in (source for source, _ in unfit if _becomes_an_action(recipe, source)):
        add(_as_deed(source))
    return unfit
