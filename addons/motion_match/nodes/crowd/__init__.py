"""Crowds of characters that have no nodes of their own."""

from addons.motion_match.nodes.crowd.node import MotionCrowd3D

__all__ = ["MotionCrowd3D"]
