"""Keeps what the editor shows out of the saved scene."""

from typing import Any

from addons.motion_match.bridge import Object

# In an order in which they can be put back: a frame must be one that the sprite has.
SPRITE = (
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


class Preview:
    """Remembers what showing a cel did to these properties of a node."""

    def __init__(self, sprite: Object, names: tuple[str, ...]) -> None:
        self._sprite, self._names = sprite, names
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
        return {name: self._sprite.get(name) for name in self._names} if self._sprite else {}
