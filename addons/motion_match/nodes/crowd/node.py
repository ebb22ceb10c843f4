"""MotionCrowd3D: thousands of motion-matched characters in one node."""

from addons.motion_match.bridge import (
    Hint,
    Node3D,
    Notification,
    Object,
    StringName,
    Transform3D,
    Vector3,
    defer,
    export,
    exposed,
    native,
    notified,
)
from addons.motion_match.bridge.classes import Engine, PackedScene
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.character import settings
from addons.motion_match.nodes.character.problems import Problems
from addons.motion_match.nodes.character.services import serve_characters
from addons.motion_match.nodes.crowd import lending
from addons.motion_match.nodes.crowd.batch import Batch, first_place, texture_rows
from addons.motion_match.nodes.crowd.ground import read_world
from addons.motion_match.nodes.crowd.model import CrowdModel
from addons.motion_match.nodes.motion_database import MotionDatabase
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.crowd import MAX_COUNT, BareCrowd, Member
from motion_match.runtime.settings import SETTINGS


@exposed
@settings.with_settings
class MotionCrowd3D(Node3D):
    """Draws thousands of copies of a character, each with motion matching of its own.

    They are not nodes. Give it a `database`, a `model` and a `count`, and then call `set_velocities` or
    `set_goals`. Characters are numbered from 0, and all positions are in this node's own space.
    """

    native_state = "crowd_node"
    native_notification = lib.crowd_notify

    database = export(MotionDatabase)
    """The baked clips that every character plays."""
    model = export(PackedScene)
    """The character's scene. The visible meshes that follow its skeleton are drawn."""
    count = export(int, 100, range="0,5000,1,or_greater")
    """How many characters there are. Those that stay keep their state when it changes."""
    spacing = export(float, 1.5, range="0,5,0.01,or_greater", unit="m")
    """How far apart new characters stand, on a disc around the origin."""
    time_scale = export(float, 1.0, range="0,2,0.01,or_greater", field="time_scale")
    """Speeds up, slows or stops the whole crowd."""

    ground_mask = export(int, hint=Hint.LAYERS_3D_PHYSICS, group="World")
    """The static bodies on these layers are its ground and its walls. With none, it walks on a plane."""
    avoidance_radius = export(
        float, range="0,1,0.01,or_greater", unit="m", field="avoidance_radius", group="World"
    )
    """Half of a character's width. They then steer round each other. At 0 they pass through each other."""
    path_speed = export(
        float, 1.4, range="0,10,0.01,or_greater", unit="m/s", field="path_speed", group="World"
    )
    """The speed for goals that are set from now on. Each character is up to a tenth faster or slower."""
    navigation_layers = export(
        int, 1, hint=Hint.LAYERS_3D_NAVIGATION, field="navigation_layers", group="World"
    )
    """The navigation regions that paths may cross."""

    threads = export(int, 1, range=(1, 32), group="Performance")
    """How many threads share the work, the main one included. It never changes the result."""
    search_budget = export(int, 0, range="0,1000,1,or_greater", group="Performance")
    """The most characters that may search for a pose in one frame. The rest wait. 0 picks a number."""
    reduced_distance, far_distance, reduce_when_unseen = settings.detail_properties("Performance")

    def __init__(self) -> None:
        self._crowd_model: CrowdModel | None = None
        self._batch: Batch | None = None
        self._problems = Problems(self)
        self._problem, self._world = "", ffi.NULL
        self.native.needs_binding = True

    @native(lib.crowd_set_velocities)
    def set_velocities(self, velocities: list[Vector3]) -> None:
        """Sets the velocity that each character wants: one vector for each, kept until you set it again."""

    @native(lib.crowd_set_facings)
    def set_facings(self, facings: list[Vector3]) -> None:
        """Sets the way that each character wants to face. A zero vector faces the way of travel."""

    @native(lib.crowd_set_positions)
    def set_positions(self, positions: list[Vector3]) -> None:
        """Moves every character by rules of your own, as out of a wall. The animation follows.

        Each walks on from there, unless you have already moved it by its velocity.
        """

    @native(lib.crowd_get_positions)
    def get_positions(self) -> list[Vector3]:
        """Where each character is."""

    @native(lib.crowd_get_yaws)
    def get_yaws(self) -> list[float]:
        """The way that each character faces, in radians."""

    def place(self, index: int, position: Vector3, yaw: float = 0.0) -> None:
        """Stands one character somewhere, with no momentum."""
        member = self._member(index)
        lib.crowd_prepare_place(self.native, index, arguments.vector("position", position))
        member.reset(position, yaw)

    def play_action(self, index: int, action: StringName, direction: Vector3 = Vector3()) -> bool:
        """Asks one character for an action, as on a MotionMatcherNode."""
        return bool(self._member(index).play_action(action, direction))

    def release_action(self, index: int, action: StringName) -> None:
        """Lets one character's held action go on to its end."""
        self._member(index).release_action(action)

    def set_required_tags(self, index: int, tags: list[str]) -> None:
        """Makes one character play only poses that have all of these tags, such as `crouch`."""
        self._member(index).set_tags(required=tags)

    def get_clip(self, index: int) -> str:
        """The clip that one character plays."""
        return self._member(index).clip

    def get_time(self, index: int) -> float:
        """How many seconds into its clip one character is."""
        return self._member(index).time

    @native(lib.crowd_get_bone_position)
    def get_bone_position(self, index: int, bone: StringName) -> Vector3:
        """Where one character's bone is drawn. `bone` is a role or a name."""

    @native(lib.crowd_set_goals)
    def set_goals(self, goals: list[Vector3]) -> None:
        """A place for each character to walk to across the navigation mesh, in place of its velocity."""

    @native(lib.crowd_set_goal)
    def set_goal(self, index: int, goal: Vector3) -> None:
        """A place for one character to walk to across the navigation mesh, in place of its velocity."""

    @native(lib.crowd_clear_goal)
    def clear_goal(self, index: int) -> None:
        """One character goes by its velocity again, as it does once it has arrived."""

    @native(lib.crowd_set_obstacles)
    def set_obstacles(self, positions: list[Vector3], radius: float = 0.4) -> None:
        """Up to 64 things that move, such as the player, for characters to steer round."""

    @native(lib.crowd_get_events)
    def get_events(self, name: StringName) -> list[int]:
        """The numbers of the characters that passed this event in the last frame.

        It may be an event of a clip, such as "footstep_left", or "arrived" or "action_ended".
        """

    @ground_mask.changed
    @avoidance_radius.changed
    def refresh_ground(self) -> None:
        """Reads the ground and the walls again. Call it after they, or this node, have moved."""
        self.native.needs_ground = True

    def get_member_transform(self, index: int) -> Transform3D:
        """Where to put a copy of the model, in the world, so that it stands as this character does."""
        member = self._member(index)
        yaw = member.yaw - member.database.skeleton.model_yaw
        axes = [g.turned(axis, yaw) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
        origin, *tips = (self.to_global(Vector3(*g.add(member.position, axis))) for axis in (g.ZERO, *axes))
        return Transform3D._make([*(tip[row] - origin[row] for row in range(3) for tip in tips), *origin])

    def lend(self, index: int, matcher: Object | None) -> None:
        """Hides one character, and has a full MotionMatcherNode carry on its motion.

        First put the model of that matcher at `get_member_transform`.
        """
        lending.lend(self._member(index), matcher)
        lib.crowd_open_image(self.native)
        lib.mm_crowd_lend(self.native.crowd, index)
        lib.crowd_show(self.native)

    def take_back(self, index: int, matcher: Object | None) -> None:
        """Shows a character that was lent, carrying on from the matcher.

        Then free or hide the body of that matcher.
        """
        lending.take_back(self, self._member(index), matcher)
        lib.crowd_show(self.native)

    def get_problems(self) -> list[str]:
        """What is wrong with the set-up, as the editor's warnings on the node say it."""
        self._bind()
        return self._get_configuration_warnings()

    def _get_configuration_warnings(self) -> list[str]:
        return [self._problem] if self._problem else self._problems.of_the_bake()

    def _ready(self) -> None:
        self.set_process_internal(not Engine.is_editor_hint())
        if not self.get_process_priority():
            self.set_process_priority(ticker.PRIORITY)
        ticker.require(serve_characters)
        self._bind()

    def _enter_tree(self) -> None:
        world = self.get_world_3d()
        found = world.get_navigation_map() if world.has_method("get_navigation_map") else None
        self.native.map = found.get_id() if found else 0

    @notified(lib.CROWD_READ_GROUND)
    def _read_ground(self) -> None:
        self.native.needs_ground = False
        self._world = self.native.crowd.world = (
            read_world(self, self.ground_mask) if self.ground_mask else ffi.NULL
        )

    @notified(lib.CROWD_FIND_BONE)
    def _find_bone(self) -> None:
        if self._batch:
            self._batch.learn_bone(ffi.string(self.native.wanted).decode(errors="replace"))

    @notified(Notification.PREDELETE)
    def _release(self) -> None:
        self.native.crowd, self.native.needs_binding = ffi.NULL, False
        self._batch = self._crowd_model = None

    @database.changed
    def _watch_database(self) -> None:
        self._problems.watch([self.database], self._reread_model)

    @model.changed
    def _reread_model(self) -> None:
        self._crowd_model = None
        self._rebind()

    @count.changed
    @threads.changed
    @search_budget.changed
    def _rebind(self) -> None:
        self.native.needs_binding = True
        if Engine.is_editor_hint() and self.is_inside_tree():
            defer(self._bind)

    @spacing.changed
    def _preview_spacing(self) -> None:
        if Engine.is_editor_hint():
            self._rebind()

    def _apply_setting(self, name: str) -> None:
        if self._batch:
            setattr(self._batch.crowd, name, settings.value_of(self, name))

    def _member(self, index: int) -> Member:
        self._bind()
        count = len(self._batch.crowd) if self._batch else 0
        if not self._batch or not 0 <= index < count:
            fix = self._problem or f"It has {count:,}, numbered from 0."
            raise MotionMatchError(f"{self.get_name()}: there is no character {index}. {fix}")
        return self._batch.crowd[index]

    @notified(lib.CROWD_BIND)
    def _bind(self) -> None:
        c, earlier = self.native, self._batch
        if not c.needs_binding:
            return
        c.needs_binding, c.crowd, self._batch, self._problem = False, ffi.NULL, None, ""
        if earlier:
            earlier.clear()
        try:
            self._start(None if Engine.is_editor_hint() else earlier)
        except MotionMatchError as error:
            self._problem = str(error)
            if not Engine.is_editor_hint():
                self._problems.log(self._problem)
        self.update_configuration_warnings()

    def _start(self, earlier: Batch | None) -> None:
        if not self.database or not self.model:
            raise MotionMatchError(
                "It needs a character. Set `database` to a .mmdb file, and `model` to its scene."
            )
        count = arguments.integer("`count`", self.count, 0, MAX_COUNT)
        self._crowd_model = self._crowd_model or CrowdModel(self.model, self.database)
        if not texture_rows(self._crowd_model, count):
            return
        values = {name: settings.value_of(self, name) for name in SETTINGS}
        crowd = BareCrowd(
            self.database.data, count, threads=self.threads, search_budget=self.search_budget, **values
        )
        kept = crowd._take_over(earlier.crowd) if earlier else 0
        for index in range(kept, count):
            crowd._handle.reset(index, first_place(index, self.spacing))
        self._batch = Batch(self, self._crowd_model, crowd, earlier)
        self.native.crowd.world = self._world
