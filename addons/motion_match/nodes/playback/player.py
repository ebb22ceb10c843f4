"""Borrows a character's AnimationPlayer, and gives it back as it was."""

from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.engine import name_pointer
from addons.motion_match.nodes.playback.clips import ClipSet, PlayerClip
from addons.motion_match.nodes.playback.originals import LIBRARY

_WHILE_DRIVEN = {"root_motion_track": "", "active": True}
# The player's own values of those are kept in its metadata, so that a copy of it has them too.
_OWN_VALUES = "_motion_match_own_values"
_PHYSICS, _IDLE = 0, 1  # AnimationMixer.AnimationCallbackModeProcess


class BorrowedPlayer:
    """A player with our libraries added. `names` holds, for each context, what it calls each clip."""

    def __init__(self, player: Object, clip_sets: dict[str, ClipSet]) -> None:
        self.player, self._clip_sets = player, clip_sets
        self.names: dict[str, list[str]] = {}
        self._libraries: list[str] = []
        self._taken = False
        # A duplicated character arrives with what we did to the one that it was copied from.
        self._restore_values()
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

    def choices(self, context: str) -> list[PlayerClip]:
        return self._clip_sets[context].choices

    def take(self) -> None:
        player = self.player
        if player and not self._taken:
            self._taken = True
            player.clear_queue()
            if own := {name: v for name, ours in _WHILE_DRIVEN.items() if (v := player.get(name)) != ours}:
                player.set_meta(_OWN_VALUES, own)
            for name in own:
                player.set(name, _WHILE_DRIVEN[name])
            self._run_own_clock(False)

    def _restore_values(self) -> None:
        for name, value in self.player.get_meta(_OWN_VALUES, {}).items():
            self.player.set(name, value)
        self.player.remove_meta(_OWN_VALUES)

    def _run_own_clock(self, running: bool) -> None:
        mode = self.player.get_callback_mode_process() if running else None
        self.player.set_process_internal(mode == _IDLE)
        self.player.set_physics_process_internal(mode == _PHYSICS)

    def give_back(self, playing: Any) -> None:
        """Pauses our clip, given as a `gd_name`. One that the game has started already plays on."""
        if self.player and self._taken:
            if name_pointer(self.player.get_assigned_animation()).interned == playing.interned:
                self.player.pause()
            self._restore_values()
            self._run_own_clock(self.player.is_playing() and self.player.is_active())
        self._taken = False

    def remove_libraries(self) -> None:
        if self.player and self.player.get_assigned_animation().startswith(LIBRARY):
            self.player.stop(True)
        for name in self._libraries:
            if self.player and self.player.has_animation_library(name):
                self.player.remove_animation_library(name)
