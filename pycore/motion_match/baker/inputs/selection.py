"""Which of the clips found in files are locomotion, by their names, and what each is called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from motion_match.assets.model import Asset
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess, Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.base.errors import MotionMatchError

LONG_TAKE = 15.0
"""Seconds. A take this long is a mocap session, which is judged by its motion whatever it is called."""


def choose_clips(
    recipe: Recipe, model: Asset, found: list[SourceClip], guesses: list[Guess]
) -> tuple[list[SourceClip], list[tuple[SourceClip, str]]]:
    """Those that may be locomotion, and the rest with the reason for each."""
    reasons = _reasons_by_name(found)
    if all(reasons):
        reasons = [
            reason if clip_names.is_pose(source.clip) else None
            for source, reason in zip(found, reasons, strict=True)
        ]
        if all(reasons):
            raise MotionMatchError(
                f"{recipe.place or f'{model.path}: '}there is no clip to bake"
                f"{', only single poses' if found else ''}. Add the files that hold the animations."
            )
        Notes(recipe.name, guesses).doubt(
            "clips", "no clip is named as locomotion, so the motion decides", {}
        )
    pairs = list(zip(found, reasons, strict=True))
    return [c for c, reason in pairs if not reason], [(c, reason) for c, reason in pairs if reason]


def named_apart(source_clips: list[SourceClip]) -> list[SourceClip]:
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


def _reasons_by_name(source_clips: Sequence[SourceClip]) -> list[str | None]:
    """Why each clip is left out, or None. Listed clips always stay."""
    reasons = [None if source.listed else _reason_by_name(source) for source in source_clips]
    kept = [source for source, reason in zip(source_clips, reasons, strict=True) if not reason]
    if not any(source.words & clip_names.GAIT for source in kept):  # A run with a gun is better than none.
        armed = [
            source.words & clip_names.GAIT and not clip_names.is_pose(source.clip) for source in source_clips
        ]
        reasons = [None if goes else reason for goes, reason in zip(armed, reasons, strict=True)]
    has_a_landing = any(source.words & clip_names.LAND for source in kept)
    seen: dict[tuple[str, float], SourceClip] = {}
    for index, source in enumerate(source_clips):
        if reasons[index] or source.listed:
            continue
        first = seen.setdefault((source.name, round(source.clip.duration, 3)), source)
        if "full" in source.words and source.words & clip_names.JUMP and has_a_landing:
            reasons[index] = "it is a whole jump, and the set has one in parts"
        elif first is not source and (len(source.asset.clips) > 1 or source.asset.bare or first.asset.bare):
            reasons[index] = f"{first.asset.path.name} has the same clip"
    return reasons


def _reason_by_name(source: SourceClip) -> str | None:
    if clip_names.is_pose(source.clip) and not source.words & (
        clip_names.JUMP | clip_names.FALL | clip_names.IDLE
    ):
        return "it is a single pose"
    action = source.words & clip_names.ACTION
    if action and source.clip.duration < LONG_TAKE:
        return f'its name ("{min(action)}") is not that of locomotion'
    return None
