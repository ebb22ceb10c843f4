"""Where a matcher walks by itself: through given points, along a Path3D, or by a NavigationAgent3D."""

import math
from collections.abc import Callable

from addons.motion_match.bridge import NodePath, Object, variants
from addons.motion_match.bridge.engine import held_text
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.character.space import Space
from motion_match.base import geometry
from motion_match.runtime.animator import Animator
from motion_match.runtime.skeleton import Vector

_SPACING = 0.25


class Route:
    """Gives a bound matcher's points to its character. C then keeps those of a Path3D where the path is."""

    def __init__(self, matcher: Object) -> None:
        self._matcher, self._c = matcher, matcher.native
        self._animator: Animator | None = None
        self._source: Object | None = None
        self._connections: list[tuple[Object, str, Callable[..., None]]] = []
        self._points: list[Vector] = []  # In the world.
        self._restored = False

    def bind(self, animator: Animator | None, earlier: Animator | None = None) -> None:
        """It goes on to the point that `earlier` was walking to. A Path3D is joined afresh instead."""
        self._animator = animator
        point = earlier._handle.state.route_point if earlier else 0
        self.watch()
        if animator and earlier and (not self._source or self._c.route.agent):
            animator._handle.state.route_point = point

    def watch(self) -> None:
        """Looks for the node to follow, and waits for one that is named but is not there yet."""
        for emitter, signal, handler in self._connections:
            if emitter:
                emitter.disconnect(signal, handler)
        if self._source is not None:
            self._points = []
        matcher, self._connections, self._source = self._matcher, [], None
        self._c.route, self._restored = [0, 0, ffi.NULL, ffi.NULL, False], False
        if not self._animator:
            return
        self._animator._handle.state.movement.detour = 0, 0, 0
        self._source = source = matcher.navigation_agent or matcher.route
        if not source:
            self._await([vars(matcher).get(name, "") for name in ("navigation_agent_path", "route_path")])
        elif source.is_class("Path3D"):
            for signal in "curve_changed", "tree_entered", "tree_exiting":
                self._connect(source, signal, self._mark_due)
        else:
            self._c.route.agent = source.get_instance_id()
            self._connect(source, "path_changed", self._read)
            self._connect(source, "velocity_computed", matcher.take_safe_velocity)
        self._read()

    def _connect(self, emitter: Object, signal: str, handler: Callable[..., None]) -> None:
        emitter.connect(signal, handler)
        self._connections.append((emitter, signal, handler))

    def _await(self, names: list[str]) -> None:
        for name in filter(None, names):
            if self._matcher.is_inside_tree() and not self._matcher.has_node(name):
                self._awaited = held_text(name, variants.TEXTS[NodePath])
                self._c.route.awaited = lib.gd_contents(self._awaited.variant)
                return

    def _mark_due(self) -> None:
        """The game may yet move the path, or add more points."""
        self._c.route.due, self._restored = True, False

    def update(self) -> None:
        """Does what `route.due` was set for."""
        if self._restored:
            self._c.route.due = self._restored = False
            self._find_restored_points()
        else:
            self.watch()

    def follow(self, points: list[Vector]) -> None:
        self._points, self._c.route.path = points, 0
        self._keep_in_the_world()
        if self._restored:
            self._c.route.due = self._restored = False
        if self._animator and (points or self._animator._route[0]):
            self._animator.follow_path(map(Space(self._c).point_in, points))

    def _keep_in_the_world(self) -> None:
        """For C, which places them again whenever up changes."""
        self._local = self._c.route.points = ffi.new("mm_vec3[]", self._points) if self._points else ffi.NULL

    def _read(self) -> None:
        source = self._source
        if not source:
            self.follow(self._points)
        elif self._c.route.agent:
            self.follow(list(source.get_current_navigation_path()) if source.is_inside_tree() else [])
        else:
            seen = self._c.body.seen
            start = Space(self._c).point_out(
                geometry.scaled((seen.x, seen.y, seen.z), 1 / self._c.body.scale)
            )
            local = _joined(source, _curve_points(source), start)
            self.follow([source.to_global(point) for point in local])
            self._anchor(source, local)

    def _anchor(self, path: Object, local: list[Vector]) -> None:
        self._local = self._c.route.points = ffi.new("mm_vec3[]", local)
        self._c.route.path = path.get_instance_id() if local else 0
        lib.matcher_follow_path(self._c)

    def prepare_to_save(self) -> None:
        """The character saves the points that it was given, which C may have moved since."""
        if self._animator and self._c.route.points:
            route = self._animator._handle.input.route
            points = [(point.x, point.y, point.z) for point in route.points[0 : route.count]]
            self._animator._route = points, self._animator._route[1]

    def adopt_restored(self, animator: Animator) -> None:
        """The game may put the path back after this, so the points are looked for on it later."""
        self._points = list(map(Space(self._c).point_out, animator._route[0]))
        self._c.route.path = 0
        self._keep_in_the_world()
        if self._source and not self._c.route.agent:
            self._c.route.due = self._restored = True

    def _find_restored_points(self) -> None:
        """Points of another shape came from `follow_path`, and stay where they are."""
        path, points = self._source, self._points
        if not (path and points and (local := _curve_points(path))):
            return
        local = _joined(path, local, points[0]) if path.get_curve().is_closed() else local[-len(points) :]
        if len(local) == len(points):
            start = path.to_global(local[0])
            spans = [(math.dist(start, path.to_global(local[i])), i) for i in (len(local) // 2, -1)]
            if all(math.isclose(span, math.dist(points[0], points[i]), abs_tol=0.01) for span, i in spans):
                self._anchor(path, local)


def _curve_points(path: Object) -> list[Vector]:
    curve = path.get_curve()
    if not (path.is_inside_tree() and curve and curve.get_point_count()):
        return []
    return list(curve.tessellate_even_length(8, _SPACING) or [curve.get_point_position(0)])


def _joined(path: Object, local: list[Vector], start: Vector) -> list[Vector]:
    """From the point that is nearest to `start`, which is in the world. A closed curve is walked once."""
    if not local:
        return []
    nearest = min(range(len(local)), key=lambda index: math.dist(path.to_global(local[index]), start))
    return local[nearest:] + (local[1 : nearest + 1] if path.get_curve().is_closed() else [])
