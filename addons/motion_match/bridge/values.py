"""Godot's value types, as Python holds them. They carry data and do no arithmetic."""

from typing import NamedTuple


class StringName(str):
    """Declares a StringName. Any `str` may be given where one is wanted."""

    __slots__ = ()


class NodePath(str):
    """Declares a NodePath. Any `str` may be given where one is wanted."""

    __slots__ = ()


class Vector2(NamedTuple):
    x: float = 0.0
    y: float = 0.0


class Vector2i(NamedTuple):
    x: int = 0
    y: int = 0


class Rect2(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0


class Vector3(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


class Quaternion(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0


class Color(NamedTuple):
    r: float = 0.0
    g: float = 0.0
    b: float = 0.0
    a: float = 1.0


class Transform3D(NamedTuple):
    """The basis row by row, as Godot stores it, then the origin."""

    xx: float = 1.0
    xy: float = 0.0
    xz: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    yz: float = 0.0
    zx: float = 0.0
    zy: float = 0.0
    zz: float = 1.0
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
