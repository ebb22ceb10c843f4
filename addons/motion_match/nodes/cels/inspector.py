"""How drivers appear in the inspector."""

from collections import defaultdict
from collections.abc import Collection

from addons.motion_match.bridge import Hint, Property, Usage
from motion_match.cels import CelGraph
from motion_match.cels.model import Node

PREFIX = "drivers/"


def driver_properties(graph: CelGraph | None, stored: Collection[str]) -> list[Property]:
    """Only the drivers that were given a value are saved; they are kept even if the graph is missing."""
    readers: dict[str | None, list[Node]] = defaultdict(list)
    for node in graph._flat.nodes if graph else ():
        readers[node.driver].append(node)
    known = graph.drivers if graph else ()
    properties = [
        Property(PREFIX + name, *_control(readers[name]), Usage.DEFAULT if name in stored else Usage.EDITOR)
        for name in known
    ]
    return properties + [
        Property(PREFIX + name, float, usage=Usage.STORAGE) for name in stored if name not in known
    ]


def _control(readers: list[Node]) -> tuple[type, int, str]:
    """A slider for a percentage; a menu for a driver that picks among branches that have names."""
    if readers and all(node.mode == "percentage" for node in readers):
        return float, Hint.RANGE, "0,1,0.001,or_less,or_greater"
    if len(readers) == 1 and readers[0].mode == "plain":
        labels = [_label(child) for child in readers[0].children]
        if all(labels) and len(set(labels)) == len(labels) > 1:
            return int, Hint.ENUM, ",".join(label.replace(",", " ").replace(":", " ") for label in labels)
    return float, Hint.NONE, ""


def _label(node: Node) -> str:
    return node.id or (node.children[0].id if node.kind == "ref" else "") or ""
