"""Cel graphs in Godot."""

from addons.motion_match.nodes.cels.followers import CelLayer, CelSlice
from addons.motion_match.nodes.cels.node import CelGraphNode
from addons.motion_match.nodes.cels.resource import CelGraphResource

__all__ = ["CelGraphNode", "CelGraphResource", "CelLayer", "CelSlice"]
