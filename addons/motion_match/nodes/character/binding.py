"""A matcher in play: its Animator, the hidden nodes that serve it, and the memory that C is using."""

import functools
from collections.abc import Mapping

from addons.motion_match.bridge import Node, Object
from addons.motion_match.bridge.classes import (
    AnimationPlayer,
    CharacterBody3D,
    KinematicCollision3D,
    RayCast3D,
)
from addons.motion_match.bridge.engine import name_pointer
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.character import scene
from addons.motion_match.nodes.character.modifier import MotionMatchModifier
from addons.motion_match.nodes.character.selection import Selection
from addons.motion_match.nodes.character.setup import Setup
from addons.motion_match.nodes.playback.direct import DirectPlayback
from addons.motion_match.nodes.playback.names import c_names
from addons.motion_match.nodes.playback.player import PlayerPlayback
from addons.motion_match.nodes.playback.tree import WEIGHING, TreePlayback, holder_of
from addons.motion_match.nodes.skeleton.pieces import pieces_of
from motion_match.runtime.animator import Animator
from motion_match.runtime.remote import Remote
from motion_match.runtime.settings import Value


class Binding:
    """The only writer of the `binding` in the node's C state."""

    def __init__(
        self, node: Object, setup: Setup, selection: Selection, settings: Mapping[str, Value], *, direct: bool
    ) -> None:
        self.setup, self.animator = setup, Animator(setup.databases[""].data, **settings)
        for context, database in setup.databases.items():
            if context:
                self.animator.add_database(context, database.data)
        self._node, self._c, self._selection = node, node.native, selection
        self.remote = Remote(self.animator._handle)
        self._helpers: list[Object] = []
        self._playing: bool | None = None
        self._pieces = ffi.new("uint64_t[]", pieces_of(setup.skeleton))
        direct = (direct and not setup.tree) or len(self._pieces) > 0
        self._overlaid = False
        self._playback = DirectPlayback(setup.player, setup.skeleton) if direct else self._borrow_player()
        self._modifier = self._add_helper(setup.skeleton, MotionMatchModifier())
        self._modifier.native.matcher = self._c
        self._body = body = scene.body_of(setup.skeleton)
        self._ray = RayCast3D()
        self._ray.set_enabled(False)
        self._ray.set_physics_interpolation_mode(Node.PHYSICS_INTERPOLATION_MODE_OFF)
        skeleton = self.animator.database.skeleton
        self._poses = ffi.new("mm_transform[]", 4 * len(skeleton.bones))
        self._c.binding = {
            "link": setup.link.c,
            "poses": self._poses,
            "skeleton": setup.skeleton._instance_id,
            "player": self._playback.player_id,
            "body": body._instance_id if body and isinstance(body, CharacterBody3D) else 0,
            "ray": self._add_helper(node, self._ray)._instance_id,
            "modifier": self._modifier._instance_id,
            "tree": setup.tree._instance_id if setup.tree and not direct else 0,
            "weighing": name_pointer(WEIGHING)[0],
            "own_colliders": (body or setup.skeleton)._instance_id,
            "model_yaw": skeleton.model_yaw,
            "pieces": self._pieces,
            "piece_count": len(self._pieces),
        }
        self.follow_database()

    def _add_helper(self, parent: Object, helper: Object) -> Object:
        parent.add_child(helper, False, Node.INTERNAL_MODE_FRONT)
        self._helpers.append(helper)
        return helper

    def _borrow_player(self) -> PlayerPlayback:
        setup, adopt = self.setup, functools.partial(self._add_helper, self._node)
        if not (player := holder_of(setup.tree) if setup.tree else setup.player):
            player = adopt(AnimationPlayer())
            player.set_root_node(player.get_path_to(setup.skeleton.get_parent()))
        crossfades = self.animator.transition == "crossfade"
        blends = crossfades or bool(setup.tree) or player.is_deterministic()
        sets = {
            context: database._clips_for(setup.link, player, setup.skeleton, crossfades, blends)
            for context, database in setup.databases.items()
        }
        return (
            TreePlayback(setup.tree, self._node, sets, adopt)
            if setup.tree
            else PlayerPlayback(player, sets, adopt)
        )

    def start(self, earlier: "Binding | None") -> bool:
        """Returns whether it has taken over from the earlier one, as it does on the same skeleton."""
        other = (
            earlier.animator._handle.pointer
            if earlier and earlier.setup.skeleton == self.setup.skeleton
            else ffi.NULL
        )
        return bool(lib.matcher_start(self._c, self.animator._handle.pointer, other))

    def resume(self) -> bool:
        """Starts again after being out of the tree, unless the character has changed meanwhile."""
        if not (
            self.setup.still_holds(self._node)
            and all(self._helpers)
            and scene.body_of(self.setup.skeleton) == self._body
        ):
            return False
        self.start(self)
        return True

    def set_ground_mask(self, mask: int) -> None:
        self._ray.set_collision_mask(mask or (self._body.get_collision_mask() if self._body else 1))

    def set_context(self, context: str) -> None:
        if context in self.setup.databases:
            lib.matcher_interrupt(self._c)
        self.animator.context = context
        self.follow_database()

    def follow_database(self) -> None:
        """Tells C the names in the database that is now playing."""
        database, c = self.animator.database, self._c.binding
        clips, c.layer_players = self._playback.for_c(self.animator.context, database)
        c.names = c_names(tuple(database.events), tuple(database.actions), database.layers, clips)
        self._tags = c.tags = self._selection.tag_table(self.animator)
        lib.matcher_follow_database(self._c)

    def learn_tags(self) -> None:
        self._selection.pass_tags(self.animator)
        self._tags = self._c.binding.tags = self._selection.tag_table(self.animator)

    def set_playing(self, playing: bool, *, fades: bool = False) -> None:
        """Takes the skeleton, or hands it over and watches what is done with it."""
        skeleton = self.setup.skeleton
        if playing == self._playing or not (skeleton and self._modifier):
            return
        if playing:
            if not self._overlaid:
                self._playback.take()
            if self._playing is not None:
                skeleton.disconnect("skeleton_updated", self._modifier.record_pose)
        else:
            self._hand_over()
            lib.matcher_hold_pose(self._c)
            if fades and self._playing:
                lib.matcher_fade_out(self._c)
            skeleton.connect("skeleton_updated", self._modifier.record_pose)
        self._playing = playing

    def set_overlaid(self, overlaid: bool) -> None:
        """With an influence under 1 the game has its player back, and our pose is laid over what that
        shows."""
        if overlaid != self._overlaid and not self.setup.tree:
            self._overlaid = overlaid
            self._c.binding.player = 0 if overlaid else self._playback.player_id
            self._c.has_skeleton = self._c.has_player = False
            if overlaid:
                self._playback.give_back(self._c.last_played)
            elif self._playing:
                self._playback.take()

    def look_for_walls(self) -> None:
        self._collision = KinematicCollision3D()
        self._c.binding.collision = self._collision._instance_id

    def _hand_over(self) -> None:
        lib.matcher_hand_over(self._c)
        self._playback.give_back(self._c.last_played)

    def release(self) -> None:
        """Leaves the scene as it was found. Any of its nodes may have been freed already."""
        self._hand_over()
        lib.matcher_stop(self._c)
        self._playback.release()
        if self._modifier:
            self._modifier.native.matcher = ffi.NULL
        for helper in filter(None, self._helpers):
            helper.free()
