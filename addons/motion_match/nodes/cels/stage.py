"""The sprite that a CelGraphNode shows its cels on, and the layers and slices that follow it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from addons.motion_match.bridge import Object, push_error, push_warning
from addons.motion_match.native._addon import ffi
from addons.motion_match.nodes.cels.display import Display, SpriteDisplay
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.sprites import Wardrobe
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import spelt_as_in


class Stage:
    def __init__(self, native: Any) -> None:
        """`native` is the node's `cel_node`."""
        self._native = native
        self.followers: list[Object] = []
        """CelLayers and CelSlices. Each makes its own display."""
        self.faults: dict[Object | None, str] = {}
        """By follower, or None for the sprite itself."""
        self._main: SpriteDisplay | None = None
        self._others: list[Display] = []
        self._table: Any = None
        self._releases = 0

    def bind(self, shared: SharedGraph, sprite: Object, wardrobe: Wardrobe) -> None:
        """Call `release` first. If a handler of some node's signals calls it meanwhile, this gives up."""
        releases = self._releases
        main = self._prepared(shared, None, lambda: SpriteDisplay(shared, sprite, wardrobe))
        if releases != self._releases:
            return
        if isinstance(main, SpriteDisplay):
            self._main, self._native.sprite = main, main.native[0]
            missing = [shared.graph.cels[at] for at, look in enumerate(main.looks.looks) if not look]
            self._note(shared, None, shared.fault or _no_art(shared, missing), push_warning)
        for follower in sorted(filter(None, self.followers), key=lambda each: each._order):
            display = self._prepared(shared, follower, partial(follower._display, shared, self))
            if releases != self._releases:
                return
            self._others += [display] if display else []
        self._table = self._native.followers = ffi.new(
            "cel_sprite *[]", [each.native for each in self._others]
        )
        self._native.follower_count = len(self._others)

    def release(self) -> None:
        main, others, native = self._main, self._others, self._native
        self._main, self._others, self.faults = None, [], {}
        self._releases += 1
        native.sprite.id, native.follower_count, native.bound = 0, 0, False
        if main:
            main.release(native.sprite)
        for display in others:
            display.release(display.native)

    def previewed(self) -> None:
        for display in (self._main, *self._others):
            if display and display.preview:
                display.preview.shown()

    def slice_names(self) -> list[str]:
        return list(dict.fromkeys(name for display in self._sprites() for name in display.slice_names()))

    def source_of(self, name: str) -> SpriteDisplay:
        """The sprite whose art has this slice."""
        for display in self._sprites():
            if spelt_as_in(names := display.slice_names(), name) in names:
                return display
        raise MotionMatchError(f'The art has no slice "{name}". {suggestion(name, self.slice_names())}')

    def _sprites(self) -> list[SpriteDisplay]:
        """Layers with art of their own come first, so that a weapon brings its own hit box."""
        layers = [
            each for each in self._others if isinstance(each, SpriteDisplay) and each.skin.is_own_atlas()
        ]
        return [*layers, self._main] if self._main else layers

    def _prepared(
        self, shared: SharedGraph, follower: Object | None, make: Callable[[], Display]
    ) -> Display | None:
        try:
            display = make()
        except MotionMatchError as error:
            self._note(shared, follower, str(error), push_error)
            return None
        display.prepare(self._native.in_editor)
        return display

    def _note(
        self, shared: SharedGraph, follower: Object | None, fault: str, log: Callable[[str], None]
    ) -> None:
        self.faults[follower] = fault
        if fault and fault not in shared.reported and not self._native.in_editor:
            shared.reported.add(fault)
            log(fault)


def _no_art(shared: SharedGraph, cels: list[str]) -> str:
    return (
        f"{shared.graph.origin}: there is no art for {', '.join(cels[:8])}{' and more' * (len(cels) > 8)}. "
        """Give the graph an "atlas" that has these cels, or set the node's art, textures or sprite_frames."""
    ) * bool(cels)
