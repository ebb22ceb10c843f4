"""The Godot executable, seen from outside: finding it, fetching it, and setting up its projects."""

from motion_match.engine.finding import find_godot

__all__ = ["find_godot"]
