"""Where a model must be for a clip to get up from the pose that a ragdoll has left."""

from addons.motion_match.bridge import Object, Transform3D
from addons.motion_match.nodes.character.space import Space
from motion_match.base import geometry as g
from motion_match.runtime.animator import Animator


def lying_transform(node: Object, animator: Animator, action: str) -> Transform3D:
    c, space = node.native, Space(node.native)
    shift, turn = animator._handle.fit_move(animator._find_action(action), c.recorded[1]) or (g.ZERO, 0)
    at = c.recorded_at[1]
    origin = space.point_out(g.add((at.x, at.y, at.z), g.turned(shift, at.yaw)))
    axes = [g.turned(axis, at.yaw + turn - c.model_yaw) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    axes = [g.unit(space.vector_out(axis)) for axis in axes]
    return Transform3D._make([*(axis[row] for row in range(3) for axis in axes), *origin])
