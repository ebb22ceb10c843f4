"""The core's account of a character's last decision, in its own numbers."""

from collections.abc import Iterator
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.character import CharacterHandle, Place


class Account:
    """`c` is the `mm_explanation`. Read it before the character is called again."""

    def __init__(self, character: CharacterHandle) -> None:
        self._database = character.pointer.database
        self._candidates = ffi.new("mm_candidate[]", 2 * self._database.clip_count)
        self.c = ffi.new("mm_explanation *")
        lib.mm_explain(character.pointer, self.c, self._candidates)

    def candidates(self) -> Iterator[Any]:
        """Cheapest first."""
        yield from self._candidates[0 : self.c.candidate_count]

    def channel_costs(self, candidate: Any) -> list[float]:
        costs = ffi.new("float[]", self._database.channel_count)
        lib.mm_explain_channels(ffi.addressof(self.c, "question"), ffi.addressof(candidate), costs)
        return list(costs)


def _place(place: Any) -> Place:
    return place.x, place.y, place.z, place.yaw


def wanted_place(character: CharacterHandle, seconds: float) -> Place:
    return _place(lib.mm_explain_wanted(character.pointer, seconds))


def matched_place(character: CharacterHandle, seconds: float) -> Place:
    return _place(lib.mm_explain_matched(character.pointer, seconds))


def playing_row(character: CharacterHandle) -> int:
    return int(lib.mm_playhead_row(character.pointer.database, character.state.matcher.at))
