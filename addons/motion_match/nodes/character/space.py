"""Between the game's world and a matcher's core, which has the lengths of its bake and +Y for up."""

from collections.abc import Sequence
from typing import Any

from addons.motion_match.native._addon import lib
from motion_match._native.character import vector
from motion_match.runtime.skeleton import Vector


class Space:
    def __init__(self, native: Any) -> None:
        self._c = native

    def point_in(self, point: Sequence[float]) -> Vector:
        return vector(lib.matcher_point_in(self._c, tuple(point)))

    def vector_in(self, direction: Sequence[float]) -> Vector:
        return vector(lib.matcher_vector_in(self._c, tuple(direction)))

    def point_out(self, point: Sequence[float]) -> Vector:
        return vector(lib.matcher_point_out(self._c, tuple(point)))

    def vector_out(self, direction: Sequence[float]) -> Vector:
        return vector(lib.matcher_vector_out(self._c, tuple(direction)))
