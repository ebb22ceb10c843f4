"""PLAYBACK_DIRECT, in which C writes the bones and no player is used."""

import functools
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.native._addon import ffi
from addons.motion_match.nodes.playback.names import ClipNames
from addons.motion_match.nodes.playback.originals import path_in_tracks
from motion_match.runtime.database import Database


@functools.cache
def _plain_names(clips: tuple[str, ...]) -> tuple[ClipNames, ...]:
    return tuple(map(ClipNames, clips))


class DirectPlayback:
    """Has the methods of a PlayerPlayback."""

    player_id = 0

    def __init__(self, player: Object | None, skeleton: Object) -> None:
        self._player, self._skeleton = player, skeleton

    def for_c(self, context: str, database: Database) -> tuple[tuple[ClipNames, ...], Any]:
        return _plain_names(tuple(database._clip_indices)), ffi.NULL

    def take(self) -> None:
        """Pauses a player that would fight over the bones."""
        player = self._player
        if (
            player
            and player.is_playing()
            and path_in_tracks(player, self._skeleton, [player.get_assigned_animation()])
        ):
            player.pause()

    def give_back(self, playing: Any) -> None:
        """What was paused stays so."""

    def release(self) -> None:
        """Nothing was added."""
