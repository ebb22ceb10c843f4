"""A motion-matched character with no engine."""

import math
from collections.abc import Callable, Sequence
from itertools import product

from motion_match._native.character import PROBES, transforms, vector
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments, settings, sync
from motion_match.runtime.animator import Animator, Direction
from motion_match.runtime.database import Database
from motion_match.runtime.events import ActionResult
from motion_match.runtime.ledges import Ledge, find_ledge
from motion_match.runtime.pose import Pose, in_world, pose_bytes
from motion_match.runtime.remote import Remote, required_tags
from motion_match.runtime.skeleton import Vector

Ground = Callable[[float, float], float]
"""The height of the ground at an x and a z."""
Collide = Callable[[Vector, Vector], Sequence[float]]
"""Where a body ends up that tries to go from one position to another."""
_ZERO = (0.0, 0.0, 0.0)


def _height(ground: Ground, x: float, z: float) -> float:
    return arguments.number("the ground's height", ground(x, z))


def _normal(ground: Ground, x: float, z: float) -> Vector:
    step = 0.005
    slope_x = (_height(ground, x + step, z) - _height(ground, x - step, z)) / (2 * step)
    slope_z = (_height(ground, x, z + step) - _height(ground, x, z - step)) / (2 * step)
    length = math.hypot(slope_x, 1, slope_z)
    return -slope_x / length, 1 / length, -slope_z / length


class Character(Animator):
    """Starts at the origin, facing +Z. Vectors are in the world.

    With `ground` it walks on slopes and stairs, and with `collide` it meets walls. With `sees_obstacles` too,
    it slows or turns before it gets to them.
    """

    def __init__(
        self,
        database: Database,
        *,
        ground: Ground | None = None,
        collide: Collide | None = None,
        sees_obstacles: bool = False,
        **values: settings.Value,
    ) -> None:
        super().__init__(database, **values)
        self._ground = None if ground is None else arguments.function("ground", ground)
        self._collide = None if collide is None else arguments.function("collide", collide)
        self._sees_obstacles, self._remote = bool(sees_obstacles), Remote(self._handle)
        self._pose: Pose | None = None
        self.reset()

    @property
    def position(self) -> Vector:
        return vector(self._handle.state.place)

    @property
    def yaw(self) -> float:
        """From -pi to pi. Positive turns +Z toward +X."""
        return float(self._handle.state.place.yaw)

    @property
    def velocity(self) -> Vector:
        """Over the ground, in the last update."""
        return vector(self._handle.state.movement.real_velocity)

    @property
    def pose(self) -> Pose:
        """As shown, in the character's frame."""
        if self._pose is None:
            self._pose = Pose(self.database.skeleton, self.database._view, self._handle.shown_pose())
        return self._pose

    def bone_position(self, bone: str) -> Vector:
        """As shown, in the world. `bone` is a role or a name."""
        return in_world(self.position, self.yaw, self.pose.bone_position(bone))

    def reset(self, position: Sequence[float] | None = None, yaw: float | None = None) -> None:
        """Stands with no momentum, blend or lock: where it is, or teleported to `position` and `yaw`."""
        x, y, z = self.position if position is None else arguments.vector("position", position)
        turned = self.yaw if yaw is None else arguments.number("yaw", yaw)
        self._handle.reset((x, self._height(x, z, y), z, turned))
        self._changed()

    def blend_from(self, pose: Pose) -> None:
        """Takes over from a cutscene or a ragdoll that left the skeleton in this pose."""
        data = pose_bytes(pose, self.database.skeleton)
        self._handle.blend_from(data, data, 0)
        self._changed()

    def get_up(self, name: str, pose: Pose) -> ActionResult:
        """Takes over from a ragdoll that lies in `pose`, with the action's clip that starts most like it.

        The character is moved and turned so that the clip starts where the body lies.
        """
        data = pose_bytes(pose, self.database.skeleton)
        if not (fit := self._handle.fit_move(self._find_action(name), transforms(data))):
            return ActionResult("no_clip")
        self.reset(in_world(self.position, self.yaw, fit[0]), self.yaw + fit[1])
        self.blend_from(pose._seen_from(*fit))
        return self.play_action(name)

    def find_ledge(self, direction: Direction = None, reach: float | None = None) -> Ledge | None:
        """In the `ground`, ahead of it or toward a direction. `climb` takes the result."""
        leg, toward = self.database.skeleton.leg_length, arguments.direction("direction", direction)
        toward = toward if any(toward[::2]) else (math.sin(self.yaw), 0.0, math.cos(self.yaw))
        far = 2 * leg if reach is None else arguments.number("reach", reach, 0, 100 * leg)
        found = find_ledge(self._cast, self.position, toward, leg, far, 3 * leg) if self._ground else ""
        return None if isinstance(found, str) else found

    def _cast(self, start: Vector, end: Vector) -> tuple[Vector, Vector] | None:
        """Against the ground, where a step counts as a wall."""

        def is_under(share: float) -> bool:
            x, y, z = g.add(start, g.between(start, end), share)
            return y <= self._height(x, z, y)

        high = next((step / 40 for step in range(41) if is_under(step / 40)), None)
        if not high:
            return None
        low = high - 1 / 40
        for _ in range(12):
            low, high = (low, middle) if is_under(middle := (low + high) / 2) else (middle, high)
        x, y, z = g.add(start, g.between(start, end), high)
        # Seen over a hand's breadth, a step's face is as steep as it is high, and points the right way.
        around = [g.turned((0, 0, 0.03), turn * math.tau / 16) for turn in range(16)]
        rise = [
            sum(offset[axis] * self._height(x + offset[0], z + offset[2], y) for offset in around)
            / (8 * 0.03**2)
            for axis in (0, 2)
        ]
        level = start[::2] == end[::2]
        return (
            ((x, self._height(x, z, y), z), (0.0, 1.0, 0.0))
            if level
            else ((x, y, z), g.unit((-rise[0], 1, -rise[1])))
        )

    @property
    def sync_state(self) -> bytes:
        """Its place, intent and actions, in under 32 bytes. Set them on its twin on another player's
        machine."""
        return sync.pack(self._remote.report(self.database, self.position))

    @sync_state.setter
    def sync_state(self, data: bytes) -> None:
        if not (report := sync.unpack(data)):
            raise MotionMatchError(
                "this is not a character's sync_state. Pass the bytes that one gave, whole."
            )
        if self._remote.follow(self.database, report, lambda position: position):
            self.aim(report.aim)
            self.set_tags(
                required_tags(self.database, report),
                self._selection.excluded_tags,
                self._selection.favoured_tags,
            )
            self._changed()

    def carry(self, offset: Sequence[float], yaw: float = 0.0) -> None:
        """Moves it with the platform that it stands on, which is not walking."""
        self._handle.carry(arguments.vector("offset", offset), arguments.number("yaw", yaw))

    def update(
        self,
        dt: float,
        velocity: Sequence[float] = _ZERO,
        facing: Sequence[float] | float | None = None,
        *,
        position: Sequence[float] | None = None,
        yaw: float | None = None,
        airborne: bool = False,
    ) -> None:
        """Advances by `dt` seconds toward a velocity and a facing: a direction, a yaw, or the way of travel.

        A game with its own controller passes the `position` and `yaw` that its body now has, and says when
        that is `airborne`.
        """
        dt, handle = arguments.time_step(dt), self._handle
        goal = arguments.goal(velocity, facing)
        position = None if position is None else arguments.vector("position", position)
        yaw = None if yaw is None else arguments.number("yaw", yaw)
        if dt == 0:
            return
        if (report := self._remote.last) and handle.state.movement.follow.follows:
            goal, airborne = arguments.goal(_ZERO, report.yaw if report.faces else None), report.airborne
        handle.input.goal, handle.input.airborne = goal, bool(airborne)
        self._keep_pair()
        self._events.collect(self.database, dt)
        if (
            position is None
            and yaw is None
            and not (self._ground or self._collide or (handle.input.airborne and report))
        ):
            handle.input.vertical_speed = 0
            handle.update(dt)
        else:
            self._update_in_world(dt, position, yaw)
        self._changed()

    def _changed(self) -> None:
        self._pose = None
        super()._changed()

    def _update_in_world(self, dt: float, position: Vector | None, yaw: float | None) -> None:
        handle, start = self._handle, self.position
        x, y, z = self._move(dt) if position is None else position
        if yaw is None:
            yaw = handle.state.movement.yaw if position is None else self.yaw
        handle.input.vertical_speed = (y - start[1]) / dt
        handle.input.clearance = y - self._height(x, z, y) if handle.input.airborne else 0
        handle.observe(((x - start[0]) / dt, 0, (z - start[2]) / dt), yaw, dt)
        self._probe_ground()
        handle.select((x, y, z, math.remainder(yaw, math.tau)), dt)

    def _height(self, x: float, z: float, otherwise: float) -> float:
        return _height(self._ground, x, z) if self._ground else otherwise

    def _move(self, dt: float) -> Vector:
        if self._sees_obstacles and self._collide:
            self._look_for_wall(self._collide)
        self._handle.move(dt)
        (x, y, z), asked = self.position, self._handle.state.movement.velocity
        end = x + asked.x * dt, y + asked.y * dt, z + asked.z * dt
        if self.is_climbing or self._handle.state.movement.follow.follows:
            return end
        x, y, z = (
            arguments.vector("what collide returned", self._collide((x, y, z), end)) if self._collide else end
        )
        return x, self._height(x, z, y), z

    def _look_for_wall(self, collide: Collide) -> None:
        start = self.position
        wanted = g.add(start, self._handle.wanted_velocity(), 0.9)
        reached = arguments.vector("what collide returned", collide(start, wanted))
        x, _, z = g.between(wanted, reached)
        found = math.hypot(x, z) > 1e-3
        self._handle.state.movement.wall = found, (*reached, 0), g.unit((x, 0, z)) if found else _ZERO

    def _probe_ground(self) -> None:
        if self._ground:
            for foot, probe in product(range(len(self.database.skeleton.legs)), range(PROBES)):
                x, y, z = self._handle.probe(foot, probe)
                self._handle.input.ground[foot][probe] = (
                    True,
                    self._height(x, z, y),
                    _normal(self._ground, x, z),
                )
