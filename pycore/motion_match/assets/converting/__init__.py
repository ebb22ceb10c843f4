"""Formats that we do not read ourselves are turned into GLB by the programs that Godot's import uses."""
