"""Lets the editor's debugger tab reach a game that the editor is running."""

from addons.motion_match.bridge import Node
from addons.motion_match.bridge.classes import EngineDebugger, ResourceLoader

_SCRIPT = "res://addons/motion_match/debugging/remote.gd"


def listen(parent: Node) -> None:
    """Does nothing in a game that no editor is attached to."""
    if EngineDebugger.is_active() and ResourceLoader.exists(_SCRIPT):
        parent.add_child(ResourceLoader.load(_SCRIPT).new())
