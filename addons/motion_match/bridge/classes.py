"""Godot's classes. Any may be imported from here by name; those written out can also be checked by mypy."""

from typing import Any

from addons.motion_match.bridge.objects import Object


class RefCounted(Object):
    """Freed with its last reference."""


class FileAccess(RefCounted):
    """Reads and writes files, packed ones included."""


class Resource(RefCounted):
    """Data that scenes share."""


class ResourceFormatLoader(RefCounted):
    """Loads one kind of file. `FileLoader` is the short way to write one."""


class AnimationNodeExtension(Resource):
    """A node of an AnimationTree's graph."""


class Node(Object):
    """A part of a scene."""


class Node2D(Node):
    """A node with a 2D transform."""


class Node3D(Node):
    """A node with a 3D transform."""


class SkeletonModifier3D(Node3D):
    """Changes the pose of its parent skeleton, after animation."""


def __getattr__(name: str) -> Any:
    if not name[:1].isupper():
        raise AttributeError(name)
    return globals().setdefault(name, type(name, (Object,), {"__module__": __name__}))
