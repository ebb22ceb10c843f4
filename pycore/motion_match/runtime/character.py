"""A motion-matched character with no engine."""

import math
from collections.abc import Callable, Sequence
from itertools import product

from motion_match._native.character import PROBES, vector
from motion_match.runtime import arguments, settings
from motion_match.runtime.animator import Animator
from motion_match.runtime.database import Database
from motion_match.runtime.pose import Pose, in_world, pose_bytes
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

    With `ground` it walks on slopes and stairs, and with `collide` it meets walls.
    """

    def __init__(
        self,
        database: Database,
        *,
        ground: Ground | None = None,
        collide: Collide | None = None,
        **values: settings.Value,
    ) -> None:
        super().__init__(database, **values)
        self._ground = None if ground is None else arguments.function("ground", ground)
        self._collide = None if collide is None else arguments.function("collide", collide)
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
        handle.input.goal, handle.input.airborne = goal, bool(airborne)
        self._events.collect(self.database, dt)
        if position is None and yaw is None and not (self._ground or self._collide):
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
        self._handle.move(dt)
        (x, y, z), asked = self.position, self._handle.state.movement.velocity
        end = x + asked.x * dt, y, z + asked.z * dt
        x, y, z = (
            arguments.vector("what collide returned", self._collide((x, y, z), end)) if self._collide else end
        )
        return x, self._height(x, z, y), z

    def _probe_ground(self) -> None:
        if self._ground:
            for foot, probe in product(range(len(self.database.skeleton.legs)), range(PROBES)):
                x, y, z = self._handle.probe(foot, probe)
                self._handle.input.ground[foot][probe] = (
                    True,
                    self._height(x, z, y),
                    _normal(self._ground, x, z),
                )
