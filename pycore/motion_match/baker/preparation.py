"""Carries out a recipe: from its files to a rig and takes."""

from dataclasses import dataclass, replace
from pathlib import Path

from motion_match.assets.model import Asset
from motion_match.baker.clips.sampling import shared_rate
from motion_match.baker.clips.tag_spelling import with_tags_spelt_alike
from motion_match.baker.documents.finder import Finder
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess, LeftOut, Notes, doubts_among
from motion_match.baker.inputs.selection import choose_clips, named_apart
from motion_match.baker.inputs.source_clips import SourceClip, read_inputs
from motion_match.baker.made.making import complete
from motion_match.baker.pack.assemble import assemble
from motion_match.baker.pack.limits import check_amount, check_documents, check_tags
from motion_match.baker.takes.action_making import make_actions, make_layers
from motion_match.baker.takes.actions import Action, Layer
from motion_match.baker.takes.contexts import find_contexts
from motion_match.baker.takes.take import Rig, Take
from motion_match.baker.takes.take_making import TakeMaker, TakeRecord, make_rig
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


def prepare_recipe(recipe: Recipe, assets: Path | None, progress: Progress) -> Prepared:
    check_documents(recipe)
    finder = Finder(recipe.folder, assets)
    inputs = read_inputs(recipe, finder, progress)
    guesses = [
        Guess(a.path.name, "", note.removesuffix(".")) for a in inputs.assets.values() for note in a.notes
    ]
    source_clips, left_out = choose_clips(
        recipe, inputs.model, with_tags_spelt_alike(inputs.source_clips), guesses
    )
    bodies = measure_bodies(recipe, finder, inputs, source_clips, guesses)
    left_out += [
        c.left_out(bodies.refused[c.asset.path]) for c in source_clips if c.asset.path in bodies.refused
    ]
    source_clips = named_apart([source for source in source_clips if source.asset.path in bodies.by_file])
    rate = recipe.profile.sample_rate or shared_rate(source_clips)
    check_amount(recipe.name, bodies, source_clips, rate)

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
            text = f"it is kept for want of a better clip, though {reason}"
            Notes(source.name, guesses, True).doubt("clips", text, {"Keep it": {}, "Leave it out": None})
            maker.add(replace(source, listed=True), guesses)
    else:
        left_out += [source.left_out(reason) for source, reason in unfit]
    progress("Preparing", len(source_clips), len(source_clips))

    hashes = recipe.hashes | {path: asset.sha256 for path, asset in inputs.assets.items()}

    return Prepared(
        name=recipe.name,
        rig=make_rig(bodies.model, recipe.profile.scale),
        takes=tuple(maker.takes.values()),
        schema=recipe.schema,
        sample_rate=rate,
        contexts=find_contexts(recipe, maker.records),
        sources=dict(sorted((finder.source_name(path), digest) for path, digest in hashes.items())),
        files=tuple(hashes),
        model=inputs.model,
        guesses=tuple(guesses),
        left_out=tuple(left_out),
        actions=make_actions(recipe, maker.records),
        layers=make_layers(recipe),
        bodies=bodies,
        records=tuple(maker.records),
        makes_loops=recipe.animations.made_loops,
    )
