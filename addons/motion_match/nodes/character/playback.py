"""Borrows a character's AnimationPlayer, and gives it back as it was."""

from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.engine import name_pointer
from addons.motion_match.nodes.character.clips import ClipSet
from addons.motion_match.nodes.character.originals import LIBRARY

_WHILE_DRIVEN = {"callback_mode_process": 2, "root_motion_track": "", "active": True}  # 2 is manual.


class BorrowedPlayer:
    """A player with our libraries added. `names` holds, for each context, what it calls each clip."""

    def __init__(self, player: Object, clip_sets: dict[str, ClipSet]) -> None:
        self.player, self._clip_sets = player, clip_sets
        self.names: dict[str, list[str]] = {}
        self._libraries: list[str] = []
        self._saved: dict[str, Any] = {}
        # A duplicated character arrives with the libraries of the one that it was copied from.
        for name in player.get_animation_library_list():
            if name.startswith(LIBRARY):
                player.remove_animation_library(name)
        for context, clips in clip_sets.items():
            index = list(clip_sets.values()).index(clips)
            library = f"{LIBRARY}_{index}" if index else LIBRARY
            self.names[context] = [f"{library}/{c.name}" if c.supplied else c.name for c in clips.choices]
            if library not in self._libraries and any(choice.supplied for choice in clips.choices):
                player.add_animation_library(library, clips.library)
                self._libraries.append(library)

    def loops(self, context: str) -> list[bool]:
        return [choice.loops for choice in self._clip_sets[context].choices]

    def take(self) -> None:
        if self.player and not self._saved:
            self._saved = {name: self.player.get(name) for name in _WHILE_DRIVEN}
            self.player.clear_queue()
            for name, value in _WHILE_DRIVEN.items():
                self.player.set(name, value)

    def give_back(self, playing: Any) -> None:
        """Pauses our clip, given as a `gd_name`. One that the game has started already plays on."""
        if self.player and self._saved:
            if name_pointer(self.player.get_assigned_animation()).interned == playing.interned:
                self.player.pause()
            for name, value in self._saved.items():
                self.player.set(name, value)
        self._saved = {}

    def remove_libraries(self) -> None:
        if self.player and self.player.get_assigned_animation().startswith(LIBRARY):
            self.player.stop(True)
        for name in self._libraries:
            if self.player and self.player.has_animation_library(name):
                self.player.remove_animation_library(name)
