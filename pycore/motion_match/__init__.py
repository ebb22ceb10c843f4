"""Motion matching and cel graphs for Godot 4. This package needs no engine."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from motion_match.base.errors import MotionMatchError, MotionMatchWarning
from motion_match.base.files import StrPath
from motion_match.cels import CelBatch, CelGraph, CelState
from motion_match.runtime.character import Character
from motion_match.runtime.crowd import Crowd
from motion_match.runtime.database import Database, load
from motion_match.runtime.events import ActionResult, Event
from motion_match.runtime.ledges import Ledge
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


def bake(source: StrPath | Sequence[StrPath], *, assets: StrPath | None = None) -> Database:
    """Bakes a profile, or animation files with a guessed one.

    `assets` is another folder to find models in.
    """
    from motion_match.baker import pipeline  # Here, so that a game which never bakes never loads numpy.

    return pipeline.bake(source, assets=assets)


__all__ = [
    "ActionResult",
    "CelBatch",
    "CelGraph",
    "CelState",
    "Character",
    "Crowd",
    "Database",
    "Event",
    "Ledge",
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
