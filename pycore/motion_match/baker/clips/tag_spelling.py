"""One spelling for each tag, however the entries type it."""

from collections.abc import Sequence
from dataclasses import replace

from motion_match.baker.clips.context_tags import CONTEXTS
from motion_match.baker.clips.gait_tags import GAITS
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.runtime.selection import tag_key

STANDARD_TAGS = frozenset((*GAITS, *CONTEXTS, "stop", "turn_in_place"))


def with_tags_spelt_alike(source_clips: Sequence[SourceClip]) -> list[SourceClip]:
    """A standard tag is in lower case. Any other is as it was first typed, without the spaces around it."""
    spellings = {tag: tag for tag in STANDARD_TAGS}

    def spelling(typed: str) -> str:
        return spellings.setdefault(tag_key(typed), typed.strip() or typed)

    def respelt(source: SourceClip) -> SourceClip:
        tags = tuple(span.model_copy(update={"tag": spelling(span.tag)}) for span in source.entry.tags)
        return replace(source, entry=source.entry.model_copy(update={"tags": tags})) if tags else source

    return [respelt(source) for source in source_clips]
