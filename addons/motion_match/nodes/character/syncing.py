"""A matcher's `sync_state`, which is worked out when it is read and acted on when it is set."""

import math
from typing import Any

from addons.motion_match.bridge import Vector3
from addons.motion_match.bridge.members import Export
from addons.motion_match.native._addon import lib
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import sync
from motion_match.runtime.remote import required_tags


class SyncState(Export[Any]):
    is_stored = False

    def __init__(self, plain: Export[Any]) -> None:
        super().__init__(plain.about, plain.default, "", None, None)

    def __get__(self, node: Any, owner: type | None = None) -> Any:
        if node is None:
            return self
        if not (node.is_inside_tree() and (animator := node._animator())):
            return b""
        seen, space = node.native.body.seen, node._space
        report = node._binding.remote.report(
            animator.database, g.scaled((seen.x, seen.y, seen.z), 1 / node.native.body.scale)
        )
        x, _, z = space.vector_out(g.turned((0, 0, 1), report.yaw))
        world = {"position": space.point_out(report.position), "velocity": space.vector_out(report.velocity)}
        return sync.pack(report._replace(**world, yaw=math.atan2(x, z), aim=node.aim_direction))

    def __set__(self, node: Any, value: Any) -> None:
        if not (value and node.is_inside_tree() and (animator := node._animator())):
            return
        if not (report := sync.unpack(bytes(value))):
            raise MotionMatchError(
                "this is not a matcher's sync_state, and is ignored. Pass what another gave, whole."
            )
        if node._binding.remote.follow(animator.database, report, node._space.point_in):
            node.desired_velocity, node.aim_direction = Vector3(*report.velocity), Vector3(*report.aim)
            node.desired_facing = Vector3(*g.turned((0, 0, report.faces), report.yaw))
            node.airborne, node.required_tags = report.airborne, required_tags(animator.database, report)
            lib.matcher_deliver(node.native_instance)
