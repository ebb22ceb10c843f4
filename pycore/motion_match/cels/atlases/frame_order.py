"""The order of frames that are the keys of a JSON object. Tags count by it, and some tools sort keys."""

import re
from collections import defaultdict
from collections.abc import Sequence

from motion_match.cels.atlases.model import Tag, natural_order

_NUMBER = re.compile(r"[0-9]+")
_MOST_COMPARISONS = 5_000_000


def frame_order(names: list[str], tags: Sequence[Tag]) -> list[str]:
    """The file's order, unless the names show that it was lost."""
    alike = len({_NUMBER.sub("", name) for name in names}) == 1
    if not tags:
        return sorted(names, key=natural_order) if alike else names
    numbers = zip(*map(_NUMBER.findall, names), strict=False)
    counted = alike and sum(len(set(column)) > 1 for column in numbers) == 1
    if not counted and names not in (sorted(names), sorted(names, key=str.casefold)):
        return names
    placed = _placed_by_tag(sorted(names, key=natural_order), tags)
    taken = set(placed.values())
    rest = (name for name in (sorted(names, key=natural_order) if alike else names) if name not in taken)
    return [placed[index] if index in placed else next(rest) for index in range(len(names))]


def _placed_by_tag(names: list[str], tags: Sequence[Tag]) -> dict[int, str]:
    """The frames of each tag that has just as many named for it as it spans."""
    words = sorted({tag.name for tag in tags if any(map(str.isalpha, tag.name))}, key=len, reverse=True)
    if not words or len(words) * len(names) > _MOST_COMPARISONS:
        return {}
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, words))})(?![^\W\d_])")
    named = defaultdict[str, list[str]](list)
    for name in names:
        if found := pattern.findall(name):
            named[found[-1]].append(name)  # The sheet's title comes first, and may be a tag's name too.
    placed: dict[int, str] = {}
    for tag in tags:
        if len(named[tag.name]) == len(tag.frames) and placed.keys().isdisjoint(tag.frames):
            placed.update(zip(tag.frames, named.pop(tag.name), strict=True))
    return placed
