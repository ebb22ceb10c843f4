"""One spelling for each tag, however the entries type it."""

from collections.abc import Sequence
from dataclasses import replace

from motion_match.bake.choices import Choice
from motion_match.bake.clips.context_tags import CONTEXTS
from motion_match.bake.clips.gait_tags import GAITS
from motion_match.runtime.selection import tag_key

STANDARD_TAGS = frozenset((*GAITS, *CONTEXTS, "stop", "turn_in_place"))


def with_tags_spelt_alike(choices: Sequence[Choice]) -> list[Choice]:
    """A standard tag is in lower case. Any other is as it was first typed, without the spaces around it."""
    spellings = {tag: tag for tag in STANDARD_TAGS}

    def spelling(typed: str) -> str:
        return spellings.setdefault(tag_key(typed), typed.strip() or typed)

    def respelt(choice: Choice) -> Choice:
        tags = tuple(span.model_copy(update={"tag": spelling(span.tag)}) for span in choice.entry.tags)
        return replace(choice, entry=choice.entry.model_copy(update={"tags": tags})) if tags else choice

    return [respelt(choice) for choice in choices]
