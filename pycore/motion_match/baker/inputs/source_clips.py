"""Finds the files and clips that a recipe names."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motion_match.assets import find_files, load_all
from motion_match.assets.model import Asset, Clip
from motion_match.assets.resources.libraries import on_a_skeleton
from motion_match.baker.documents.clip_entry import ClipEntry
from motion_match.baker.documents.finder import Finder
from motion_match.baker.documents.loading import Recipe, read_document
from motion_match.baker.documents.motion_file import MotionFile
from motion_match.baker.guesses import LeftOut
from motion_match.baker.inputs.clip_names import (
    ACTION,
    FLY,
    GAIT,
    IDLE,
    clip_words,
    other_words,
    real_clips,
    take_name,
)
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import find_name
from motion_match.base.progress import Progress


@dataclass(frozen=True)
class SourceClip:
    """A clip to bake, with what the animation set says about it."""

    name: str
    asset: Asset
    clip: Clip
    entry: ClipEntry
    place: str
    """Starts an error about the entry."""
    listed: bool
    """False for a clip that was only found in a file, and is kept if it is locomotion."""
    moves: tuple[str, ...] = ()
    """The places of the actions' entries that play it."""
    motion_path: Path | None = None
    motion_file: MotionFile | None = None
    words: frozenset[str] = frozenset()
    """What its name says."""
    other_words: frozenset[str] = frozenset()
    """Those of them that mark it as more than plain locomotion, and that not most of the set's clips have."""
    floats: bool = False
    """Whether it flies or swims, in a set that has no gait."""
    insists: bool = False
    """Whether its name has the last word on what it is, since its motion gave a character that did not go."""

    def left_out(self, reason: str) -> LeftOut:
        return LeftOut(self.asset.path.name, self.clip.name, reason)

    def past_the_end(self, field: str, time: float) -> MotionMatchError:
        return MotionMatchError(
            f'{self.place}.{field}: {time:g} s is past the end of "{self.clip.name}", which lasts '
            f"{self.clip.duration:.3f} s. Give seconds of the source clip, not frames."
        )


@dataclass(frozen=True)
class Inputs:
    model: Asset
    assets: dict[Path, Asset]
    source_clips: list[SourceClip]


def named_files(recipe: Recipe, finder: Finder) -> tuple[Path | None, dict[str, Path], list[Path]]:
    """The model, the files of entries by how they are written, and the files to choose clips from."""
    place, folder, animations = recipe.animations_place, recipe.animations_folder, recipe.animations
    written = recipe.profile.model
    model = finder.find(written, recipe.folder, f"{recipe.place}model") if written else None
    entries = [(f"clips[{index}]", entry) for index, entry in enumerate(animations.clips)]
    entries += [(at, move) for at, move, _ in animations.moves()]
    listed = {
        entry.file: finder.find(entry.file, folder, f"{place}{at}.file")
        for at, entry in entries
        if entry.file
    }
    if model and animations.leaves_clips_open:
        return model, listed, [model]
    loose = [
        finder.find(file, folder, f"{place}files[{index}]") for index, file in enumerate(animations.files)
    ]
    return model, listed, find_files(loose)


def read_inputs(recipe: Recipe, finder: Finder, progress: Progress) -> Inputs:
    model_path, listed, loose = named_files(recipe, finder)
    paths = list(dict.fromkeys(path for path in (model_path, *listed.values(), *loose) if path))
    if not paths:
        raise MotionMatchError(
            f'{recipe.place}model: the clips name no file, so a "model" is needed. Add it.'
        )
    assets: dict[Path, Asset] = {}
    progress("Reading", 0, len(paths))
    for path, asset in zip(paths, load_all(paths), strict=True):
        assets[path] = asset
        progress("Reading", len(assets), len(paths))
    strays = _give_skeletons(assets, model_path)
    for path, reason in strays.items():
        if path not in loose or path in (model_path, *listed.values()) or len(strays) == len(assets):
            raise MotionMatchError(f"{path}: {reason}.")
        assets[path] = replace(assets[path], clips=(), notes=(f"It was left out: {reason}.",))
    model = assets[model_path] if model_path else _likeliest_model(list(assets.values()))

    def choose(entry: ClipEntry, place: str) -> SourceClip:
        asset = assets[listed[entry.file]] if entry.file else model
        clip = _find_clip(asset, entry.clip, place)
        return SourceClip(entry.name or take_name(asset, clip), asset, clip, entry, place, listed=True)

    entries = enumerate(recipe.animations.clips)
    source_clips = [choose(entry, f"{recipe.animations_place}clips[{index}]") for index, entry in entries]
    _add_moves(recipe, source_clips, choose, [assets[path] for path in loose])
    taken = {id(source.clip) for source in source_clips}
    for asset in (assets[path] for path in loose):
        for clip in (clip for clip in asset.clips if id(clip) not in taken):
            entry, place = ClipEntry(file=asset.path.name), f"{asset.path}: {clip.name}"
            source_clips.append(SourceClip(take_name(asset, clip), asset, clip, entry, place, listed=False))
    return Inputs(
        model, assets, _with_words([_with_motion_file(each, recipe, finder) for each in source_clips])
    )


def _with_words(source_clips: list[SourceClip]) -> list[SourceClip]:
    names = [(source.name, take_name(source.asset, source.clip)) for source in source_clips]
    said = [clip_words(name) | clip_words(own) for name, own in names]
    others = [other_words(name) for name, _ in names]
    counts = Counter(word for words in others for word in words - ACTION)
    shared = {word for word, count in counts.items() if count > max(0.6 * len(names), 1)}
    has_gait = any(words & GAIT for words in said)
    read = []
    for source, words, other in zip(source_clips, said, others, strict=True):
        if floats := bool(words & FLY and not has_gait):
            words = words - FLY | (set() if words & IDLE else {"run" if "fast" in words else "walk"})
            other = frozenset(word for word in other if not clip_words(word) & FLY)
        words |= {"loop"} if source.clip.marked_as_loop else set()
        read.append(replace(source, words=words, other_words=other - shared, floats=floats))
    return read


def _give_skeletons(assets: dict[Path, Asset], model: Path | None) -> dict[Path, str]:
    """To the files that hold animations alone. Returns those that it found none for, and what to do."""
    others = sorted(assets.values(), key=lambda asset: (asset.path != model, not asset.has_mesh))
    strays = {}
    for path, library in [(path, asset) for path, asset in assets.items() if asset.bare]:
        if placed := on_a_skeleton(library, others):
            assets[path] = placed
        else:
            bones = ", ".join(np.array(library.skeleton.names)[library.skeleton.joints][:3])
            strays[path] = (
                f"it holds animations with no skeleton, and no other file has their bones ({bones}...). Name "
                "the model that they were made for too or, if its import renames its bones, a scene that "
                "holds it"
            )
    return strays


def _add_moves(
    recipe: Recipe,
    source_clips: list[SourceClip],
    choose: Callable[[ClipEntry, str], SourceClip],
    loose: list[Asset],
) -> None:
    """Adds the clips of actions. An entry that only names a clip shares one that is prepared elsewhere."""
    moves = [
        (recipe.animations_place + at, move.clip_entry(), held)
        for at, move, held in recipe.animations.moves()
    ]
    for place, entry, held in sorted(moves, key=lambda move: move[1].only_names_a_clip):
        shared = [
            index
            for index, other in enumerate(source_clips)
            if other.entry == entry
            or (entry.only_names_a_clip and not entry.file and other.name == entry.clip)
        ]
        if not shared:
            own = _clip_of_loose_file(entry, place, loose) or choose(entry, place)
            shared = [
                index
                for index, other in enumerate(source_clips)
                if entry.only_names_a_clip and other.moves and other.clip is own.clip and not other.entry.name
            ]
            source_clips += [] if shared else [own]
        index = shared[0] if shared else -1
        entry = source_clips[index].entry
        if held and entry.loop is None:
            entry = entry.model_copy(update={"loop": True})
        source_clips[index] = replace(
            source_clips[index], entry=entry, moves=(*source_clips[index].moves, place)
        )


def _clip_of_loose_file(entry: ClipEntry, place: str, loose: list[Asset]) -> SourceClip | None:
    """An action may name a clip of any of the set's `files`, as the database would call it."""
    for asset in [] if entry.file else loose:
        for clip in asset.clips:
            if (name := take_name(asset, clip)) == entry.clip:
                return SourceClip(entry.name or name, asset, clip, entry, place, listed=True)
    return None


def _likeliest_model(assets: list[Asset]) -> Asset:
    """A skinned mesh, above all one that comes without clips; else the skeleton that most files have."""
    counts = Counter(asset.skeleton.names for asset in assets)

    def likelihood(asset: Asset) -> tuple[int, ...]:
        jointed = bool(asset.skeleton.joints.sum() >= 5)
        alone = asset.has_mesh and not real_clips(asset)
        return not asset.bare, jointed, asset.has_mesh, alone, counts[asset.skeleton.names]

    return max(assets, key=likelihood)


def _find_clip(asset: Asset, wanted: str | None, place: str) -> Clip:
    names = [clip.name for clip in asset.clips]
    if not names:
        raise MotionMatchError(f'{place}: {asset.path.name} holds no clips. Name the clip\'s own "file".')
    if wanted is None:
        if len(clips := real_clips(asset) or list(asset.clips)) == 1:
            return clips[0]
        raise MotionMatchError(
            f"{place}.clip: {asset.path.name} holds {len(names)} clips, so one must be named. "
            + suggestion("", names)
        )
    # Godot shows a clip without its armature's name, and without a suffix that marks a loop.
    shown = [take_name(asset, clip) for clip in asset.clips], [_as_imported(name) for name in names]
    if (index := find_name(wanted, names, *shown)) is not None:
        return asset.clips[index]
    raise MotionMatchError(
        f'{place}.clip: {asset.path.name} has no clip "{wanted}". {suggestion(wanted, names)}'
    )


def _as_imported(name: str) -> str:
    head, _, tail = name.replace("-", "_").rpartition("_")
    return (name[: len(head)] if tail.lower() in ("loop", "cycle") else name).replace(".", "_")


def _with_motion_file(source: SourceClip, recipe: Recipe, finder: Finder) -> SourceClip:
    entry, file = source.entry, source.asset.path
    if entry.declares_path or entry.path not in (None, "file"):
        return source
    clip = take_name(source.asset, source.clip)
    stems = [
        f"{file.stem}.{clip}",
        clip,
        *([file.stem, file.name] if len(real_clips(source.asset)) <= 1 else []),
    ]
    beside = [file.parent / f"{stem}.motion.json" for stem in stems if "/" not in stem]
    path = next(filter(os.path.isfile, beside), None)
    if entry.motion_file:
        path = finder.find(entry.motion_file, recipe.animations_folder, f"{source.place}.motion_file")
    if path:
        return replace(source, motion_path=path, motion_file=read_document(MotionFile, path, recipe.hashes))
    if entry.path == "file":
        raise MotionMatchError(
            f"{source.place}.path: there is no {file.stem}.{clip}.motion.json beside {file.name}. "
            'Add it, or name a "motion_file".'
        )
    return source
