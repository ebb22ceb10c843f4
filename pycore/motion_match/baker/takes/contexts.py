"""The tags that stay out of play unless the game asks for them."""

from collections import Counter
from collections.abc import Sequence

from motion_match.baker.clips.context_tags import CONTEXTS
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.takes.take_making import TakeRecord
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime.selection import tag_key


def find_contexts(recipe: Recipe, records: Sequence[TakeRecord]) -> tuple[str, ...]:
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
