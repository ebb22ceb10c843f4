"""Many characters that share a database, advanced in one call."""

import operator
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from motion_match._native.character import CharacterHandle, vector
from motion_match._native.crowd import MAX_THREADS as MAX_THREADS
from motion_match._native.crowd import CrowdHandle
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments, settings
from motion_match.runtime.animator import Animator
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.pose import Pose, in_world
from motion_match.runtime.search_input import read_numbers
from motion_match.runtime.skeleton import Vector
from motion_match.runtime.tunable import Tunable

MAX_COUNT = 1_000_000


class BareCrowd(Tunable):
    """The characters alone. Its host advances them in C, and has them write to memory of its own."""

    def __init__(
        self,
        database: Database,
        count: int,
        *,
        threads: int = 1,
        search_budget: int = 0,
        **values: settings.Value,
    ) -> None:
        self.database = require_database(database)
        self._count = arguments.integer("count", count, 1, MAX_COUNT)
        threads = arguments.integer("threads", threads, 1, MAX_THREADS)
        self._handle = CrowdHandle(database._view, settings.to_c(values), self._count, threads)
        budget = arguments.integer("search_budget", search_budget, 0, MAX_COUNT)
        self._handle.pointer.schedule.search_budget = budget
        self._members: dict[int, Member] = {}
        super().__init__(None, values)

    def _apply_setting(self, name: str, value: object) -> None:
        self._handle.set_setting(name, value)
        for member in self._members.values():
            member._values.pop(name, None)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> "Member":
        """One character, to give it tags, actions or settings of its own."""
        index = range(self._count)[operator.index(index)]
        if index not in self._members:
            self._members[index] = Member(self, index)
        return self._members[index]

    def _take_over(self, other: "BareCrowd") -> int:
        """Carries on with as many of another crowd's characters as both have. Returns how many that is."""
        count = min(len(self), len(other))
        if other.database is not self.database:
            for index in range(count):
                self._handle.reset(index, other._handle.place(index))
            return count
        self._handle.copy_characters(other._handle, count)
        for index, member in other._members.items():
            if index < count:
                self[index].restore(member.save())
                self[index]._values = member._values
        return count


class Crowd(BareCrowd):
    """Each setting is a keyword and an attribute, for all characters; the seed goes up by one for each.

    The arrays that it gives are float32 views, which every update refills and `numpy.asarray` takes.
    """

    def __init__(
        self,
        database: Database,
        count: int,
        *,
        threads: int = 1,
        search_budget: int = 0,
        **values: settings.Value,
    ) -> None:
        """`search_budget` is the most searches in a frame, apart from those that cannot wait; 0 picks one."""
        super().__init__(database, count, threads=threads, search_budget=search_budget, **values)
        self._updating = threading.Lock()
        self._bones, self._positions, self._yaws = (each.toreadonly() for each in self._handle.write_arrays())

    @property
    def positions(self) -> "memoryview[float]":
        """Count x 3, in the world."""
        return self._positions.cast("f", (self._count, 3))

    @property
    def yaws(self) -> "memoryview[float]":
        return self._yaws.cast("f")

    @property
    def bones(self) -> "memoryview[float]":
        """Count x bones x 7: each bone as shown, in its character's frame, as rotation XYZW and position."""
        return self._bones.cast("f", (self._count, len(self.database.skeleton.bones), 7))

    @property
    def searches(self) -> int:
        """How many the last update ran."""
        return int(self._handle.pointer.schedule.searches)

    def update(
        self, dt: float, velocities: Any = None, facings: Any = None, *, positions: Any = None
    ) -> None:
        """Advances every character, with the GIL released. Arrays are count x 3; None keeps the last values.

        `positions` are where the game has put the bodies: on the ground, say, or out of a wall. Each walks on
        from there, unless the game has already moved it by its velocity.
        """
        dt = arguments.time_step(dt)
        arrays = [
            self._vectors("velocities", velocities, arguments.FASTEST),
            self._vectors("facings", facings, arguments.LARGEST),
            self._vectors("positions", positions, arguments.LARGEST),
        ]
        listening = [member for member in self._members.values() if member._events.listeners]
        for member in listening:
            member._events.collect(member.database, dt)
        with self._updating:
            self._handle.update(dt, *arrays)
        for member in listening:
            member._changed()

    def reset(self, positions: Any, yaws: Iterable[float] | None = None) -> None:
        """Stands every character at its position, count x 3, facing its yaw or else +Z."""
        places = self._vectors("positions", [] if positions is None else positions, arguments.LARGEST) or ()
        turned = [0.0] * self._count if yaws is None else [arguments.number("a yaw", yaw) for yaw in yaws]
        if len(turned) != self._count:
            raise MotionMatchError(f"yaws: expected {self._count:,} numbers, and got {len(turned):,}.")
        for index, yaw in enumerate(turned):
            x, y, z = places[3 * index : 3 * index + 3]
            self._handle.reset(index, (x, y, z, yaw))
        for member in list(self._members.values()):
            member._changed()

    def set_detail(
        self,
        viewer: Sequence[float] = (0, 0, 0),
        reduced_distance: float = 0,
        far_distance: float = 0,
        visible: Iterable[object] | None = None,
    ) -> None:
        """Spends less on characters that are far from the viewer, or not visible. A distance of 0 is never.

        Past the reduced distance they search half as often and have no leg IK. Past the far one they are also
        posed in one frame of three. Those that are not visible move and play on, but are not posed.
        """
        flags = None if visible is None else bytes(map(bool, visible))
        if flags is not None and len(flags) != self._count:
            raise MotionMatchError(f"visible: expected {self._count:,} flags, and got {len(flags):,}.")
        reduced = arguments.number("reduced_distance", reduced_distance, 0)
        far = arguments.number("far_distance", far_distance, 0)
        with self._updating:
            self._handle.set_detail(arguments.vector("viewer", viewer), reduced, far, flags)

    def _vectors(self, name: str, source: Any, limit: float) -> memoryview | None:
        if source is None:
            return None
        numbers = read_numbers(source, name)
        if numbers.shape != (self._count, 3):
            raise MotionMatchError(
                f"{name}: expected {self._count:,} x 3 numbers, and got {numbers.describe()}."
            )
        numbers.require(-limit, limit, f"Every value must be finite, and within {limit:g}.")
        return numbers.values


class Member(Animator):
    """One character of a crowd. The crowd moves it; all else is as on a Character."""

    def __init__(self, crowd: BareCrowd, index: int) -> None:
        # It keeps only the crowd's parts. A cycle would keep the threads running after the crowd is dropped.
        self._crowd_handle, self._crowd_values, self._index = crowd._handle, crowd._values, index
        super().__init__(crowd.database)

    def _make_handle(self, values: Mapping[str, settings.Value]) -> CharacterHandle:
        return self._crowd_handle.member(self._index)

    def __getattr__(self, name: str) -> Any:
        if name == "seed":
            return self._handle.settings.seed
        if name in settings.SETTINGS and name not in self._values and name in self._crowd_values:
            return self._crowd_values[name]
        return super().__getattr__(name)

    @property
    def position(self) -> Vector:
        return vector(self._crowd_handle.pointer.members[self._index].place)

    @property
    def yaw(self) -> float:
        return float(self._crowd_handle.pointer.members[self._index].place.yaw)

    @property
    def velocity(self) -> Vector:
        return vector(self._handle.state.movement.real_velocity)

    def bone_position(self, bone: str) -> Vector:
        """As shown, in the world. `bone` is a role or a name."""
        pose = Pose(self.database.skeleton, self.database._view, self._handle.shown_pose())
        return in_world(self.position, self.yaw, pose.bone_position(bone))

    def reset(self, position: Sequence[float] | None = None, yaw: float | None = None) -> None:
        """Stands with no momentum, blend or lock: where it is, or teleported to `position` and `yaw`."""
        where = self.position if position is None else arguments.vector("position", position)
        self._crowd_handle.reset(
            self._index, (*where, self.yaw if yaw is None else arguments.number("yaw", yaw))
        )
        self._changed()

    def restore(self, data: bytes) -> None:
        super().restore(data)
        self._crowd_handle.sync(self._index)
