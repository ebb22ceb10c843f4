"""MotionMatcherNode: animates the character under its parent by motion matching."""

import contextlib
import enum
from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge import (
    Hint,
    Node,
    Notification,
    Usage,
    Vector3,
    export,
    export_node,
    exposed,
    native,
    notified,
    push_error,
    push_warning,
    signal,
)
from addons.motion_match.bridge.classes import AnimationPlayer, Engine, NavigationAgent3D, Path3D, Skeleton3D
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.character import scene, settings
from addons.motion_match.nodes.character.acting import Acting
from addons.motion_match.nodes.character.binding import Binding
from addons.motion_match.nodes.character.route import Route
from addons.motion_match.nodes.character.seeds import OwnSeed
from addons.motion_match.nodes.character.services import serve_characters
from addons.motion_match.nodes.character.setup import Setup, find_setup
from addons.motion_match.nodes.motion_database import MotionDatabase
from addons.motion_match.nodes.pose_reader import PoseReader
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.animator import Animator
from motion_match.runtime.settings import SETTINGS, Value


class Playback(enum.IntEnum):
    ANIMATION_PLAYER = 0
    DIRECT = 1


@exposed
@settings.with_settings
class MotionMatcherNode(Acting):
    """Animates the character under its parent by motion matching.

    Give it a database, and set `desired_velocity`. Move the body by `get_velocity` and turn the model by
    `get_yaw`, or move them your own way: the animation follows what they really do.
    """

    native_state = "matcher_node"
    native_notification = lib.matcher_notify

    database = export(MotionDatabase)
    """The baked clips to choose from."""
    playback = export(Playback)
    """Whether the AnimationPlayer plays the clips, with their other tracks, or the database does."""
    active = export(bool, True, field="active")
    """Off hands the skeleton to a cutscene, an AnimationTree or a ragdoll. On again blends back."""
    time_scale = export(
        float, 1.0, range="0,2,0.01,or_greater", field="time_scale", setter=lib.matcher_set_time_scale
    )
    """How fast this character's time runs. Blends, locks and `get_velocity` follow it."""

    desired_velocity = export(Vector3, unit="m/s", field="desired_velocity", group="Input")
    """Where the player or the AI wants to go, in the world."""
    desired_facing = export(Vector3, field="desired_facing", group="Input")
    """A direction in the world to face. Zero faces the way of travel."""
    look_direction = export(Vector3, field="look_direction", group="Input")
    """A direction in the world to turn the head to. Zero looks where the animation does."""
    airborne = export(bool, field="airborne", group="Input", usage=Usage.NONE)
    """Set it while jumping or falling, unless the body is a CharacterBody3D, which is asked."""
    route = export_node(Path3D, group="Input")
    """A path to walk from its nearest point to its end, in place of `desired_velocity`."""
    navigation_agent = export_node(NavigationAgent3D, group="Input")
    """An agent whose path is walked, in place of `desired_velocity`."""
    path_speed = export(
        float, 1.4, range="0,10,0.01,or_greater", unit="m/s", field="path_speed", group="Input"
    )
    """The speed along a route, an agent's path or `follow_path`."""

    required_tags = export(list[str], group="Selection")
    """A pose must carry all of these, such as `crouch`."""
    excluded_tags = export(list[str], group="Selection")
    """A pose must carry none of these."""
    favoured_tags = export(list[str], group="Selection")
    """A pose that carries one of these is cheaper by `favoured_bonus`."""
    excluded_clips = export(list[str], group="Selection")
    """Clips that are never chosen."""
    weights = export(dict[str, float], group="Selection")
    """Weights by channel name, in place of the schema's."""
    context_databases = export(dict[str, Any], group="Selection")
    """More databases for the same model, each under the name of a context."""
    context = export(str, group="Selection")
    """Which of `context_databases` plays; "" for `database`. A change blends."""

    skeleton = export_node(Skeleton3D, group="Scene")
    """If unset, the first one under the parent that fits the database."""
    animation_player = export_node(AnimationPlayer, group="Scene")
    """If unset, the one under the parent that animates the skeleton; if there is none, a hidden one."""
    pose_reader = export_node(PoseReader, group="Scene")
    """It learns the database's roles. If unset, the matcher makes its own as it starts."""
    ground_mask = export(int, hint=Hint.LAYERS_3D_PHYSICS, group="Scene")
    """The layers that feet stand on. With none: the body's collision mask, or else layer 1."""

    reduced_distance, far_distance, reduce_when_unseen = settings.detail_properties("Level of Detail")

    clip_changed = signal(clip=str)
    """Another clip is playing."""

    def __init__(self) -> None:
        self._watched: list[MotionDatabase] = []
        self._route, self._own_seed = Route(self), OwnSeed()
        self._user_channels: dict[str, list[float]] = {}
        self._reported: set[str] = set()

    @native(lib.matcher_get_velocity)
    def get_velocity(self) -> Vector3:
        """What the body should do on the ground plane. It steps the character once in each physics frame."""
        raise NotImplementedError

    @native(lib.matcher_get_yaw)
    def get_yaw(self) -> float:
        """For the model's `global_rotation.y`."""
        raise NotImplementedError

    @native(lib.matcher_get_clip)
    def get_clip(self) -> str:
        """The name of the clip that is playing."""
        raise NotImplementedError

    @native(lib.matcher_get_time)
    def get_time(self) -> float:
        """Seconds into the clip."""
        raise NotImplementedError

    @native(lib.matcher_get_cost)
    def get_cost(self) -> float:
        """Of what was playing after the last search."""
        raise NotImplementedError

    @native(lib.matcher_get_switch_count)
    def get_switch_count(self) -> int:
        """Goes up at each switch, even between two times of one clip."""
        raise NotImplementedError

    def reset(self) -> None:
        """After a teleport: stands where it is, with no momentum, blend or lock."""
        self.native.needs_reset = True

    def follow_path(self, points: list[Vector3]) -> None:
        """Walks through points in the world at `path_speed`, and stops at the last. No points end it."""
        if self.native.path.due:
            self._route.update()
        self._route.follow([arguments.vector("a point of the path", point) for point in points])

    def set_user_channel(self, name: str, values: list[float]) -> None:
        """What a search wants of one of the schema's user channels."""
        if self._binding:
            self._binding.animator.set_user_channel(name, values)
        self._user_channels[name] = values

    def get_problems(self) -> list[str]:
        """What is wrong with the set-up: the editor's configuration warnings."""
        try:
            stale = [database._staleness for database in self._watched if database._staleness]
            return self._rivalries(self._find_setup()) + stale
        except MotionMatchError as error:
            return [str(error)]

    def _rivalries(self, setup: Setup) -> list[str]:
        trees = scene.rival_trees(self, setup.skeleton) if self.active else []
        return [
            f"{tree.get_name()} also animates the skeleton. Turn `active` off on it or here."
            for tree in trees
        ]

    def _get_configuration_warnings(self) -> list[str]:
        return self.get_problems()

    def _enter_tree(self) -> None:
        self._rebind()
        ticker.require(serve_characters)

    def _exit_tree(self) -> None:
        self.native.needs_binding = False
        if self._binding:
            self._binding.set_playing(False)

    @notified(Notification.PREDELETE)
    def _leave_for_good(self) -> None:
        self._release()
        self._own_seed.release()
        lib.mm_event_queue_free(ffi.addressof(self.native, "events"))

    def _release(self) -> None:
        if self._binding:
            self._binding.release()
        self._binding = None
        self._route.bind(None)

    @database.changed
    @context_databases.changed
    def _watch_databases(self) -> None:
        for database in self._watched:
            database.disconnect("changed", self._rebind)
        self._watched = list(
            {each for each in self._databases().values() if isinstance(each, MotionDatabase)}
        )
        for database in self._watched:
            database.connect("changed", self._rebind)
        self._reported.clear()
        self._rebind()

    @playback.changed
    @skeleton.changed
    @animation_player.changed
    @pose_reader.changed
    def _rebind(self) -> None:
        """Only marks the work as due. C asks for `_bind` when it next needs the node."""
        self.native.needs_binding = self.is_inside_tree() and not Engine.is_editor_hint()
        self.update_configuration_warnings()

    def _databases(self) -> dict[str, Any]:
        return {str(name): each for name, each in self.context_databases.items()} | {"": self.database}

    def _find_setup(self) -> Setup:
        return find_setup(self, self._databases(), self.skeleton, self.animation_player)

    @notified(lib.MATCHER_BIND)
    def _bind(self) -> None:
        c, earlier = self.native, self._binding
        c.needs_binding = False
        self._release()
        with self._reporting():
            self._start(self._find_setup(), earlier)
        if not self._binding:
            c.retry_seconds = 0.5

    def _start(self, setup: Setup, earlier: Binding | None) -> None:
        c = self.native
        animator = Animator(setup.databases[""].data, **{name: self._setting(name) for name in SETTINGS})
        for context, database in setup.databases.items():
            if context:
                animator.add_database(context, database.data)
        self._binding = Binding(
            self, setup, animator, direct=self.playback == Playback.DIRECT, crossfades=self._crossfades()
        )
        self._serve_reader(setup)
        self._apply_context()
        self._apply_selection()
        self._apply_ground_mask()
        for name, values in self._user_channels.items():
            with self._reporting():
                animator.set_user_channel(name, values)

        # On the same skeleton it blends over, and unless it has been moved it keeps its momentum.
        resumes = earlier is not None and earlier.setup.skeleton == setup.skeleton and not c.needs_reset
        if not resumes:
            c.model_yaw = animator.database.skeleton.model_yaw
        lib.matcher_start(c, earlier.animator._handle.pointer if earlier and resumes else ffi.NULL)
        self._route.bind(animator)
        if earlier and resumes:
            self._binding.resume_route(earlier)
        self._apply_active()
        for rivalry in self._rivalries(setup):
            push_warning(f"{self.get_path()}: {rivalry}")

    def _serve_reader(self, setup: Setup) -> None:
        if not (reader := self.pose_reader):
            reader = self.__dict__["pose_reader"] = PoseReader()
            reader._on_demand = True
            self.add_child(reader, False, Node.INTERNAL_MODE_FRONT)
        skeleton, bones = setup.databases[""].data.skeleton, setup.link.bones
        names = {bone.name: index for index, bone in enumerate(skeleton.bones)} | dict(skeleton.roles)
        reader._serve(
            self, setup.skeleton, {name: bones[bone] for name, bone in names.items() if bone in bones}
        )

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        """Logs each problem once. A database has logged its own."""
        try:
            yield
        except MotionMatchError as error:
            logged = [each.get_problem() for each in self._watched if each.file]
            if str(error) not in (*self._reported, *logged):
                self._reported.add(str(error))
                push_error(f"{self.get_path()}: {error}")

    def _crossfades(self) -> bool:
        return self.playback != Playback.DIRECT and settings.value_of(self, "transition") == "crossfade"

    def _setting(self, name: str) -> Value:
        value = settings.value_of(self, name)
        return self._own_seed.get() if (name, value) == ("seed", 0) else value

    def _apply_setting(self, name: str) -> None:
        if self._binding:
            setattr(self._binding.animator, name, self._setting(name))
            if self._crossfades() != self._binding.crossfades:
                self._rebind()

    @active.changed
    def _apply_active(self) -> None:
        if self._binding and self.is_inside_tree():
            self._binding.set_playing(self.active)
        self.update_configuration_warnings()

    @context.changed
    def _apply_context(self) -> None:
        if self._binding and self.context != self._binding.animator.context and not self.native.needs_binding:
            with self._reporting():
                self._binding.set_context(self.context)

    @required_tags.changed
    @excluded_tags.changed
    @favoured_tags.changed
    @excluded_clips.changed
    @weights.changed
    def _apply_selection(self) -> None:
        if self._binding and not self.native.needs_binding:
            with self._reporting():
                self._binding.select(
                    (self.required_tags, self.excluded_tags, self.favoured_tags),
                    self.excluded_clips,
                    self.weights,
                )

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

    def _adopt_restored_input(self, animator: Animator) -> None:
        self._route.adopt_restored(animator)
        self._user_channels = {name: list(v) for name, v in animator._selection.user_channels.items()}

    @notified(lib.MATCHER_FILTER_UNMET)
    def _warn_of_unmet_filter(self) -> None:
        push_warning(
            f"{self.get_path()}: the tags and excluded clips leave nothing to play, so they are ignored."
        )
