"""A database's names, as a matcher's C takes them."""

import functools
from typing import Any, NamedTuple

from addons.motion_match.bridge.engine import name_pointer
from addons.motion_match.native._addon import ffi

# For each kind of the core's events, then for a change of clip.
_SIGNALS = ("event", "span_began", "span_ended", "action_started", *["action_ended"] * 2, "clip_changed")
_arrays: list[Any] = []


class ClipNames(NamedTuple):
    """A `matcher_clip`."""

    name: str
    animation: str = ""
    player_loops: bool = False
    fires_keys: bool = False
    layer_animation: str = ""
    lacks_bones: bool = False


@functools.cache
def c_names(
    events: tuple[str, ...], actions: tuple[str, ...], layers: tuple[str, ...], clips: tuple[ClipNames, ...]
) -> Any:
    """A `matcher_names`, which all characters with these names share."""
    arrays = [ffi.new("gd_name[]", list(map(_to_c, texts))) for texts in (_SIGNALS, events, actions, layers)]
    converted = functools.cache(_to_c)
    arrays.append(ffi.new("matcher_clip[]", [list(map(converted, clip)) for clip in clips]))
    _arrays.extend(arrays)
    return ffi.new("matcher_names *", arrays)


def _to_c(value: object) -> Any:
    return name_pointer(value)[0] if isinstance(value, str) else value
