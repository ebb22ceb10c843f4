"""Motion matching and cel graphs for Godot 4. This package needs no engine."""

from motion_match.errors import MotionMatchError

__all__ = ["MotionMatchError"]
