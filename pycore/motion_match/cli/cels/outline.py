"""A graph as the lines of a tree, with a trace marked on it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from motion_match.cels import CelState
from motion_match.cels.model import Node

MAX_ROWS = 400
_MAX_DEPTH = 40

# A node, and which of its edges.
_Way = tuple[Node | None, str]


@dataclass
class Row:
    depth: int
    parent: int
    edge: str
    """How its parent comes to it: a branch's number, a transition, a swap."""
    text: str
    path: str
    lit: bool
    cels: list[str | None] = field(default_factory=list)
    chosen: int | None = None


def outline(state: CelState) -> tuple[list[Row], bool]:
    """The rows, and whether some were left out.

    A shared node is spelled out once, on the trace if that passes through it, so the rows never multiply.
    """
    nodes = state.graph._flat.nodes
    steps = {nodes[step.node]: step for step in reversed(state._native.path())}
    traced = [nodes[step.node] for step in state._native.path()]
    readings = dict(zip(reversed(traced), reversed(state.trace()), strict=True))
    homes = _homes(state, traced)

    rows: list[Row] = []
    spelled: set[Node] = set()
    stack: list[tuple[Node, _Way, int, str, int]] = [(nodes[0], (None, ""), -1, "", 0)]
    cut = False
    while stack and len(rows) < MAX_ROWS:
        node, way, parent, edge, depth = stack.pop()
        at_home = node not in spelled and homes.get(node, way) == way
        if not at_home:
            rows.append(
                Row(depth, parent, edge, f"see {node.id or node.tag or node.place}", str(node.place), False)
            )
            continue
        spelled.add(node)
        if node.kind == "ref" and not (node.id or node.mirror or node.writes):
            stack.append((node.children[0], (node, ""), parent, edge, depth))
            continue
        lit = node in steps
        text = _describe(node, readings[node].value if lit else None)
        row = Row(depth, parent, edge, text, str(node.place), lit, [cel.name for cel in node.cels])
        row.chosen = steps[node].choice if lit and node.cels else None
        rows.append(row)
        inner = list(_edges(node))
        if inner and depth == _MAX_DEPTH:
            cut = True
        else:
            stack += [
                (child, (node, label), len(rows) - 1, label, depth + 1) for label, child in reversed(inner)
            ]
    return rows, cut or bool(stack)


def _homes(state: CelState, traced: list[Node]) -> dict[Node, _Way]:
    """The edge by which the trace came to each of its nodes. One that a swap brought in has none."""
    homes: dict[Node, _Way] = {}
    for step, node, following in zip(state._native.path(), traced, traced[1:], strict=False):
        index = step.choice if step.transition < 0 else len(node.children) + step.transition
        edges = list(_edges(node))
        if node.children and edges[index][1] is following and following is not traced[0]:
            homes.setdefault(following, (node, edges[index][0]))
    return homes


def _edges(node: Node) -> Iterator[tuple[str, Node]]:
    for index, child in enumerate(node.children):
        yield node.directions[index] if node.directions else str(index) * (node.kind == "switch"), child
    for transition in node.transitions:
        source, target = ("any" if end is None else end for end in (transition.source, transition.target))
        yield f"{source} to {target}", transition.node
    for name in sorted(node.swaps):
        yield f"for {name}", node.swaps[name]


def _describe(node: Node, value: float | None) -> str:
    name = node.name or node.id or node.tag
    words = [f"{name}: {node.kind}" if name else node.kind]
    if node.driver is not None or (node.mode == "auto" and not (node.tag or node.play)):
        words.append(f"by {node.driver or 'its own counter'}")
    if value is not None:
        words.append(f"= {value:g}")
    notes: list[str] = [node.mode] if node.mode != "plain" and node.driver is not None else []
    notes += [node.play] if node.play else []
    notes += ["mirrored"] * node.mirror
    notes += [f"sets {name} to {number:g}" for name, number in node.writes.items()]
    return " ".join(words) + (f" ({', '.join(notes)})" if notes else "")
