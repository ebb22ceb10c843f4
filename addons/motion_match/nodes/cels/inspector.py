"""How drivers appear in the inspector, and how a preview is kept out of the saved scene."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from addons.motion_match.bridge import Hint, Object, Property, Usage
from motion_match.cels import CelGraph
from motion_match.cels.model import Node

PREFIX = "drivers/"
# In an order in which they can be put back: a frame must be one that the sprite has.
_PREVIEWED = (
    "texture",
    "region_enabled",
    "region_filter_clip_enabled",
    "region_rect",
    "hframes",
    "vframes",
    "sprite_frames",
    "animation",
    "frame",
    "flip_h",
    "visible",
)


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


class Preview:
    """Remembers what showing a cel did to a sprite."""

    def __init__(self, sprite: Object) -> None:
        self._sprite = sprite
        self._before = self._after = self._read()

    def shown(self) -> None:
        self._after = self._read()

    def undo(self) -> None:
        """Leaves alone whatever the user has changed since."""
        now = self._read()
        ours = [name for name in now if self._before[name] != now[name] == self._after[name]]
        if "sprite_frames" in now and now["sprite_frames"] != self._after["sprite_frames"]:
            ours = [name for name in ours if name not in ("animation", "frame")]
        for name in ours:
            if name != "animation" or self._before["sprite_frames"]:
                self._sprite.set(name, self._before[name])

    def _read(self) -> dict[str, Any]:
        return {name: self._sprite.get(name) for name in _PREVIEWED} if self._sprite else {}
