"""Finds what loads but is probably not what was meant."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from motion_match.base.errors import suggestion
from motion_match.cels.atlases import Atlas
from motion_match.cels.fields import MAX_PROBLEMS
from motion_match.cels.model import Definition, Node, Place, Problem

# Forgetting a fact only makes more look reachable, and keeps the work linear in the size of the graph.
_MAX_FACTS = 16


class _Choice(NamedTuple):
    """A switch above has read the driver, and picked one branch among several."""

    percentage: bool
    picked: int
    among: int


_Facts = dict[str, float | _Choice]


def check(definitions: Sequence[Definition], complete: bool = True) -> list[Problem]:
    """Warnings about cycles, branches that no driver can reach, and things that nothing uses.

    Definitions that had errors are not `complete`: what seems unused may be used by a part that was left out.
    """
    found: list[tuple[Place, str]] = []
    for definition in definitions:
        for finder in (
            _cycles,
            _unreachable,
            _idle_transitions,
            _idle_swaps,
            _unused_temporaries,
            _twin_drivers,
        ):
            found += islice(finder(definition), MAX_PROBLEMS)
    if complete:
        found += islice(_unused_defs(definitions), MAX_PROBLEMS)
    return list(dict.fromkeys(Problem("warning", str(place), message) for place, message in found))


def missing_cels(definition: Definition, atlas: Atlas) -> list[Problem]:
    """An error for each cel that the atlas lacks, unless a swap replaces it."""
    nodes = definition.nodes()
    swapped = {name for node in nodes for name in node.swaps}
    missing = (
        (cel.place, name)
        for node in nodes
        for cel in node.cels
        for name in (cel.name, cel.left)
        if name is not None and atlas.sprite(name) is None and name not in swapped and not node.tag
    )
    known = list(islice(atlas.numbers, 1000))
    return [
        Problem("error", str(place), f'{atlas.path} has no cel "{name}". {suggestion(name, known)}')
        for place, name in islice(missing, MAX_PROBLEMS)
    ]


def _cycles(definition: Definition) -> Iterator[tuple[Place, str]]:
    on_path, seen = {definition.root}, {definition.root}
    stack = [(definition.root, definition.root.contents())]
    while stack:
        node, rest = stack[-1]
        inner = next(rest, None)
        if inner is None:
            on_path.remove(stack.pop()[0])
        elif inner in on_path:
            yield node.place, f"this makes a cycle back to {inner.place}, and shows nothing there. Break it."
        elif inner not in seen:
            seen.add(inner)
            on_path.add(inner)
            stack.append((inner, inner.contents()))


def _unreachable(definition: Definition) -> Iterator[tuple[Place, str]]:
    for node, facts in _facts_on_arrival(definition).items():
        if node.kind not in ("switch", "anim") or node.directions or node.tag or node.play:
            continue
        facts = facts | node.writes
        branches = node.place / "nodes" if isinstance(node.source, Mapping) else node.place
        places = [cel.place for cel in node.cels] or [branches / i for i in range(len(node.children))]
        if node.driver is None and node.mode != "auto":
            if len(places) > 1:
                yield places[1], 'unreachable: with no "driver", only the first choice is shown. Add one.'
            continue
        fact = facts.get(node.driver or "")
        for index, place in enumerate(places):
            if _possible(node, index, fact):
                continue
            if isinstance(fact, _Choice):
                yield place, f'unreachable: a switch above has already chosen by "{node.driver}". Remove it.'
            else:
                yield place, f'unreachable: setDrivers holds "{node.driver}" at {fact:g} here. Remove one.'


def _facts_on_arrival(definition: Definition) -> dict[Node, _Facts]:
    """For each node that can be reached, what is true of the drivers on every way to it.

    Transitions are left out: they show all their cels, with no driver.
    """
    known: dict[Node, _Facts] = {definition.root: {}}
    pending = [definition.root]
    replacements: dict[str | None, list[Node]] = {}
    for swap in definition.nodes():
        for key, replacement in swap.swaps.items():
            replacements.setdefault(key, []).append(replacement)

    def arrive(node: Node, facts: _Facts) -> None:
        before = known.get(node)
        kept = facts if before is None else {k: v for k, v in before.items() if facts.get(k) == v}
        if kept != before:
            known[node] = kept
            pending.append(node)

    while pending:
        node = pending.pop()
        facts = dict(list((known[node] | node.writes).items())[-_MAX_FACTS:])
        for index, child in enumerate(node.children):
            if node.directions:
                arrive(child, facts)
            elif node.driver is None:
                if index == 0 or node.mode == "auto":
                    arrive(child, facts)
            elif _possible(node, index, fact := facts.get(node.driver)):
                if node.mode == "auto":
                    arrive(child, {name: value for name, value in facts.items() if name != node.driver})
                elif fact is None:
                    choice = _Choice(node.mode == "percentage", index, len(node.children))
                    arrive(child, facts | {node.driver: choice})
                else:
                    arrive(child, facts)
        for name in (node.id, *node.names()):
            for replacement in replacements.pop(name, ()):
                arrive(replacement, {})
    return known


def _possible(node: Node, index: int, fact: float | _Choice | None) -> bool:
    count, percentage = len(node.children) or len(node.cels), node.mode == "percentage"
    if fact is None:
        return True
    if not isinstance(fact, _Choice):
        return index == (int(min(max(fact * count, 0), count - 1)) if percentage else int(fact) % count)
    if fact.percentage != percentage:
        return True
    if percentage:
        return (
            index * fact.among < (fact.picked + 1) * count and fact.picked * count < (index + 1) * fact.among
        )
    return (index - fact.picked) % math.gcd(count, fact.among) == 0


def _idle_transitions(definition: Definition) -> Iterator[tuple[Place, str]]:
    for node in definition.nodes():
        earlier: set[tuple[int | None, int | None]] = set()
        for transition in node.transitions:
            source, target = transition.source, transition.target
            if source is not None and source == target:
                yield transition.place, 'unreachable: "from" and "to" are the same branch. Change one.'
            elif earlier & {(source, target), (None, target), (source, None), (None, None)}:
                yield transition.place, "unreachable: an earlier transition matches first. Move this one up."
            earlier.add((source, target))


def _idle_swaps(definition: Definition) -> Iterator[tuple[Place, str]]:
    nodes = definition.nodes()
    names = {name for node in nodes for name in (node.id, *node.names()) if name is not None}
    known = sorted(names)[:1000]
    for node in nodes:
        for name in sorted(node.swaps.keys() - names):
            yield node.place / "with" / name, f'no node or cel is named "{name}". {suggestion(name, known)}'


def _unused_temporaries(definition: Definition) -> Iterator[tuple[Place, str]]:
    used = {definition.mirror_driver, *definition.drivers}
    for node in definition.nodes():
        used.update([node.driver], node.writes, *(cel.writes for cel in node.cels))
        used.update(*(event.writes for event in node.events))
    known = sorted(name for name in used if name is not None)[:1000]
    for name, place in definition.temporary.items():
        if name not in used and definition.name is None:
            yield place, f'nothing in the graph uses a driver "{name}". {suggestion(name, known)}'


def _twin_drivers(definition: Definition) -> Iterator[tuple[Place, str]]:
    """Names that differ only in case, spacing or punctuation were most likely meant to be one."""
    first: dict[str, str] = {}
    mentions = [
        (Place(), name) for name in (*definition.drivers, *definition.temporary, definition.mirror_driver)
    ]
    for node in definition.nodes():
        mentions += [(node.place, name) for name in (node.driver, *node.writes)]
        mentions += [(cel.place, name) for cel in node.cels for name in cel.writes]
    for place, name in mentions:
        key = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name or "").casefold())
        if name and key and (twin := first.setdefault(key, name)) != name:
            yield place, f'"{name}" and "{twin}" are two drivers. Spell them alike if they are one.'


def _unused_defs(definitions: Sequence[Definition]) -> Iterator[tuple[Place, str]]:
    """A def that a file gives to all its graphs is used if any of them uses it."""
    places: dict[str, Place] = {}
    used: set[str] = set()
    for definition in definitions:
        reached = set(definition.nodes())
        for node in definition.defs.values():
            places[str(node.place)] = node.place
            if node in reached:
                used.add(str(node.place))
    for text, place in places.items():
        if text not in used:
            yield place, 'unreachable: no "ref" leads here. Use it or remove it.'
