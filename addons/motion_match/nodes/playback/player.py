"""PLAYBACK_ANIMATION_PLAYER, which borrows a character's AnimationPlayer and gives it back as it was."""

from collections.abc import Callable
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import AnimationPlayer
from addons.motion_match.bridge.engine import name_pointer
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.playback.clips import ClipSet
from addons.motion_match.nodes.playback.names import ClipNames
from addons.motion_match.nodes.playback.originals import LIBRARY, root_of
from motion_match.runtime.database import Database

_WHILE_DRIVEN = {"root_motion_track": "", "active": True}
# The player's own values of those are kept in its metadata, so that a copy of it has them too.
_OWN_VALUES = "_motion_match_own_values"
_PHYSICS, _IDLE = 0, 1  # AnimationMixer.AnimationCallbackModeProcess


class PlayerPlayback:
    """Adds our libraries to the player, for each context. `adopt` puts a hidden node in the tree."""

    def __init__(
        self, player: Object, clip_sets: dict[str, ClipSet], adopt: Callable[[Object], Object]
    ) -> None:
        self.player, self.player_id, self._clip_sets = player, player.get_instance_id(), clip_sets
        self._libraries: list[str] = []
        self._for_c: dict[str, tuple[tuple[ClipNames, ...], Any]] = {}
        self._taken = False
        # A duplicated character arrives with what we did to the one that it was copied from.
        self._restore_values()
        for name in player.get_animation_library_list():
            if name.startswith(LIBRARY):
                player.remove_animation_library(name)
        for context, clips in clip_sets.items():
            index = list(clip_sets.values()).index(clips)
            names = self._add_library(f"{LIBRARY}_{index}" if index else LIBRARY, clips)
            self._for_c[context] = names, self._add_layer_players(clips, adopt)

    def _add_library(self, library: str, clips: ClipSet) -> tuple[ClipNames, ...]:
        names = list(clips.clips)
        supplied = [index for index, clip in enumerate(names) if clip.animation.startswith(LIBRARY)]
        if supplied and library not in self._libraries:
            self.player.add_animation_library(library, clips.library)
            self._libraries.append(library)
        for index in supplied if library != LIBRARY else ():
            names[index] = names[index]._replace(
                animation=names[index].animation.replace(LIBRARY, library, 1)
            )
        return tuple(names)

    def _add_layer_players(self, clips: ClipSet, adopt: Callable[[Object], Object]) -> Any:
        """They play what the clips on layers have besides bones: method keys, sounds and properties."""
        ids = ffi.new("uint64_t[]", lib.MM_TRACKS) if clips.layered_tracks else ffi.NULL
        for track in clips.layered_tracks:
            player = adopt(AnimationPlayer())
            player.set_root_node(player.get_path_to(root_of(self.player)))
            player.add_animation_library("", clips.layer_library)
            ids[track] = player.get_instance_id()
        return ids

    def for_c(self, context: str, database: Database) -> tuple[tuple[ClipNames, ...], Any]:
        """What each clip is called, and a binding's `layer_players`."""
        return self._for_c[context]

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

    def release(self) -> None:
        if self.player and self.player.get_assigned_animation().startswith(LIBRARY):
            self.player.stop(True)
        self._remove_libraries()

    def _remove_libraries(self) -> None:
        for name in self._libraries:
            if self.player and self.player.has_animation_library(name):
                self.player.remove_animation_library(name)
