"""The limits of a database, each checked as soon as the bake can know that it will be passed."""

from collections.abc import Collection, Sequence

from motion_match._native.database import MAX_BONES, MAX_GROUPS
from motion_match._native.repertoire import MAX_LAYERS
from motion_match.baker.clips.tag_spelling import STANDARD_TAGS
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.transfer.source_bodies import Bodies
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.selection import tag_key

_MOST_TAGS = 64
_MOST_BONE_FRAMES = 200_000_000
_MOST_BONE_FRAMES_IN_A_CLIP = 40_000_000
"""An hour of 180 bones at 60 Hz."""


def check_documents(recipe: Recipe) -> None:
    """Before any animation is read. Guessed tags can only add to these counts."""
    animations = recipe.animations
    check_layer_count(recipe.name, len(animations.layers))
    moves = [move for _, move, _ in animations.moves()]
    entries = [*animations.clips, *moves]
    check_tags(recipe.name, {tag_key(span.tag) for entry in entries for span in entry.tags})
    acted, groups = {move.name or move.clip for move in moves}, set()
    for index, entry in enumerate(entries):
        whole = {tag_key(span.tag) for span in entry.tags if span.start == 0 and span.end is None}
        kind = entry.cost_bias, frozenset(whole - STANDARD_TAGS)
        groups.add((kind, "no entry"))  # No search lands on a clip's last pose.
        if index < len(animations.clips) and not entry.no_entry and (entry.name or entry.clip) not in acted:
            groups.add((kind, "entry"))
    check_group_count(recipe.name, len(groups))


def check_amount(name: str, bodies: Bodies, source_clips: Sequence[SourceClip], rate: float) -> None:
    """Before any take is made, since all are held at once."""
    bones = len(bodies.model.names)
    check_bone_count(name, bones)
    counts = [_seconds(source) * rate for source in source_clips]
    if sum(counts) * bones > _MOST_BONE_FRAMES:
        raise MotionMatchError(
            f"{name}: {sum(counts):,.0f} frames of {bones} bones is more than the limit of "
            f'{_MOST_BONE_FRAMES:,} bone frames in a bake. Lower "sample_rate", or split the clips between '
            "databases."
        )
    for source, frames in zip(source_clips, counts, strict=True):
        most = max(bones, len(bodies.by_file[source.asset.path].body.names))
        if frames * most > _MOST_BONE_FRAMES_IN_A_CLIP:
            raise MotionMatchError(
                f"{source.place}: {frames:,.0f} frames of {most} bones is more than the limit of "
                f'{_MOST_BONE_FRAMES_IN_A_CLIP:,} bone frames in a clip. Trim it, or lower "sample_rate".'
            )


def check_bone_count(name: str, count: int) -> None:
    if count > MAX_BONES:
        raise MotionMatchError(
            f"{name}: the skeleton has {count} bones, and the limit is {MAX_BONES}. Export fewer."
        )


def check_layer_count(name: str, count: int) -> None:
    if count > MAX_LAYERS:
        raise MotionMatchError(
            f"{name}: layers: there are {count}, and the limit is {MAX_LAYERS}. Merge some."
        )


def check_tags(name: str, tags: Collection[str]) -> None:
    if len(tags) > _MOST_TAGS:
        raise MotionMatchError(
            f"{name}: the clips have {len(tags)} tags or more, and the limit is {_MOST_TAGS}. Use fewer."
        )


def check_group_count(name: str, count: int) -> None:
    if count > MAX_GROUPS:
        raise MotionMatchError(
            f"{name}: the clips have {count} combinations of tags and cost bias or more, and the limit is "
            f"{MAX_GROUPS}. Poses that a search may not land in count apart. Use fewer distinct values."
        )


def _seconds(source: SourceClip) -> float:
    entry, duration = source.entry, source.clip.duration
    return max(min(entry.end or duration, duration) - (entry.start or 0), 0) / entry.speed
