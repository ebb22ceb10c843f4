"""Python classes as Godot classes. Importing this calls nothing in the engine. See docs/bridge.md."""

from addons.motion_match.bridge.callables import defer
from addons.motion_match.bridge.classes import Node, Node2D, Node3D, RefCounted, Resource
from addons.motion_match.bridge.engine import push_error, push_warning
from addons.motion_match.bridge.loaders import FileLoader, read_file
from addons.motion_match.bridge.members import (
    Notification,
    export,
    export_node,
    native,
    notified,
    signal,
    virtual,
)
from addons.motion_match.bridge.objects import Object
from addons.motion_match.bridge.properties import Hint, Property, Usage
from addons.motion_match.bridge.registry import exposed
from addons.motion_match.bridge.values import (
    Color,
    NodePath,
    Quaternion,
    Rect2,
    StringName,
    Transform3D,
    Vector2,
    Vector2i,
    Vector3,
)

__all__ = [
    "Color",
    "FileLoader",
    "Hint",
    "Node",
    "Node2D",
    "Node3D",
    "NodePath",
    "Notification",
    "Object",
    "Property",
    "Quaternion",
    "Rect2",
    "RefCounted",
    "Resource",
    "StringName",
    "Transform3D",
    "Usage",
    "Vector2",
    "Vector2i",
    "Vector3",
    "defer",
    "export",
    "export_node",
    "exposed",
    "native",
    "notified",
    "push_error",
    "push_warning",
    "read_file",
    "signal",
    "virtual",
]
