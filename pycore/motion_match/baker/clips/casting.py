"""Chooses among short clips that would play the same part, such as three that stand."""

from collections.abc import Sequence

from motion_match.baker.clips.clip_preparation import PreparedClip
from motion_match.baker.clips.gait_tags import GAITS
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.source_clips import SourceClip

_PARTS = ("jump", "fall", "land", "wind_up")


def _part(source: SourceClip, clip: PreparedClip) -> tuple[str, bool]:
    """A gait or a part of a jump, and whether it crouches."""
    shares = {tag: on.mean() for tag, on in clip.guessed_tags.items()}
    shares |= {span.tag: 2.0 for span in source.entry.tags}
    aloft = [tag for tag in _PARTS if tag in shares]
    part = aloft[0] if aloft else max(GAITS, key=lambda gait: shares.get(gait, 0))
    return part, shares.get("crouch", 0) > 0.5


def _oddness(source: SourceClip, clip: PreparedClip, part: str) -> tuple[int, ...]:
    """Less for a clip that is more surely the plain one of its part."""
    words, stands = source.words, part == "idle"
    unnamed = not words & (clip_names.IDLE | clip_names.CROUCH if stands else clip_names.LOCOMOTION)
    once = part in GAITS and not clip.loop
    return unnamed, len(source.other_words) + 2 * (stands and once), stands and "idle" not in words, once


def cast(clips: Sequence[tuple[SourceClip, PreparedClip]]) -> list[str | None]:
    """Why each is passed over for another, or None. Listed clips always stay."""
    parts = [_part(*each) for each in clips]
    oddness = [_oddness(source, clip, part) for (source, clip), (part, _) in zip(clips, parts, strict=True)]
    usable = [at for at, (source, clip) in enumerate(clips) if not (clip.not_locomotion or source.moves)]
    usable.sort(key=lambda at: (oddness[at], clips[at][1].unrest))
    best: dict[tuple[str, bool], int] = {}
    for at in usable:
        best.setdefault(parts[at], at)
    named_gait = next((at for at in usable if clips[at][0].words & clip_names.GAIT), None)

    reasons: list[str | None] = [clip.not_locomotion for _, clip in clips]
    for at in (at for at in usable if not clips[at][0].listed):
        (source, clip), rival, stands = clips[at], best[parts[at]], parts[at][0] == "idle"
        # What has a path of its own is captured or made to get somewhere, whatever it is called.
        gets_about = (
            parts[at][0] in GAITS[1:] and clip.path_source != "feet" and (not clip.loop or clip.turns)
        )
        in_between = not clip.loop and source.words & clip_names.GAIT and source.words & clip_names.ONE_SHOT
        turns = "turn_in_place" in clip.guessed_tags and (
            source.words & {"turn", "pivot"} or named_gait is None
        )
        if gets_about or in_between or turns or (not source.asset.in_metres and not stands):
            passed_over = bool(source.other_words & clip_names.VARIANT) and oddness[rival] < oddness[at]
        elif oddness[at][0] and named_gait is not None:
            passed_over = parts[at] != ("idle", False) or rival != at or clip.unrest > 0.3
            rival = named_gait if rival == at else rival
        else:
            counted = 3 if stands else 2
            passed_over = oddness[rival][:counted] < oddness[at][:counted] or (
                not oddness[at][0] and source.other_words != clips[rival][0].other_words
            )
        if passed_over:
            reasons[at] = f'it is no plain {parts[at][0].replace("_", "-")}, as "{clips[rival][0].name}" is'
            if parts[rival] != parts[at]:
                reasons[at] = "neither its name nor its motion is that of locomotion"
    return reasons
