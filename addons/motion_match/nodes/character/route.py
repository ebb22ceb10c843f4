"""Turns a Path3D or a NavigationAgent3D into points to walk through."""

import math
from collections.abc import Callable

from addons.motion_match.bridge import Object
from motion_match.runtime.skeleton import Vector

_SPACING = 0.25


class RouteSource:
    """Watches one such node, and calls `changed` when it has other points."""

    def __init__(self, node: Object, changed: Callable[[], None]) -> None:
        self.node, self._changed = node, changed
        self.agent_id = node.get_instance_id() if node.is_class("NavigationAgent3D") else 0
        self._signal = "path_changed" if self.agent_id else "curve_changed"
        node.connect(self._signal, changed)

    def close(self) -> None:
        if self.node:
            self.node.disconnect(self._signal, self._changed)

    def points(self, start: Vector) -> list[Vector]:
        """In the world. A curve is joined where it is nearest to `start`, and a closed one is walked once."""
        if not self.node or not self.node.is_inside_tree():
            return []
        if self.agent_id:
            return list(self.node.get_current_navigation_path())
        curve = self.node.get_curve()
        if not curve or not curve.get_point_count():
            return []
        local = curve.tessellate_even_length(8, _SPACING) or [curve.get_point_position(0)]
        points: list[Vector] = [self.node.to_global(point) for point in local]
        nearest = min(range(len(points)), key=lambda index: math.dist(points[index], start))
        return points[nearest:] + (points[1 : nearest + 1] if curve.is_closed() else [])
