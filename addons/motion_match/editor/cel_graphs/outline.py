"""A cel graph as boxes and wires."""

from collections.abc import Iterator
from typing import Any

from motion_match.cels.atlases import Atlas
from motion_match.cels.checks import check
from motion_match.cels.model import Definition, Node, Place
from motion_match.cels.parse import parse
from motion_match.cels.tags import follow_tags

Path = list[Any]  # Keys and indices.
MOST_BOXES = 500


def path_of(place: Place) -> Path:
    steps: Path = []
    while place.parent is not None:
        steps.insert(0, place.key)
        place = place.parent
    return steps


class Outline:
    """One of a document's graphs. A faulty one is shown as far as it can be read."""

    def __init__(self, document: dict[str, Any], name: str) -> None:
        self.definitions, self.problems = parse(document)
        self.is_sound = all(problem.severity != "error" for problem in self.problems)
        named = (each for each in self.definitions if each.name == name)
        self.graph: Definition | None = next(named, self.definitions[0] if self.definitions else None)
        self.home: Path = ["graphs", self.graph.name] if self.graph and self.graph.name else []
        self.nodes = list(walk(self.graph)) if self.graph else []
        self.document = document
        self.atlas: Atlas | None = None
        own = document["graphs"].get(self.home[1]) if self.home else document
        self.fields: dict[str, Any] = own if isinstance(own, dict) else {}

    def follow(self, atlas: Atlas | None) -> None:
        """Gives the anims that follow tags their cels."""
        self.atlas = atlas
        self.problems += follow_tags(self.nodes, atlas)

    def describe(self) -> dict[str, Any]:
        problems = sorted(self.problems + check(self.definitions, self.is_sound), key=lambda p: p.severity)
        boxes = [node for node in self.nodes if not _is_a_wire(node) or _is_defined(node)]
        too_many = len(boxes) > MOST_BOXES
        return {
            "names": [each.name for each in self.definitions if each.name],
            "name": (self.graph and self.graph.name) or "",
            "home": self.home,
            "has_atlas": bool(self.graph and self.graph.atlas),
            "sound": self.is_sound,
            "problems": [str(problem) for problem in problems],
            "notice": f"Only {MOST_BOXES} of the graph's {len(boxes):,} nodes are drawn." * too_many,
            "root": _port("Root", self.graph.root) if self.graph else {},
            "boxes": [_box(node) for node in boxes[:MOST_BOXES]],
        }


def walk(graph: Definition) -> Iterator[Node]:
    """Depth first from the root, and then the definitions that it does not lead to."""
    stack, seen = [*reversed(graph.defs.values()), graph.root], set()
    while stack:
        if (node := stack.pop()) not in seen:
            seen.add(node)
            yield node
            stack += reversed(list(node.contents()))


def _is_a_wire(node: Node) -> bool:
    """A plain `ref` is drawn as a wire to its target, and null as no wire."""
    plain = node.kind == "ref" and isinstance(node.source, dict) and node.source.keys() <= {"ref", "type"}
    return node.source is None or plain


def _is_defined(node: Node) -> bool:
    return node.place.parent is not None and node.place.parent.key == "defs"


def _port(label: str, node: Node, slot: Path | None = None) -> dict[str, Any]:
    """`via` is what a trace names on its way through."""
    target: Node | None = node
    if slot is None and _is_a_wire(node):
        target = node.children[0] if node.children else None
    if node.is_mirror_image and target and _is_a_wire(target):
        target = target.children[0] if target.children else None
    return {
        "label": label,
        "slot": slot or path_of(node.place),
        "via": str(node.place),
        "target": str(target.place) if target else "",
        "mirrored": node.is_mirror_image,
    }


def _box(node: Node) -> dict[str, Any]:
    path = path_of(node.place)
    if node.kind == "ref":
        ports = [_port("goes to", node.children[0], [*path, "ref"])]
    else:
        labels = ["node"] if node.kind == "swap" else branch_names(node)
        ports = [_port(label, child) for label, child in zip(labels, node.children, strict=False)]
    for each in node.transitions:
        ends = (
            "any" if end is None or not node.children else branch_names(node)[end]
            for end in (each.source, each.target)
        )
        ports.append(_port("{} to {}".format(*ends), each.node) | {"transition": path_of(each.place)})
    ports += [_port(f"for {name}", inner) | {"swap": name} for name, inner in node.swaps.items()]
    return {
        "place": str(node.place),
        "path": path,
        "kind": "direction" if node.mode == "direction" else node.kind,
        "title": node.name or node.id or node.tag or "",
        "tag": node.tag or "",
        "play": node.play or "",
        "events": [bool(cel.writes) for cel in node.cels],
        "driver": node.driver or "",
        "mode": node.mode,
        "mirror": node.mirror,
        "writes": node.writes,
        "cels": [cel.name or "" for cel in node.cels],
        "ports": ports,
    }


def branch_names(node: Node) -> list[str]:
    """No two are alike."""
    count = len(node.children)
    if node.mode == "percentage":
        return [f"{index}: from {index / count:.2g}" for index in range(count)]
    return list(node.directions) or [f"{index} {label}".strip() for index, label in enumerate(node.labels())]
