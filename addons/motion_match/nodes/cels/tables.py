"""Names and looks, laid out as api/cel_node.h wants them. Each table keeps alive what it points to."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from addons.motion_match.bridge import Object, Rect2, StringName, variants
from addons.motion_match.bridge.engine import Held, gd, held_text
from addons.motion_match.native._addon import ffi, lib
from motion_match.cels import CelGraph
from motion_match.cels.branches import Branches


class Look(NamedTuple):
    texture: Object | None = None
    animation: str | None = None
    frame: int = -1
    region: Rect2 | None = None
    hides: bool = False


class Names:
    def __init__(self, graph: CelGraph) -> None:
        self._alive: list[Any] = []
        drivers, nodes = graph.drivers, graph._flat.nodes
        respelt = [
            unicodedata.normalize("NFD" if unicodedata.is_normalized("NFC", d) else "NFC", d) for d in drivers
        ]
        ending = any(node.play for node in nodes)
        signals = self._variants(["cel_changed", "driver_written", "animation_finished"], StringName)
        fields = [
            self._variants(["", *graph.cels], str) + 1,
            self._variants(drivers, StringName),
            self._keys([*drivers, *respelt]),
            self._array("cel_branches[]", [self._branches(graph._flat.branches, name) for name in drivers]),
            self._variants([node.label() for node in nodes] if ending else (), str),
            len(drivers),
            *(signals + index for index in range(3)),
        ]
        self.pointer = ffi.new("cel_names *", fields)

    def _branches(self, branches: Branches, driver: str) -> list[Any]:
        values = {name: value for name, value in branches.values.get(driver, {}).items() if value is not None}
        reader = branches.readers.get(driver)
        labels = self._variants(reader.labels(), str) if reader else ffi.NULL
        numbers = self._array("double[]", list(values.values()))
        return [self._keys(values), numbers, labels, len(values), branches.is_direction(driver)]

    def _array(self, c_type: str, items: list[Any]) -> Any:
        self._alive.append(ffi.new(c_type, items))
        return self._alive[-1]

    def _variants(self, texts: Iterable[str], kind: Any) -> Any:
        self._alive.append(held := _held(texts, kind))
        return self._array("gd_variant[]", [each.variant[0] for each in held])

    def _keys(self, texts: Iterable[str]) -> Any:
        self._alive.append(held := _held(texts, StringName))
        return self._array("gd_name[]", [_key(each) for each in held])


class Looks:
    """How to show each of a graph's cels; None for one that has no art."""

    def __init__(self, looks: Sequence[Look | None], frames: Object | None = None) -> None:
        self.looks = looks
        self.frames = frames
        """The SpriteFrames that the sprite must have."""
        names = {look.animation for look in looks if look and look.animation is not None}
        self._animations = dict(zip(names, _held(names, StringName), strict=True))
        self.pointer = ffi.new("cel_look[]", [self._row(look or Look()) for look in looks])

    def _row(self, look: Look) -> tuple[Any, Any, int, Rect2, bool]:
        texture = gd.object_get_instance_from_id(look.texture._instance_id) if look.texture else ffi.NULL
        animation = [ffi.NULL] if look.animation is None else _key(self._animations[look.animation])
        return texture, animation, look.frame, look.region or Rect2(), look.hides


def name_text(name: Any) -> str:
    """The text of a `gd_name *`."""
    held = Held()
    lib.gd_wrap(held.variant, variants.TEXTS[StringName], name)
    return str(variants.read(held.variant))


def _held(texts: Iterable[str], kind: Any) -> list[Held]:
    return [held_text(text, variants.TEXTS[kind]) for text in texts]


def _key(name: Held) -> Any:
    return ffi.cast("gd_name *", lib.gd_contents(name.variant))[0]
