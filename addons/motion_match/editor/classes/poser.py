"""Shows a database's poses on a skeleton, for the dock's preview."""

from typing import Any

from addons.motion_match.bridge import Object, Quaternion, RefCounted, Vector3, exposed
from addons.motion_match.bridge.classes import Skeleton3D
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.motion_database import MotionDatabase
from addons.motion_match.nodes.skeleton.link import Link
from motion_match.base.errors import MotionMatchError

_ROTATION_KEY, _POSITION_KEY = 6, 5  # A time and a transition, then the value.


@exposed
class MotionMatchPoser(RefCounted):
    """Used by the Motion Match plugin."""

    def bind(self, database: MotionDatabase, skeleton: Skeleton3D) -> dict[str, Any]:
        """The `rotation`, `scale` and `shift` that stand it at the origin. Empty if it does not fit."""
        try:
            self._link: Link = database._link_to(skeleton)
        except MotionMatchError:
            return {}
        self._database, self._clip = database.data, ""
        self._skeleton: Object = skeleton
        fit = self._link._fit
        return {"rotation": Quaternion(*fit.rotation), "scale": fit.scale, "shift": Vector3(*fit.shift)}

    def pose(self, clip: str, time: float) -> dict[str, Any]:
        """Shows the nearest frame, and gives the `place` and `yaw` that it has reached."""
        index = self._database.find_clip(clip)
        found = self._database.clips[index]
        frames, count = found.frame_count, len(self._database.skeleton.bones)
        if clip != self._clip:
            self._clip = clip
            self._keys = [ffi.new("float[]", n * frames * count) for n in (_ROTATION_KEY, _POSITION_KEY)]
            varies = ffi.new("uint8_t[]", count)
            lib.link_clip_keys(self._link.c, self._database._view.pointer, index, 1, *self._keys, varies)
        time = min(max(time, 0), found.duration)
        frame = round(time / found.duration * (frames - 1))
        for ours, theirs in self._link.bones.items():
            turn, place = ((ours * frames + frame) * n + 2 for n in (_ROTATION_KEY, _POSITION_KEY))
            self._skeleton.set_bone_pose_rotation(theirs, Quaternion(*self._keys[0][turn : turn + 4]))
            self._skeleton.set_bone_pose_position(theirs, Vector3(*self._keys[1][place : place + 3]))
        reached, yaw = self._database.travel(clip, 0, time)
        return {"place": Vector3(*reached), "yaw": yaw}
