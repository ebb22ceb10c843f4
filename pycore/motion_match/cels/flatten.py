"""Lays a definition out as the tables of mm/cels/cels.h."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, reduce
from operator import and_
from typing import TypeVar

from motion_match._native.cels import ENDS, KINDS, MODES, RETURNS, WAITS, Graph, NodeRow, Span, Tables
from motion_match.base.names import spelt_as_in
from motion_match.cels.branches import Branches
from motion_match.cels.model import DIRECTIONS, Cel, Definition, Node

_Row = TypeVar("_Row")


class Flattened:
    """The tables, and what their indices stand for.

    Nothing here depends on the order of keys in the definition, so neither does a saved state.
    """

    def __init__(self, definition: Definition) -> None:
        self.nodes = definition.nodes()
        self.cels = sorted({name for node in self.nodes for name in node.names()})
        self.drivers = {name: index for index, name in enumerate(_driver_names(definition, self.nodes))}
        swapped = {name for node in self.nodes for name in node.swaps}
        ids = sorted(swapped.difference(self.cels))
        self._names = {name: index for index, name in enumerate(self.cels + ids)}
        self._indices = {node: index for index, node in enumerate(self.nodes)}
        longest_path, recurring = _measure(self.nodes)
        self._marks = {node: index for index, node in enumerate(recurring)}
        self._swapped = swapped
        self._endings = _endings(self.nodes)
        self._spans: dict[tuple[tuple[str, float], ...], Span] = {}
        self.branchings: list[Node] = []
        self.branches = Branches(self.nodes)
        readers = self.branches.readers
        restarting = {node.driver for node in self.nodes if _restarts(node)}

        self.tables = Tables(
            defaults=[definition.drivers.get(name, 0.0) for name in self.drivers],
            temporary=[name in definition.temporary or name in restarting for name in self.drivers],
            readers=[self._indices[readers[name]] if name in readers else -1 for name in self.drivers],
            mark_count=len(recurring),
            longest_path=longest_path,
            mirror_driver=-1 if definition.mirror_driver is None else self.drivers[definition.mirror_driver],
            step_limit=definition.step_limit,
            responsive=definition.responsive,
            period=1 / definition.fps if definition.fps else 0.0,
        )
        self.tables.nodes = [self._node_row(node) for node in self.nodes]
        self.tables.branching_count = len(self.branchings)
        self.native = Graph(self.tables)

    def driver_called(self, name: str) -> str:
        return spelt_as_in(self.drivers, name)

    @cached_property
    def fingerprint(self) -> str:
        """Tells graphs apart by shape and names. Retiming one, or changing a value in it, keeps its saves."""
        import hashlib  # Here, so that a game starts without it.

        shape = [
            (node.kind, node.driver, node.mode, node.mirror, len(node.transitions), sorted(node.swaps))
            for node in self.nodes
        ]
        links = [[self._indices[inner] for inner in node.contents()] for node in self.nodes]
        cels = [[(cel.name, cel.left) for cel in node.cels] for node in self.nodes]
        return hashlib.sha256(ascii((shape, links, cels, list(self.drivers))).encode()).hexdigest()[:16]

    def _node_row(self, node: Node) -> NodeRow:
        tables = self.tables
        if node.cels:
            kind = "anim"
            choices = _append(tables.cels, [self._cel_row(cel) for cel in node.cels])
        else:
            kind = node.kind if node.children else "termination"
            choices = _append(tables.children, [self._indices[child] for child in node.children])
        branching = -1
        if node.transitions:
            branching = len(self.branchings)
            self.branchings.append(node)
            rows = [
                (_or_none(t.source), _or_none(t.target), self._indices[t.node], t.interruptible)
                for t in node.transitions
            ]
            rules = _append(tables.transitions, rows)
        else:
            swaps = sorted((self._names[name], self._indices[new]) for name, new in node.swaps.items())
            rules = _append(tables.swaps, swaps)
        return NodeRow(
            kind=KINDS[kind],
            mode=MODES[node.mode],
            ending=self._endings.get(node, 0),
            directions=sum(1 << DIRECTIONS.index(name) for name in node.directions),
            mirror=node.mirror,
            driver=self._driver(node),
            id=self._name(node.id) if node.id in self._swapped else -1,
            mark=self._marks.get(node, -1),
            branching=branching,
            choices=choices,
            writes=self._writes(node.writes),
            rules=rules,
        )

    def _driver(self, node: Node) -> int:
        if node.driver is not None:
            return self.drivers[node.driver]
        if node.mode != "auto":
            return -1
        # A counter of the node's own, after the named drivers.
        self.tables.defaults.append(0.0)
        self.tables.temporary.append(_restarts(node))
        self.tables.readers.append(-1)
        return len(self.tables.defaults) - 1

    def _cel_row(self, cel: Cel) -> tuple[int, int, Span, float]:
        return self._name(cel.name), self._name(cel.left), self._writes(cel.writes), cel.duration

    def _name(self, name: str | None) -> int:
        return -1 if name is None else self._names[name]

    def _writes(self, writes: dict[str, float]) -> Span:
        key = tuple(sorted(writes.items()))
        if key not in self._spans:
            self._spans[key] = _append(
                self.tables.writes, [(self.drivers[name], value) for name, value in key]
            )
        return self._spans[key]


def _restarts(node: Node) -> bool:
    return node.mode == "auto" and bool(node.play or node.tag)


def _endings(nodes: list[Node]) -> dict[Node, int]:
    """Of the anims that end, and of the nodes that have only such anims below them."""
    ways = {"hold": ENDS, "once": ENDS | RETURNS}
    endings = {
        node: ways[node.play] | WAITS * (node.play == "once" and not node.interruptible)
        for node in nodes
        if node.play in ways and node.cels
    }
    parents: dict[Node, list[Node]] = defaultdict(list)
    for node in nodes if endings else ():
        for child in node.children:
            parents[child].append(node)
    known: Counter[Node] = Counter()
    for node in (found := list(endings)):
        for parent in parents[node]:
            known[parent] += 1
            if known[parent] == len(parent.children):
                endings[parent] = reduce(and_, (endings[child] for child in parent.children))
                found.append(parent)
    return endings


def _append(table: list[_Row], rows: list[_Row]) -> Span:
    table += rows
    return len(table) - len(rows), len(rows)


def _or_none(index: int | None) -> int:
    return -1 if index is None else index


def _driver_names(definition: Definition, nodes: Iterable[Node]) -> list[str]:
    names = {*definition.drivers, *definition.temporary, definition.mirror_driver}
    for node in nodes:
        names.add(node.driver)
        names.update(node.writes, *(cel.writes for cel in node.cels), *(each.writes for each in node.events))
    return sorted(name for name in names if name is not None)


def _measure(nodes: list[Node]) -> tuple[int, list[Node]]:
    """A bound on the steps of any path, and the nodes that a path might meet twice.

    Nodes are peeled off in topological order; what is left lies on or below a cycle. A swap can lead from
    anything with a swapped name to the replacement, so each such name is a vertex too.
    """
    following: dict[Node | str, list[Node | str]] = defaultdict(list)
    for node in nodes:
        for name, replacement in node.swaps.items():
            following[name].append(replacement)
    swapped = set(following)
    for node in nodes:
        names = [name for name in (node.id, *node.names()) if name is not None and name in swapped]
        following[node] = [*node.contents(), *names]

    waiting = Counter(after for afters in following.values() for after in afters)
    depth = {vertex: 1 for vertex in following if not waiting[vertex]}
    peeled = list(depth)
    for vertex in peeled:
        for after in following[vertex]:
            depth[after] = max(depth.get(after, 0), depth[vertex] + isinstance(after, Node))
            waiting[after] -= 1
            if not waiting[after]:
                peeled.append(after)
    recurring = [node for node in nodes if waiting[node]]
    # The step that meets a node again is recorded too.
    return max(depth.values(), default=0) + len(recurring) + bool(recurring), recurring
