"""LedgeFinder: finds the ledge or obstacle ahead of a character, and has it climb."""

import math

from addons.motion_match.bridge import Hint, Node, Object, StringName, Vector3, export, exposed
from addons.motion_match.bridge.classes import PhysicsRayQueryParameters3D
from addons.motion_match.nodes.motion_matcher import MotionMatcherNode
from motion_match.base import geometry as g
from motion_match.runtime.events import bad_target
from motion_match.runtime.ledges import Ledge, find_ledge
from motion_match.runtime.skeleton import Vector

_REACH, _HIGHEST, _LONG_LEG = 1.5, 2.4, 0.95
"""Metres, for a person."""
_NO_MATCHER = "There is no MotionMatcherNode beside this node. Give the two the same parent."


@exposed
class LedgeFinder(Node):
    """Finds the ledge or obstacle ahead of the MotionMatcherNode beside it, and has the character climb.

    Call its methods in `_physics_process`.
    """

    reach = export(float, range="0,5,0.01,or_greater", unit="m")
    """How far ahead of the character it looks. At 0 it is 1.5 m, or more for a giant."""
    max_height = export(float, range="0,5,0.01,or_greater", unit="m")
    """The highest ledge that it finds; anything higher is a wall. At 0 it is 2.4 m, or more for a giant."""
    collision_mask = export(int, 1, hint=Hint.LAYERS_3D_PHYSICS)
    """The physics layers that can be climbed."""

    def __init__(self) -> None:
        self._found: Ledge | str = "it has not looked yet"
        self._edge = self._normal = g.ZERO
        self._scale = 1.0

    def find(self, direction: Vector3 = Vector3()) -> bool:
        """Returns whether there is a ledge toward a direction in the world, or else straight ahead."""
        matcher = self._matcher()
        if not (matcher and (animator := matcher._animator()) and (binding := matcher._binding)):
            self._found = "the matcher is not playing"
            return False
        space, scale = matcher._space, matcher.native.body.scale
        physics, query = (
            binding.setup.skeleton.get_world_3d().get_direct_space_state(),
            PhysicsRayQueryParameters3D(),
        )
        query.set_collision_mask(self.collision_mask)

        def cast(start: Vector, end: Vector) -> tuple[Vector, Vector] | None:
            query.set_from(Vector3(*space.point_out(start)))
            query.set_to(Vector3(*space.point_out(end)))
            hit = physics.intersect_ray(query)
            # A ray that starts inside the character's own body does not hit it, but one from above may.
            if not hit or ((collider := hit["collider"]) and collider.is_class("CharacterBody3D")):
                return None
            return space.point_in(hit["position"]), g.unit(space.vector_in(hit["normal"]))

        *feet, yaw = animator._place
        toward = space.vector_in(direction) if math.isfinite(sum(direction)) else g.ZERO
        toward = toward if any(toward[::2]) else g.turned((0, 0, 1), yaw)
        leg = animator.database.skeleton.leg_length
        size = max(1.0, leg * scale / _LONG_LEG)
        reach, highest = self.reach or _REACH * size, self.max_height or _HIGHEST * size
        self._found = found = find_ledge(
            cast, (feet[0], feet[1], feet[2]), toward, leg, reach / scale, highest / scale
        )
        if isinstance(found, Ledge):
            self._edge, self._normal, self._scale = (
                space.point_out(found.edge),
                g.unit(space.vector_out(found.normal)),
                scale,
            )
        return isinstance(found, Ledge)

    def climb(self, action: StringName = StringName("climb"), direction: Vector3 = Vector3()) -> bool:
        """Finds a ledge, and plays the action's clip that best suits its height and depth and the speed.

        If the answer is false, the matcher's `get_refusal` says why.
        """
        self.find(direction)
        matcher, found = self._matcher(), self._found
        return bool(
            matcher
            and matcher._ask(
                lambda binding: (
                    bad_target(found) if isinstance(found, str) else binding.animator.climb(action, found)
                )
            )
        )

    def get_edge(self) -> Vector3:
        """The point on the near edge of the ledge that was last found, in the world."""
        return Vector3(*self._edge)

    def get_normal(self) -> Vector3:
        """The direction out of the face of the ledge that was last found."""
        return Vector3(*self._normal)

    def get_height(self) -> float:
        """How far that ledge is above the character's feet, or 0 if the last look found none."""
        return self._found.height * self._scale if isinstance(self._found, Ledge) else 0.0

    def get_depth(self) -> float:
        """How far the top of that ledge goes on. It is INF if no end was seen."""
        return self._found.depth * self._scale if isinstance(self._found, Ledge) else 0.0

    def _matcher(self) -> MotionMatcherNode | None:
        parent: Object | None = self.get_parent()
        return next(
            (
                node
                for node in (parent.get_children() if parent else ())
                if isinstance(node, MotionMatcherNode)
            ),
            None,
        )

    def _get_configuration_warnings(self) -> list[str]:
        return [] if self._matcher() else [_NO_MATCHER]
