"""The classes that a project gets. Every module here is imported when Godot starts."""
