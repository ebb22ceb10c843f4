"""Cel graphs: from drivers, numbers that the game sets, to the cel that a 2D character shows."""

from motion_match.cels.batch import CelBatch
from motion_match.cels.graph import CelGraph
from motion_match.cels.state import CelState, TraceStep

__all__ = ["CelBatch", "CelGraph", "CelState", "TraceStep"]
