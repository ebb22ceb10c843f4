"""A parsed graph: linked nodes, with every shorthand spelled out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["switch", "anim", "cel", "termination", "ref", "swap"]
Mode = Literal["plain", "percentage", "auto", "direction"]
Play = Literal["loop", "once", "hold"]

DIRECTIONS = ("down", "down_right", "right", "up_right", "up", "up_left", "left", "down_left")
"""An eighth of a turn apart."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Place:
    """A JSON path. It is a chain, so that a deep graph does not hold a long string for each node."""

    parent: "Place | None" = None
    key: str | int = ""

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self, key)

    def __str__(self) -> str:
        parts = []
        place = self
        while place.parent is not None:
            key = place.key
            if isinstance(key, int):
                parts.append(f"[{key}]")
            else:
                parts.append(f".{key}" if key.isidentifier() else f"[{json.dumps(key, ensure_ascii=False)}]")
            place = place.parent
            if len(parts) == 64 and place.parent is not None:
                return "(deep inside)" + "".join(reversed(parts))
        return "".join(reversed(parts)).removeprefix(".")


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Literal["error", "warning"]
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(slots=True, eq=False)
class Cel:
    place: Place
    name: str | None
    left: str | None = None
    duration: float = 0.0
    writes: dict[str, float] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Event:
    place: Place
    frame: int
    """Of its tag, from 0; or from the end, with -1 the last."""
    writes: dict[str, float]
    drawing: str | None = None
    """The checksum of that frame, by which the event finds it again."""


@dataclass(slots=True, eq=False, repr=False)
class Transition:
    place: Place
    source: int | None
    target: int | None
    node: "Node"
    interruptible: bool


@dataclass(slots=True, eq=False, repr=False)
class Node:
    place: Place
    source: object
    kind: Kind = "termination"
    id: str | None = None
    driver: str | None = None
    mode: Mode = "plain"
    mirror: bool = False
    writes: dict[str, float] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    cels: list[Cel] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    swaps: dict[str, "Node"] = field(default_factory=dict)
    name: str | None = None
    directions: tuple[str, ...] = ()
    """Of the children, if the mode is "direction"."""
    is_mirror_image: bool = False
    """It stands for a direction that the file leaves out."""
    play: Play | None = None
    interruptible: bool = False
    duration: float = 0.0
    tag: str | None = None
    """Its cels come from the art, once `follow_tags` has been given that."""
    events: list[Event] = field(default_factory=list)

    def label(self) -> str:
        """What a branch that leads here is called."""
        node = self
        for _ in range(16):
            only_cel = node.cels[0].name if node.kind == "cel" else None
            if name := node.name or node.id or node.tag or only_cel:
                return name
            if node.kind not in ("ref", "swap") or not node.children:
                break
            node = node.children[0]
        return ""

    def labels(self) -> list[str]:
        return list(self.directions) or [child.label() for child in self.children]

    def contents(self) -> Iterator["Node"]:
        """The nodes directly inside this one, in an order that the order of a file's keys does not change."""
        yield from self.children
        yield from (transition.node for transition in self.transitions)
        yield from (self.swaps[name] for name in sorted(self.swaps))

    def names(self) -> list[str]:
        """The names of the cels that this node can show."""
        return [name for cel in self.cels for name in (cel.name, cel.left) if name is not None]


@dataclass(frozen=True, slots=True)
class Grid:
    """An image cut into equal cells. Sizes are in pixels."""

    cell: tuple[int, int]
    margin: int = 0
    spacing: int = 0


@dataclass(frozen=True, slots=True)
class AtlasReference:
    path: str
    grid: Grid | None = None
    images: tuple[str, ...] = ()
    """In place of those that the atlas names."""
    place: Place = field(default=Place(), compare=False)


@dataclass(slots=True, eq=False, repr=False)
class Definition:
    name: str | None
    root: Node
    defs: dict[str, Node]
    drivers: dict[str, float]
    temporary: dict[str, Place]
    mirror_driver: str | None
    fps: float | None
    step_limit: int
    responsive: bool
    atlas: AtlasReference | None
    names_used: list[tuple[Place, str]] = field(default_factory=list)
    """Where the file gives a branch by its name, and of which driver."""

    def nodes(self) -> list[Node]:
        """Every node that the root leads to, once, the root first."""
        found = [self.root]
        seen = {self.root}
        for node in found:
            for inner in node.contents():
                if inner not in seen:
                    seen.add(inner)
                    found.append(inner)
        return found
