"""Godot, seen from outside: finding it, fetching it, installing into its projects, and shipping them."""

from motion_match.godot.finding import find_godot

__all__ = ["find_godot"]
