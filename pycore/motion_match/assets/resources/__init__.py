"""Godot's own files: scenes, animation libraries and animations, as text or binary.

Godot runs a file's scripts as it loads it, so these are never handed to Godot. They are parsed here as data.
"""
