"""Drafts a working graph from the animations of an atlas: a branch for each, with its directions."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from motion_match.base.names import word_set, words
from motion_match.cels.atlases import Atlas, sprite_frames

FPS = 12

_RESTING = re.compile(r"idle|stand", re.IGNORECASE)
_MOVING = word_set("idle stand standing walk walking run running move moving")
_ONCE = word_set(
    "attack atk attacking slash swing stab thrust punch kick shoot throw cast hit hurt damage damaged roll "
    "dodge dash land landing spawn"
)
_HOLD = word_set("die dies dying death dead jump")

_PARTS = {
    **dict.fromkeys(("up", "north", "back", "n", "u"), "up"),
    **dict.fromkeys(("down", "south", "front", "s", "d"), "down"),
    **dict.fromkeys(("right", "east", "side", "e", "r"), "right"),
    **dict.fromkeys(("left", "west", "w", "l"), "left"),
}
_WAYS = _PARTS | {
    joined: f"{_PARTS[a]}_{_PARTS[b]}"
    for a in _PARTS
    for b in _PARTS
    if _PARTS[a] in ("up", "down") and _PARTS[b] in ("left", "right") and (len(a) > 1) == (len(b) > 1)
    for joined in (a + b, b + a)[: 1 + (len(a) > 1)]
    if len(a) > 1 or (a in "ns") == (b in "ew")
}
_WAYS |= dict.fromkeys(("x", "horizontal", "sideways"), "right")
_WORD = re.compile(r"[\W_]*([A-Z]+(?![a-z])|[A-Z]?[a-z]+)")


class State(NamedTuple):
    cels: int
    directions: list[str]
    """Those that are drawn."""
    play: str | None


@dataclass
class Draft:
    document: dict[str, Any]
    atlas: Atlas
    states: dict[str, State]
    """The branches of the driver "state", in order."""
    notes: list[str] = field(default_factory=list)


def draft(atlas: Atlas, reference: object, animations: Mapping[str, list[str] | None]) -> Draft:
    """An animation lists its cels, or with None follows its tag. The `reference` to the art may be None."""
    groups = _by_direction(animations)
    order = sorted(groups, key=lambda name: (name.casefold() != "idle", not _RESTING.search(name)))
    directions = {way for sides in groups.values() for way in sides if way}
    nodes: list[dict[str, Any]] = []
    states = {}
    for name in order:
        play = _play(atlas, name, next(iter(groups[name].values()))) if nodes else None
        sides = {way: _anim(each, animations[each], play) for way, each in groups[name].items()}
        if "" in sides and directions and directions <= {"left", "right"}:
            sides = {"right": sides[""]}
        node = sides.get("") or {"driver": "facing", "directions": sides}
        nodes.append(({} if node.get("tag") == name else {"name": name}) | node)
        count = max(len(animations[each] or atlas.animations[each].frames) for each in groups[name].values())
        states[name] = State(count, [way for way in groups[name] if way], play)

    is_timed = all(sprite.duration for sprite in atlas.frames)
    document: dict[str, Any] = {} if reference is None else {"atlas": reference}
    document |= {"responsive": True} if is_timed else {"fps": FPS, "responsive": True}
    document["root"] = {"driver": "state", "nodes": nodes}
    if not directions:
        turning = {"driver": "facing", "directions": {"right": document.pop("root")}}
        document |= {"mirrorDriver": "flip", "root": turning}
    return Draft(
        document, atlas, states, [] if is_timed else [f'The art has no timing, so "fps" is a guess: {FPS}.']
    )


def _anim(tag: str, cels: list[str] | None, play: str | None) -> dict[str, Any]:
    if cels is None:
        return {"tag": tag, "play": play} if play else {"tag": tag}
    return {"cels": cels, "play": play or "loop"}


def _play(atlas: Atlas, name: str, animation: str) -> str | None:
    """Going by its name. In Aseprite nearly every tag is left to repeat for ever, so that says nothing."""
    named = set(words(name))
    tag = atlas.animations.get(animation)
    if named & {"loop", "idle"} or (atlas.kind == sprite_frames.KIND and tag and not tag.repeat):
        return None
    return "once" if named & _ONCE and not named & (_HOLD - {"jump"}) else "hold" if named & _HOLD else None


def _split(name: str) -> tuple[str, str, bool]:
    """The name without its direction; the direction; and whether that was only abbreviated."""
    found = [match for match in _WORD.finditer(name[:200]) if match[1].lower() in _WAYS][-2:]
    parts = sorted((_WAYS[match[1].lower()] for match in found), key=lambda way: way not in ("up", "down"))
    if found[1:] and (found[0].end() != found[1].start() or "_".join(parts) not in _WAYS.values()):
        found, parts = found[1:], [_WAYS[found[1][1].lower()]]
    if not found:
        return name, "", False
    stem = (name[: found[0].start()] + name[found[-1].end() :]).strip(" _-./")
    return stem, "_".join(parts), all(len(m[1]) <= 2 and m[1].lower() != "up" for m in found)


def _by_direction(names: Collection[str]) -> dict[str, dict[str, str]]:
    """For each state, its animation for each direction, or for "" if it has none.

    Up and down are directions only in a game that is seen from above. From the side, "look_up" is a state.
    """
    splits = {name: _split(name) for name in names}
    bare = [name for name, (stem, way, _) in splits.items() if way and not stem]
    # "up", "down" and "left" are a walk. Among other tags, just "up" and "down" are poses.
    is_walk = len(bare) == len(names) or len({splits[name][1] for name in bare}) > 2
    is_walk |= {splits[name][1] for name in bare} == {"left", "right"}
    is_walk &= not any("walk" in words(name) for name in names)
    for name in bare:
        splits[name] = ("walk", *splits[name][1:]) if is_walk else (name, "", False)
    ways: dict[str, set[str]] = {}
    for stem, way, _ in splits.values():
        ways.setdefault(stem.casefold(), set()).add(way)
    sideways = {"left", "right"}
    from_above = any(
        len(found) > 1
        and found - sideways - {""}
        and (found - {"up", "down", ""} or _MOVING & set(words(stem)))
        for stem, found in ways.items()
    )
    groups: dict[str, dict[str, str]] = {}
    spellings: dict[str, str] = {}
    for name, (stem, way, is_short) in splits.items():
        found = ways[stem.casefold()]
        if not way and from_above and len(found) > 1 and not found & sideways:
            way = "right"  # "run", beside "run_up" and "run_down"
        elif way in sideways:
            way = way if len(found - {""}) > 1 or not (is_short or "" in found) else ""
        elif not from_above or len(found) == 1:
            way = ""
        state = spellings.setdefault(stem.casefold(), stem) if way else name
        taken = groups.get(state, {})
        if taken and (not way or way in taken or "" in taken):
            state, way = name if name not in groups else f"{name}#{len(groups)}", ""
        groups.setdefault(state, {})[way] = name
    return groups
