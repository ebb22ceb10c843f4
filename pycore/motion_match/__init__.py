"""Motion matching and cel graphs for Godot 4. This package needs no engine."""

import importlib
from typing import TYPE_CHECKING

from motion_match.baking import bake
from motion_match.cels import CelBatch, CelGraph, CelState
from motion_match.errors import MotionMatchError, MotionMatchWarning
from motion_match.runtime.character import Character
from motion_match.runtime.crowd import Crowd
from motion_match.runtime.database import Database, load
from motion_match.runtime.events import ActionResult, Event
from motion_match.runtime.matcher import Matcher
from motion_match.runtime.pose import Pose
from motion_match.runtime.search_index import SearchIndex
from motion_match.runtime.trajectory import Trajectory

if TYPE_CHECKING:
    from motion_match.runtime.debugging.recorder import Recorder
    from motion_match.runtime.debugging.recording import Recording
    from motion_match.runtime.debugging.replay import Replay
else:

    def __getattr__(name):
        """A game that does not debug does not wait for the debugger to load."""
        if name in ("Recorder", "Recording", "Replay"):
            return getattr(importlib.import_module(f"{__name__}.runtime.debugging.{name.lower()}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "ActionResult",
    "CelBatch",
    "CelGraph",
    "CelState",
    "Character",
    "Crowd",
    "Database",
    "Event",
    "Matcher",
    "MotionMatchError",
    "MotionMatchWarning",
    "Pose",
    "Recorder",
    "Recording",
    "Replay",
    "SearchIndex",
    "Trajectory",
    "bake",
    "load",
]
