"""Plays what the clips on layers have besides bones: method keys, sounds and properties."""

from collections.abc import Callable
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import AnimationPlayer
from addons.motion_match.native._addon import ffi
from addons.motion_match.nodes.playback.clips import ClipSet


class LayerPlayers:
    """A hidden player for each layer of a database that has such a clip. `adopt` puts it in the tree."""

    def __init__(self, clips: ClipSet, own_player: Object, adopt: Callable[[Object], Object]) -> None:
        self.clips = set().union(*clips.layered.values())
        self._players = {track: adopt(AnimationPlayer()) for track in clips.layered}
        for player in self._players.values():
            player.set_root_node(player.get_path_to(own_player.get_node(own_player.get_root_node())))
            player.add_animation_library("", clips.layer_library)
        rows = [(player.get_instance_id(), track) for track, player in self._players.items()]
        self._layers = ffi.new("matcher_layer[]", rows)

    def serve(self, c: Any) -> None:
        """Tells a matcher's C state, which has the same database's clips."""
        c.layers, c.layer_count = self._layers, len(self._layers)

    def pause(self) -> None:
        for player in filter(None, self._players.values()):
            player.pause()
