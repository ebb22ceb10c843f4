"""MotionMatcherNode: animates the character under its parent by motion matching."""

import enum
from collections.abc import Callable
from typing import Any

from addons.motion_match.bridge import (
    Hint,
    Node,
    Notification,
    Object,
    Quaternion,
    StringName,
    Transform3D,
    Usage,
    Vector3,
    export,
    export_node,
    exposed,
    native,
    notified,
    push_warning,
    signal,
)
from addons.motion_match.bridge.classes import AnimationPlayer, NavigationAgent3D, Node3D, Path3D, Skeleton3D
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.character import settings, ties
from addons.motion_match.nodes.character.binding import Binding
from addons.motion_match.nodes.character.lying import lying_transform
from addons.motion_match.nodes.character.problems import Problems
from addons.motion_match.nodes.character.route import Route
from addons.motion_match.nodes.character.seeds import OwnSeed
from addons.motion_match.nodes.character.selection import Selection
from addons.motion_match.nodes.character.services import serve_characters
from addons.motion_match.nodes.character.setup import Setup, find_setup
from addons.motion_match.nodes.character.space import Space
from addons.motion_match.nodes.character.syncing import SyncState
from addons.motion_match.nodes.motion_database import MotionDatabase
from addons.motion_match.nodes.pose_reader import OwnReader
from motion_match.base import geometry
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.animator import Animator
from motion_match.runtime.events import ActionResult, bad_target
from motion_match.runtime.settings import SETTINGS, Value


class Playback(enum.IntEnum):
    ANIMATION_PLAYER = 0
    """Your AnimationPlayer plays the clips, so their method, audio and property tracks work."""
    DIRECT = 1
    """The matcher sets the bones itself. That is cheaper, but no other tracks play."""


@exposed
@settings.with_settings
class MotionMatcherNode(Node):
    """Animates the character under its parent by motion matching.

    Give it a database, and set `desired_velocity`. Move the body by `get_velocity` and turn the model by
    `get_yaw`, or move them your own way: the animation follows what they really do.
    """

    native_state = "matcher_node"
    native_notification = lib.matcher_notify

    database = export(MotionDatabase)
    """The baked clips to choose from: a .mmdb file. Set Up Motion Matching makes one."""
    playback = export(Playback)
    """What moves the bones: your AnimationPlayer, or the matcher itself."""
    active = export(bool, True, field="active")
    """Turn it off to hand the skeleton to a cutscene or a ragdoll. Turn it on to blend back."""
    influence = export(float, 1.0, range="0,1,0.01", field="influence")
    """How much of the matcher's pose shows. Under 1, it is mixed with what your AnimationPlayer plays."""
    fade_time = export(float, 0.2, range="0,2,0.01", unit="s", field="fade_time")
    """How long the pose takes to fade after `active` goes off. At 0 it changes at once."""
    tree_weight = export(float, field="tree_weight", usage=Usage.NONE)
    """How much of a MotionMatchAnimationNode its AnimationTree is showing. The tree sets it."""
    time_scale = export(
        float, 1.0, range="0,2,0.01,or_greater", field="time_scale", setter=lib.matcher_set_time_scale
    )
    """How fast this character's time runs: 0.5 is slow motion. `get_velocity` follows it."""

    desired_velocity = export(Vector3, unit="m/s", field="desired_velocity", group="Input")
    """Where the player or the AI wants to go, in the world. Set it in each physics frame."""
    desired_facing = export(Vector3, field="desired_facing", group="Input")
    """A direction in the world to face, as for strafing. Zero faces the way of travel."""
    look_direction = export(Vector3, field="look_direction", group="Input")
    """A direction in the world to turn the head to. Zero looks where the animation does."""
    aim_direction = export(Vector3, field="aim_direction", group="Input")
    """A direction in the world to turn the spine and arms to, whatever the legs do. Zero does not aim."""
    up_direction = export(Vector3, field="up_direction", group="Input")
    """Which way is up, on walls and small planets. Zero takes the CharacterBody3D's, or else +Y."""
    sees_obstacles = export(bool, field="sees_obstacles", group="Input")
    """If on, a character in a CharacterBody3D slows or turns before it gets to a wall."""
    airborne = export(bool, field="airborne", group="Input", usage=Usage.NONE)
    """Set it while the character jumps or falls. One in a CharacterBody3D needs no telling."""
    route = export_node(Path3D, group="Input")
    """A path to walk from its nearest point to its end, in place of `desired_velocity`."""
    navigation_agent = export_node(NavigationAgent3D, group="Input")
    """An agent whose path is walked, in place of `desired_velocity`."""
    path_speed = export(
        float, 1.4, range="0,10,0.01,or_greater", unit="m/s", field="path_speed", group="Input"
    )
    """How fast it walks along `route`, an agent's path or the points of `follow_path`."""

    sync_state = SyncState(export(bytes, usage=Usage.NONE))
    """What other players need to show this character.

    Give this property to a MultiplayerSynchronizer. A matcher on which it is set follows the sender, about
    0.2 s behind.
    """

    required_tags = export(list[str], field="required_tags", group="Selection")
    """Only poses that have all of these tags play. A tag is a word on a clip, such as `crouch`."""
    excluded_tags = export(list[str], field="excluded_tags", group="Selection")
    """No pose that has one of these tags plays."""
    favoured_tags = export(list[str], field="favoured_tags", group="Selection")
    """Poses that have one of these tags are preferred. `favoured_bonus` says how strongly."""
    excluded_clips = export(list[str], group="Selection")
    """The names of clips that are never chosen."""
    weights = export(dict[str, float], group="Selection")
    """How much each thing counts in the search, such as `trajectory_position`.

    Those that are left out keep their baked weights. The database's `get_weights` lists them all.
    """
    context_databases = export(dict[str, Any], group="Selection")
    """More databases for the same model, each under a name such as "injured". `context` picks one."""
    context = export(str, group="Selection")
    """The name of the one of `context_databases` that plays. If it is empty, `database` plays."""

    skeleton = export_node(Skeleton3D, group="Scene")
    """The skeleton to animate. If unset, it is the first under the parent that fits the database."""
    animation_player = export_node(AnimationPlayer, group="Scene")
    """The player to use. If unset, it is the one that animates the skeleton, or else a hidden one."""
    pose_reader = OwnReader(group="Scene")
    """Tells you where bones are. If you give none, a matcher that has started makes its own."""
    ground_mask = export(int, hint=Hint.LAYERS_3D_PHYSICS, group="Scene")
    """The physics layers that feet stand on. With none, the body's collision mask, or else layer 1."""

    reduced_distance, far_distance, reduce_when_unseen = settings.detail_properties("Level of Detail")

    event = signal(name=StringName)
    """A named moment in a clip has been passed, such as a hit, `footstep_left` or `footstep_right`."""
    span_began = signal(name=StringName)
    """A named stretch of a clip has begun, such as the one in which a sword leaves a trail."""
    span_ended = signal(name=StringName)
    """A named stretch of a clip has ended, or its clip was interrupted."""
    action_started = signal(action=StringName)
    """An action, or the next move of its combo, has started."""
    action_ended = signal(action=StringName, was_cut=bool)
    """An action is over. `was_cut` is true if it was interrupted or cancelled."""
    clip_changed = signal(clip=str)
    """Another clip is playing."""

    def __init__(self) -> None:
        self._binding: Binding | None = None
        self._is_as_bound = False
        self._problems = Problems(self)
        self._selection = Selection(self, self._problems)
        self._route, self._own_seed = Route(self), OwnSeed()
        self._refusal, self._space = "", Space(self.native)

    @native(lib.matcher_get_velocity)
    def get_velocity(self) -> Vector3:
        """The velocity to give the body in this physics frame.

        It is level unless an action climbs, so add gravity yourself. Call it after you set
        `desired_velocity`.
        """

    @native(lib.matcher_get_yaw)
    def get_yaw(self) -> float:
        """The way that the character faces, in radians. Give it to the model's `global_rotation.y`."""

    @native(lib.matcher_get_orientation)
    def get_orientation(self) -> Quaternion:
        """The model's whole rotation in the world, in place of `get_yaw` where up is not +Y."""

    @native(lib.matcher_is_climbing)
    def is_climbing(self) -> bool:
        """Whether an action is taking the body off the ground. Then move it with no gravity and no
        collision."""

    @native(lib.matcher_take_safe_velocity)
    def take_safe_velocity(self, velocity: Vector3) -> None:
        """The `navigation_agent` calls this with a velocity that avoids others. You need not."""

    @native(lib.matcher_get_clip)
    def get_clip(self) -> str:
        """The name of the clip that is playing."""

    @native(lib.matcher_get_time)
    def get_time(self) -> float:
        """How many seconds into its clip the character is."""

    @native(lib.matcher_get_cost)
    def get_cost(self) -> float:
        """How badly the playing pose fitted at the last search. Lower is better."""

    @native(lib.matcher_get_switch_count)
    def get_switch_count(self) -> int:
        """How many times it has jumped to another clip, or to another moment of the same one."""

    @native(lib.matcher_reset)
    def reset(self) -> None:
        """Call this after a teleport. The character stands where it is, with no momentum."""

    def follow_path(self, points: list[Vector3]) -> None:
        """Walks through these points in the world at `path_speed`, and stops at the last.

        An empty list ends the walk.
        """
        if self.native.route.due:
            self._route.update()
        self._route.follow([arguments.vector("a point of the path", point) for point in points])

    def set_user_channel(self, name: str, values: list[float]) -> None:
        """Asks for poses that have these values in a `user` channel, which a profile can add."""
        if self._binding:
            self._binding.animator.set_user_channel(name, values)
        self._selection.user_channels[name] = values

    def play_action(self, action: StringName, direction: Vector3 = Vector3()) -> bool:
        """Starts an action, such as "attack", or its next move if it is a combo. Returns false if it cannot:
        `get_refusal` then says why.

        Of its clips, the one that best fits the pose and `direction` plays. That is the way to go or to face,
        or for a reaction the side that the hit came from.
        """
        return self._ask(
            lambda binding: binding.animator.play_action(action, self._space.vector_in(direction))
        )

    def play_pair(
        self, action: StringName, other: Object | None, other_action: StringName = StringName()
    ) -> bool:
        """Starts a move for two, such as a handshake, on this matcher and on `other`.

        The two are brought into place and kept in step. The other plays the action of the same name, unless
        you give `other_action`. Returns false if it cannot.
        """
        if not (
            other
            and isinstance(other, MotionMatcherNode)
            and other._animator()
            and other.active
            and (theirs := other._binding)
        ):
            return self._ask(lambda _: bad_target("the other matcher has been freed, or is not playing"))
        started = self._ask(
            lambda binding: ties.play_pair(self, binding, action, other, theirs, other_action or action)
        )
        if other:
            lib.matcher_deliver(other.native_instance)
        return started

    def hold_hand(self, hand: StringName, target: Node3D | None, turn: bool = False) -> bool:
        """Holds the "left" or "right" hand on a node, until `release_hand`.

        With `turn`, the hand takes the rotation of the node too. Returns false if it cannot.
        """
        return self._ask(lambda binding: ties.hold_hand(self, binding, hand, target, turn))

    def release_hand(self, hand: StringName) -> None:
        """Lets a hand go back to its animation."""
        if animator := self._animator():
            animator.release_hand(hand)

    def set_layer_weight(self, layer: StringName, weight: float) -> None:
        """Sets how much of the action on a layer shows, from 0 to 1."""
        if animator := self._animator():
            animator.set_layer_weight(layer, weight)

    def get_lying_transform(self, action: StringName) -> Transform3D:
        """Where to put the model so that it can get up from a ragdoll with this action.

        Call it while the ragdoll still has the skeleton.
        """
        return lying_transform(self, animator, action) if (animator := self._animator()) else Transform3D()

    def follow_position(self, position: Vector3) -> None:
        """Makes another player's character walk after the positions that you receive.

        Call it as each arrives. `desired_velocity` is ignored until `stop_following`.
        """
        if animator := self._animator():
            animator.follow_position(self._space.point_in(arguments.vector("position", position)))

    def stop_following(self) -> None:
        """Ends `follow_position` or `sync_state`, and goes by `desired_velocity` again."""
        if animator := self._animator():
            animator.follow_position(None)

    def _ask(self, request: Callable[[Binding], ActionResult]) -> bool:
        self._refusal = "the matcher is not playing"
        if not (self._animator() and self._binding and self.native.active):
            return False
        self._refusal = "there is no such action"
        result = request(self._binding)
        self._refusal = result.reason
        lib.matcher_deliver(self.native_instance)
        return bool(result)

    def get_refusal(self) -> str:
        """Why the last action, target or hold was refused, or "" if it was not."""
        return self._refusal

    def release_action(self, action: StringName) -> None:
        """Lets a held action, such as a block, go on to its end."""
        if animator := self._animator():
            animator.release_action(action)

    def cancel_action(self, action: StringName = StringName()) -> None:
        """Stops an action at once. With no name, it stops all of them."""
        if animator := self._animator():
            animator.cancel_action(action or None)
            lib.matcher_deliver(self.native_instance)

    @native(lib.matcher_get_action)
    def get_action(self, layer: StringName = StringName()) -> StringName:
        """The action that plays on a layer, or with none on the whole body; "" if there is none."""

    def force_clip(self, clip: str, time: float = 0.0) -> None:
        """Plays a clip from a time, even if the matcher would not choose it.

        A clip of an action starts that action.
        """
        if (animator := self._animator()) and self.native.active:
            animator.force(clip, time)
            lib.matcher_deliver(self.native_instance)

    def set_warp_target(
        self, position: Vector3, facing: Vector3 = Vector3(), window: StringName = StringName()
    ) -> bool:
        """Bends the playing action so that the character gets to `position`, with that `facing`.

        Call it after `play_action`, and again if the target moves. The clip needs a `warp` window in its
        profile. If it has several, `window` names one. Returns false if it cannot: `get_refusal` then says
        why.
        """
        if not geometry.length((*position, *facing)) < 1e9:
            return self._ask(lambda _: bad_target("the target is not finite"))
        at, toward = self._space.point_in(position), self._space.vector_in(facing)
        return self._ask(lambda binding: binding.animator.set_warp_target(at, toward, window))

    def save_state(self) -> bytes:
        """Returns the character's animation as bytes, for rollback or a saved game.

        Save the transforms of the body and the model yourself.
        """
        animator = self._animator()
        lib.matcher_prepare_rollback(self.native)
        if not animator:
            return b""
        self._route.prepare_to_save()
        self._selection.pass_tags(animator)
        return animator.save()

    def restore_state(self, state: bytes) -> bool:
        """Goes back to a saved state, for rollback. Put the body back too. No signal is emitted.

        Logs why, and returns false, if it cannot.
        """
        if not ((animator := self._animator()) and self._binding):
            return False
        lib.matcher_prepare_rollback(self.native)
        self._selection.pass_tags(animator)
        if self.native.route.points or not animator._restore_quickly(state):
            animator._restore_by_name(state)
            self._route.adopt_restored(animator)
            self._selection.adopt(animator)
            settings.adopt(self, animator)
            self._binding.follow_database()
        lib.matcher_follow_restored(self.native)
        return True

    def get_problems(self) -> list[str]:
        """What is wrong with the set-up, as the editor's warnings on the node say it."""
        try:
            return self._find_setup().rivalries(self) + self._problems.of_the_bake()
        except MotionMatchError as error:
            return [str(error)]

    def _get_configuration_warnings(self) -> list[str]:
        return self.get_problems()

    def _enter_tree(self) -> None:
        self.update_configuration_warnings()
        ticker.require(serve_characters)

    def _exit_tree(self) -> None:
        if self._binding:
            self._binding.set_playing(False)

    @notified(Notification.PREDELETE)
    def _leave_for_good(self) -> None:
        self._release()
        self._own_seed.release()
        lib.mm_event_queue_free(ffi.addressof(self.native, "events"))

    def _animator(self) -> Animator | None:
        lib.matcher_ready(self.native_instance)
        return self._binding.animator if self._binding else None

    def _databases(self) -> dict[str, Any]:
        return {str(name): each for name, each in self.context_databases.items()} | {"": self.database}

    def _find_setup(self) -> Setup:
        return find_setup(self, self._databases(), self.skeleton, self.animation_player)

    @database.changed
    @context_databases.changed
    def _watch_databases(self) -> None:
        self._problems.watch(self._databases().values(), self._rebind)

    @playback.changed
    @skeleton.changed
    @animation_player.changed
    @pose_reader.changed
    def _rebind(self) -> None:
        self._is_as_bound = False
        lib.matcher_request_binding(self.native)
        self.update_configuration_warnings()

    @notified(lib.MATCHER_BIND)
    def _bind(self) -> None:
        if (earlier := self._binding) and self._is_as_bound and earlier.resume():
            self._route.bind(earlier.animator, earlier.animator)
            self._apply_selection()
            earlier.set_playing(self.native.active)
            return
        self._is_as_bound = True
        self._release()
        with self._problems.logging():
            setup = self._find_setup()
            values = {name: self._setting(name) for name in SETTINGS if name in vars(self) or name == "seed"}
            direct = self.playback == Playback.DIRECT
            self._binding = binding = Binding(self, setup, self._selection, values, direct=direct)
            self._apply_selection()
            self._apply_ground_mask()
            resumes = binding.start(earlier)
            self._route.bind(binding.animator, earlier.animator if earlier and resumes else None)
            if reader := type(self).pose_reader.given(self):
                reader._serve(self, setup.skeleton, setup.link)
            self._apply_influence()
            self._apply_sight()
            self._apply_active()
            for rivalry in setup.rivalries(self):
                push_warning(f"{self.get_path()}: {rivalry}")

    def _release(self) -> None:
        if self._binding:
            self._binding.release()
            self._binding = None
            self._route.bind(None)

    def _setting(self, name: str) -> Value:
        value = settings.value_of(self, name)
        return self._own_seed.get() if (name, value) == ("seed", 0) else value

    def _apply_setting(self, name: str) -> None:
        if self._binding:
            animator, value = self._binding.animator, self._setting(name)
            # A player that crossfades is given other clips.
            if self.playback != Playback.DIRECT and (getattr(animator, name) == "crossfade") != (
                value == "crossfade"
            ):
                self._rebind()
            setattr(animator, name, value)

    @active.changed
    def _apply_active(self) -> None:
        if self._binding and self.is_inside_tree():
            self._binding.set_playing(self.native.active, fades=True)
        self.update_configuration_warnings()

    @context.changed
    @excluded_clips.changed
    @weights.changed
    def _apply_selection(self) -> None:
        if self._binding and not self.native.needs_binding:
            if self.context != self._binding.animator.context:
                with self._problems.logging():
                    self._binding.set_context(self.context)
            self._selection.apply(self._binding.animator)

    @influence.changed
    def _apply_influence(self) -> None:
        if self._binding:
            self._binding.set_overlaid(self.native.influence < 1)

    @sees_obstacles.changed
    def _apply_sight(self) -> None:
        if self._binding and self.native.sees_obstacles:
            self._binding.look_for_walls()

    @notified(lib.MATCHER_LOOK_FOR_TREE)
    def _look_for_tree(self) -> None:
        if self._binding and self._binding.setup.has_another_tree(self):
            self._rebind()

    @notified(lib.MATCHER_LOST_GRIP)
    def _note_lost_grip(self) -> None:
        self._refusal = "a hand's target has been freed, or is not finite"

    @notified(lib.MATCHER_LOST_PARTNER)
    def _leave_pair(self) -> None:
        if self._binding:
            self._binding.animator._keep_pair()

    @ground_mask.changed
    def _apply_ground_mask(self) -> None:
        if self._binding:
            self._binding.set_ground_mask(self.ground_mask)

    @route.changed
    @navigation_agent.changed
    def _watch_route(self) -> None:
        self._route.watch()

    @notified(lib.MATCHER_READ_ROUTE)
    def _update_route(self) -> None:
        self._route.update()

    @notified(lib.MATCHER_LEARN_TAGS)
    def _learn_tags(self) -> None:
        if self._binding:
            self._binding.learn_tags()

    @notified(lib.MATCHER_FILTER_UNMET)
    def _warn_of_unmet_filter(self) -> None:
        push_warning(
            f"{self.get_path()}: the tags and excluded clips leave nothing to play, so they are ignored."
        )
