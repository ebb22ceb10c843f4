"""Motion matching and cel graphs for Godot 4. This package needs no engine."""

from motion_match.baking import bake
from motion_match.errors import MotionMatchError
from motion_match.runtime.database import Database, load
from motion_match.runtime.pose import Pose

__all__ = ["Database", "MotionMatchError", "Pose", "bake", "load"]
