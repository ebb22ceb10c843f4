"""The choice of clip and time, on its own, for a game that plays the clips itself."""

from collections.abc import Iterable, Mapping

from motion_match._native import parts
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments, settings
from motion_match.runtime.animator import Animator, Names
from motion_match.runtime.database import Database
from motion_match.runtime.pose import Pose, pose_bytes
from motion_match.runtime.trajectory import Trajectory
from motion_match.runtime.tunable import Tunable


class Matcher(Tunable):
    """Takes the settings of the Matching group. It knows nothing of a body, so no state rule applies.

    What it shares with a Character means the same as it does there.
    """

    def __init__(self, database: Database, **values: settings.Value) -> None:
        self._animator = Animator(database, **values)
        self._handle = self._animator._handle
        super().__init__(self._handle.settings, values)

    @property
    def database(self) -> Database:
        return self._animator.database

    @property
    def clip(self) -> str:
        return self._animator.clip

    @property
    def time(self) -> float:
        return self._animator.time

    @property
    def cost(self) -> float:
        return self._animator.cost

    @property
    def switches(self) -> int:
        return self._animator.switches

    @property
    def filter_unmet(self) -> bool:
        return self._animator.filter_unmet

    def set_tags(self, required: Names = (), excluded: Names = (), favoured: Names = ()) -> None:
        self._animator.set_tags(required, excluded, favoured)

    def exclude_clips(self, clips: Names) -> None:
        self._animator.exclude_clips(clips)

    def set_weights(self, weights: Mapping[str, float]) -> None:
        self._animator.set_weights(weights)

    def set_user_channel(self, name: str, values: float | Iterable[float]) -> None:
        self._animator.set_user_channel(name, values)

    def query(self, trajectory: Trajectory, pose: Pose, previous_pose: Pose, dt: float) -> list[float]:
        """What to search for, given the pose now, the pose `dt` seconds ago, and where to go."""
        if not isinstance(trajectory, Trajectory):
            raise MotionMatchError(f"trajectory is {trajectory!r}. Pass a Trajectory, then the two poses.")
        poses = [pose_bytes(each, self.database.skeleton) for each in (previous_pose, pose)]
        return parts.build_query(
            self._handle, trajectory._handle, poses[0], poses[1], arguments.time_step(dt)
        )

    def step(self, dt: float, query: Iterable[float]) -> tuple[str, float]:
        """Searches if that is due, plays `dt` seconds, and returns the clip and the time to show."""
        dt, schema = arguments.time_step(dt), self.database.schema
        features = [
            arguments.number(f"query[{index}]", value) for index, value in enumerate(arguments.several(query))
        ]
        if len(features) != schema.dimensions:
            raise MotionMatchError(
                f"{self.database.name}: the query has {len(features)} values, but the schema "
                f'"{schema.name}" has {schema.dimensions}. Build it with `query`, or bake with its schema.'
            )
        if dt > 0:
            parts.step_matcher(self._handle, features, dt)
        return self.clip, self.time

    def reset(self, clip: str | None = None, time: float = 0.0) -> None:
        """After a teleport: nothing is barred, and the next step takes the best pose, or plays on from
        `clip`.
        """
        at = None if clip is None else (self.database.find_clip(clip), arguments.number("time", time))
        parts.reset_matcher(self._handle, at)
