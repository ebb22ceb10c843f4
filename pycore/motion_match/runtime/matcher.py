"""The choice of clip and time, on its own, for a game that plays the clips itself."""

from collections.abc import Iterable

from motion_match._native import parts
from motion_match.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.playing import Playing
from motion_match.runtime.pose import Pose, pose_bytes
from motion_match.runtime.trajectory import Trajectory


class Matcher(Playing):
    """Takes the settings of the Matching group. It knows nothing of a body, so no state rule applies."""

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
