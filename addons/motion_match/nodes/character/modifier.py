"""The hidden first modifier of a matched skeleton, which warps the pose and places the feet."""

from addons.motion_match.bridge import exposed, native, virtual
from addons.motion_match.bridge.classes import SkeletonModifier3D
from addons.motion_match.native._addon import lib


@exposed
class MotionMatchModifier(SkeletonModifier3D):
    internal = True
    native_state = "matcher_modifier"

    @virtual
    @native(lib.modifier_process)
    def _process_modification_with_delta(self, delta: float) -> None:
        """Godot may run it twice in a frame."""

    @native(lib.modifier_record_pose)
    def record_pose(self) -> None:
        """For `skeleton_updated`, the only time that a ragdoll's pose can be read."""
