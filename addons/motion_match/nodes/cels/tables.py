"""Names and looks, laid out as api/cel_node.h wants them. Each table keeps alive what it points to."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from addons.motion_match.bridge import Object, Rect2, StringName, variants
from addons.motion_match.bridge.engine import Held, gd, held_text
from addons.motion_match.native._addon import ffi, lib
from motion_match.cels import CelGraph


class Look(NamedTuple):
    texture: Object | None = None
    animation: str | None = None
    frame: int = -1
    region: Rect2 | None = None


class Names:
    def __init__(self, graph: CelGraph) -> None:
        cels = _held(["", *graph.cels], str)
        drivers = _held(graph.drivers, StringName)
        signals = _held(["cel_changed", "driver_written"], StringName)
        cel_array, driver_array = (
            ffi.new("gd_variant[]", [h.variant[0] for h in row]) for row in (cels, drivers)
        )
        keys = ffi.new("gd_name[]", [_key(driver) for driver in drivers])
        self._alive = cels, drivers, signals, cel_array, driver_array, keys
        fields = [cel_array + 1, driver_array, keys, len(drivers), *(signal.variant for signal in signals)]
        self.pointer = ffi.new("cel_names *", fields)


class Looks:
    """How to show each of a graph's cels; None for one that has no art."""

    def __init__(self, looks: Sequence[Look | None], frames: Object | None = None) -> None:
        self.looks = looks
        self.frames = frames
        """SpriteFrames that were made for these looks, which the sprite must be given."""
        names = {look.animation for look in looks if look and look.animation is not None}
        self._animations = dict(zip(names, _held(names, StringName), strict=True))
        self.pointer = ffi.new("cel_look[]", [self._row(look or Look()) for look in looks])

    def _row(self, look: Look) -> tuple[Any, Any, int, Rect2]:
        texture = gd.object_get_instance_from_id(look.texture._instance_id) if look.texture else ffi.NULL
        animation = [ffi.NULL] if look.animation is None else _key(self._animations[look.animation])
        return texture, animation, look.frame, look.region or Rect2()


def name_text(name: Any) -> str:
    """The text of a `gd_name *`."""
    held = Held()
    lib.gd_wrap(held.variant, variants.TEXTS[StringName], name)
    return str(variants.read(held.variant))


def _held(texts: Iterable[str], kind: Any) -> list[Held]:
    return [held_text(text, variants.TEXTS[kind]) for text in texts]


def _key(name: Held) -> Any:
    return ffi.cast("gd_name *", lib.gd_contents(name.variant))[0]
