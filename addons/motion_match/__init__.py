"""Motion Match inside Godot. This folder is imported as `addons.motion_match`."""
