"""One character in play: the core's character, the nodes that serve it, and the memory that C is using."""

import contextlib
import functools
from typing import Any

from addons.motion_match.bridge import Node, Object
from addons.motion_match.bridge.classes import AnimationPlayer, CharacterBody3D, RayCast3D
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.character import scene, settings
from addons.motion_match.nodes.character.modifier import MotionMatchModifier
from addons.motion_match.nodes.character.setup import Setup
from addons.motion_match.nodes.playback.layer_players import LayerPlayers
from addons.motion_match.nodes.playback.names import ClipNames, c_names
from addons.motion_match.nodes.playback.originals import path_in_tracks
from addons.motion_match.nodes.playback.player import BorrowedPlayer
from motion_match.runtime.animator import Animator


class Binding:
    """Fills in the node's C state, and empties it again in `release`."""

    def __init__(
        self, node: Object, setup: Setup, animator: Animator, *, direct: bool, crossfades: bool
    ) -> None:
        self.setup, self.animator, self.crossfades = setup, animator, crossfades
        self._selected: list[Any] = [([], [], []), [], {}]
        self._node, self._c = node, node.native
        self._helpers: list[Object] = []
        self._playing: bool | None = None
        self._layers: dict[str, LayerPlayers] = {}
        self._borrowed = None if direct else self._borrow_player(crossfades)
        self._modifier = self._add_helper(setup.skeleton, MotionMatchModifier())
        self._modifier.native.matcher = self._c
        self._body = scene.body_of(setup.skeleton)
        self._ray = self._add_ray()
        self._poses = [ffi.new("mm_transform[]", len(animator.database.skeleton.bones)) for _ in range(4)]

        c = self._c
        c.written, c.played, c.recorded, c.link = *self._poses[:2], self._poses[2:], setup.link.c
        c.skeleton, c.ray = setup.skeleton.get_instance_id(), self._ray.get_instance_id()
        c.own_colliders = (self._body or setup.skeleton).get_instance_id()
        c.player = self._borrowed.player.get_instance_id() if self._borrowed else 0
        c.body_node = (
            self._body.get_instance_id() if self._body and isinstance(self._body, CharacterBody3D) else 0
        )
        c.has_skeleton = c.has_player = c.resuming = False
        c.character = animator._handle.pointer
        self._show_context()

    def _add_helper(self, parent: Object, helper: Object) -> Object:
        parent.add_child(helper, False, Node.INTERNAL_MODE_FRONT)
        self._helpers.append(helper)
        return helper

    def _borrow_player(self, crossfades: bool) -> BorrowedPlayer:
        setup, player = self.setup, self.setup.player
        if not player:
            player = self._add_helper(self._node, AnimationPlayer())
            player.set_root_node(player.get_path_to(setup.skeleton.get_parent()))
        sets = {
            context: database._clips_for(setup.link, player, setup.skeleton, crossfades)
            for context, database in setup.databases.items()
        }
        adopt = functools.partial(self._add_helper, self._node)
        self._layers = {context: LayerPlayers(clips, player, adopt) for context, clips in sets.items()}
        return BorrowedPlayer(player, sets)

    def _add_ray(self) -> Object:
        ray: Object = RayCast3D()
        ray.set_enabled(False)
        ray.set_physics_interpolation_mode(Node.PHYSICS_INTERPOLATION_MODE_OFF)
        return self._add_helper(self._node, ray)

    def set_ground_mask(self, mask: int) -> None:
        self._ray.set_collision_mask(mask or (self._body.get_collision_mask() if self._body else 1))

    def select(
        self, tags: tuple[list[str], ...], excluded_clips: list[str], weights: dict[str, float]
    ) -> None:
        """Games set these every frame, so only a change is passed on. A refused one spoils no other."""
        wanted, earlier = [tags, excluded_clips, weights], self._selected
        self._selected = wanted
        if wanted == earlier:
            return
        with contextlib.ExitStack() as changes:
            if tags != earlier[0]:
                changes.callback(self.animator.set_tags, *tags)
            if excluded_clips != earlier[1]:
                changes.callback(self.animator.exclude_clips, excluded_clips)
            if weights != earlier[2]:
                changes.callback(self.animator.set_weights, weights)

    def resume_route(self, earlier: "Binding") -> None:
        """Goes on to the point that it was walking to. A Path3D has been joined afresh instead."""
        if not self._node.route or self._node.navigation_agent:
            self.animator._handle.state.route_point = earlier.animator._handle.state.route_point

    def set_context(self, context: str) -> None:
        if context in self.setup.databases:
            self._interrupt()
        self.animator.context = context
        self._show_context()

    def adopt_restored_state(self) -> None:
        """Brings the node's properties and C state into line with a character that has been restored."""
        animator, selection = self.animator, self.animator._selection
        lists = {
            name: list(getattr(selection, name))
            for name in ("required_tags", "excluded_tags", "favoured_tags", "excluded_clips")
        }
        *tags, excluded_clips = lists.values()
        self._selected = [tuple(tags), excluded_clips, dict(selection.weights)]
        self._node._adopt_restored_input(animator)
        self._node.__dict__.update(lists, weights=dict(selection.weights), context=animator.context)
        settings.adopt(self._node, animator)
        self._show_context()
        self._c.needs_placing, self._c.has_player = True, False

    def _interrupt(self) -> None:
        self.animator._handle.interrupt()
        lib.matcher_collect(self._c, 0)
        for layers in self._layers.values():
            layers.pause()

    def _show_context(self) -> None:
        """Tells C the names in the database that is now playing."""
        context, database = self.animator.context, self.animator.database
        clips = [ClipNames(clip.name) for clip in database.clips]
        if self._borrowed:
            layered = self._layers[context].clips
            rows = zip(clips, self._borrowed.names[context], self._borrowed.choices(context), strict=True)
            clips = [
                ClipNames(clip.name, name, choice.loops, choice.fires_keys, str(index) * (index in layered))
                for index, (clip, name, choice) in enumerate(rows)
            ]
        self._c.names = c_names(tuple(database.events), tuple(database.actions), tuple(clips))
        lib.matcher_collect(self._c, 0)
        self._c.layer_count = 0
        if layers := self._layers.get(context):
            layers.serve(self._c)

    def set_playing(self, playing: bool) -> None:
        """Takes the skeleton, or hands it over and watches what is done with it."""
        skeleton = self.setup.skeleton
        if playing == self._playing or not (skeleton and self._modifier):
            return
        if playing:
            self._take_player()
            if self._playing is not None:
                skeleton.disconnect("skeleton_updated", self._modifier.record_pose)
        else:
            self._hand_over()
            lib.matcher_hold_pose(self._c)
            skeleton.connect("skeleton_updated", self._modifier.record_pose)
        self._playing = playing

    def _take_player(self) -> None:
        player = self.setup.player
        if self._borrowed:
            self._borrowed.take()
        elif (
            player
            and player.is_playing()
            and path_in_tracks(player, self.setup.skeleton, [player.get_assigned_animation()])
        ):
            player.pause()

    def _hand_over(self) -> None:
        self._interrupt()
        lib.matcher_hand_over(self._c)
        if self._borrowed:
            self._borrowed.give_back(self._c.last_played)

    def release(self) -> None:
        """Leaves the scene as it was found. Any of its nodes may have been freed already."""
        self._hand_over()
        self.animator._handle.stop_events()
        self._c.character = ffi.NULL
        if self._borrowed:
            self._borrowed.remove_libraries()
        if self._modifier:
            self._modifier.native.matcher = ffi.NULL
        for helper in filter(None, self._helpers):
            helper.free()
