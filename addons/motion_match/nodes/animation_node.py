"""MotionMatchAnimationNode: motion matching as one node of an AnimationTree."""

from addons.motion_match.bridge import exposed, native, virtual
from addons.motion_match.bridge.classes import AnimationNodeExtension
from addons.motion_match.native._addon import lib


@exposed
class MotionMatchAnimationNode(AnimationNodeExtension):
    """Plays what the character's MotionMatcherNode chooses, so that a tree can use it for locomotion alone.

    Put it in a blend tree, in place of a blend space. The matcher finds the tree by itself.
    """

    @virtual
    @native(lib.tree_node_process)
    def _process_animation_node(self, playback_info: list[float], test_only: bool) -> list[float]:
        """Blends the matcher's clip."""

    @virtual
    def _get_caption(self) -> str:
        return "Motion Match"
