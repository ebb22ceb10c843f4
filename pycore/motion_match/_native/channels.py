"""The core's table of the kinds of channel. See mm/database/channels.h."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any, NamedTuple

from motion_match._native._core import ffi, lib


class ChannelKind(NamedTuple):
    source: str
    """pose, trajectory, clip or game."""
    size: str
    """axes, pair, legs or own."""
    scale: str
    """free, direction, speed or distance."""
    axes: str
    needs_time: bool


def _word(prefix: str, value: int, *words: str) -> str:
    return next(word for word in words if getattr(lib, f"MM_{prefix}_{word.upper()}") == value)


def _kind(row: Any) -> ChannelKind:
    return ChannelKind(
        _word("SOURCE", row.source, "pose", "trajectory", "clip", "game"),
        _word("SIZE", row.size, "axes", "pair", "legs", "own"),
        _word("SCALE", row.scale, "free", "direction", "speed", "distance"),
        ffi.string(row.axes).decode(),
        row.needs_time,
    )


CHANNEL_KINDS: Mapping[str, ChannelKind] = {
    ffi.string(row.name).decode(): _kind(row) for row in takewhile(bool, map(lib.mm_channel_kind_at, count()))
}
