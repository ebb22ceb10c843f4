"""Shows a database's poses on a skeleton, for the dock's preview."""

from typing import Any

from addons.motion_match.bridge import Object, Quaternion, RefCounted, Vector3, exposed
from addons.motion_match.bridge.classes import Skeleton3D
from addons.motion_match.nodes.motion_database import MotionDatabase
from addons.motion_match.nodes.skeleton.link import Link
from motion_match.base.errors import MotionMatchError


@exposed
class MotionMatchPoser(RefCounted):
    """Used by the Motion Match plugin."""

    def bind(self, database: MotionDatabase, skeleton: Skeleton3D) -> dict[str, Any]:
        """The `rotation`, `scale` and `shift` that stand it at the origin. Empty if it does not fit."""
        try:
            self._link: Link = database._link_to(skeleton)
        except MotionMatchError:
            return {}
        self._database = database.data
        self._skeleton: Object = skeleton
        fit = self._link._fit
        return {"rotation": Quaternion(*fit.rotation), "scale": fit.scale, "shift": Vector3(*fit.shift)}

    def pose(self, clip: str, time: float) -> dict[str, Any]:
        """Shows a moment of a clip, and gives the `place` and `yaw` that it has reached."""
        time = min(max(time, 0), self._database.clips[self._database.find_clip(clip)].duration)
        self._link.show(self._skeleton, self._database.sample(clip, time)._data)
        reached, yaw = self._database.travel(clip, 0, time)
        return {"place": Vector3(*reached), "yaw": yaw}
