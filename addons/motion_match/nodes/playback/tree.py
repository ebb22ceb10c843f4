"""Playback inside a game's own AnimationTree, through a MotionMatchAnimationNode."""

from collections.abc import Callable
from typing import Any

from addons.motion_match.bridge import NodePath, Object
from addons.motion_match.bridge.classes import Animation, AnimationLibrary
from addons.motion_match.nodes.playback.clips import ClipSet
from addons.motion_match.nodes.playback.originals import LIBRARY, root_of
from addons.motion_match.nodes.playback.player import PlayerPlayback

WEIGHING = f"{LIBRARY}_tree/weight"
_VALUE = 0  # Animation.TrackType


def plays_us(graph: Object | None) -> bool:
    """Whether an AnimationNode is a MotionMatchAnimationNode, or has one inside it."""
    if not graph or not graph.is_class("AnimationNode"):
        return False
    names = (each["name"] for each in graph.get_property_list())
    return graph.is_class("MotionMatchAnimationNode") or any(
        plays_us(graph.get(n)) for n in names if n.endswith("/node")
    )


def holder_of(tree: Object) -> Object:
    """The mixer that has the tree's animations."""
    player: Object | None = tree.get_node_or_null(tree.get_animation_player())
    return player or tree


class TreePlayback(PlayerPlayback):
    """A tree tells no node its weight. So ours blends a key of 1 into the matcher's `tree_weight`."""

    def __init__(
        self, tree: Object, matcher: Object, clip_sets: dict[str, ClipSet], adopt: Callable[[Object], Object]
    ) -> None:
        super().__init__(holder_of(tree), clip_sets, adopt)
        self._tree, self.player_id = tree, 0
        weighing, library, root = Animation(), AnimationLibrary(), root_of(self.player) or tree
        weighing.add_track(_VALUE)
        weighing.track_set_path(0, NodePath(f"{root.get_path_to(matcher)}:tree_weight"))
        weighing.track_insert_key(0, 0.0, 1.0)
        name, _, animation = WEIGHING.partition("/")
        library.add_animation(animation, weighing)
        self.player.add_animation_library(name, library)
        self._libraries.append(name)
        if self.player != tree:  # It would copy its player's animations only later.
            tree.set_animation_player(tree.get_animation_player())

    def take(self) -> None:
        """C stops the tree's own clock in each frame."""

    def give_back(self, playing: Any) -> None:
        if tree := self._tree:
            mode = tree.get_callback_mode_process() if tree.is_active() else None
            tree.set_physics_process_internal(mode == 0)
            tree.set_process_internal(mode == 1)

    def release(self) -> None:
        self._remove_libraries()
