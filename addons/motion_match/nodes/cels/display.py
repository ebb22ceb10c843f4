"""One sprite that shows a graph's cels."""

from collections.abc import Mapping
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.native._addon import ffi
from addons.motion_match.nodes.cels import sprites
from addons.motion_match.nodes.cels.preview import Preview
from addons.motion_match.nodes.cels.shared import SharedGraph


class Display:
    """C changes the sprite through `native`, for as long as this object lives."""

    def __init__(
        self, shared: SharedGraph, sprite: Object, textures: Mapping[Any, Any], frames: Object | None
    ) -> None:
        self._sprite, self._kind = sprite, sprites.kind_of(sprite) or ""
        self._looks = sprites.looks_for(shared, sprite, self._kind, textures, frames)
        self.preview: Preview | None = None
        self.missing = [
            cel for cel, look in zip(shared.graph.cels, self._looks.looks, strict=True) if not look
        ]
        self.native = ffi.new("cel_sprite *", [sprite._instance_id])
        self.native.looks, self.native.kind = self._looks.pointer, sprites.KINDS[self._kind]
        self.native.cel, self.native.flip = -1, -1 if shared.flips else 0

    def prepare(self, in_editor: bool) -> None:
        """This runs the handlers of the sprite's signals."""
        self.preview = Preview(self._sprite) if in_editor else None
        if self._kind.startswith("Animated"):
            self._sprite.pause()
        for name, value in sprites.preparations(self._kind, self._looks).items():
            if self._sprite.get(name) != value:
                self._sprite.set(name, value)

    def release(self, shown: Any) -> None:
        if self.preview:
            self.preview.undo()
        elif self._sprite:
            if shown.flip == 1:
                self._sprite.set_flip_h(False)
            if shown.hidden:
                self._sprite.show()
