"""How drivers appear in the inspector."""

from collections import defaultdict
from collections.abc import Collection

from addons.motion_match.bridge import Hint, Property, Usage
from motion_match.cels import CelGraph, CelState
from motion_match.cels.model import DIRECTIONS, Node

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
    """A slider for a percentage; a menu for directions, and for branches that have names."""
    modes = {node.mode for node in readers}
    if modes == {"percentage"}:
        return float, Hint.RANGE, "0,1,0.001,or_less,or_greater"
    if "direction" in modes:
        drawn = [name for name in DIRECTIONS if any(name in node.directions for node in readers)]
        return str, Hint.ENUM, ",".join(drawn)
    if modes == {"plain"}:
        labels = max((node.labels() for node in readers), key=len)
        if all(labels) and len(set(labels)) == len(labels) > 1:
            return int, Hint.ENUM, ",".join(label.replace(",", " ").replace(":", " ") for label in labels)
    return float, Hint.NONE, ""


def shown_value(state: CelState, driver: str) -> float | str:
    return state.branch(driver) if state._flat.branches.is_direction(driver) else state.get(driver)
