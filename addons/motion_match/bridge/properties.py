"""What Godot is told about a property, an argument or a result, worked out from a Python type."""

import collections.abc
import enum
import functools
import re
import types
import typing
from dataclasses import dataclass
from typing import Any

from addons.motion_match.bridge import values, variants
from addons.motion_match.bridge.engine import name_pointer, string_pointer
from addons.motion_match.bridge.objects import Object, singleton
from motion_match.base.errors import MotionMatchError


class Hint(enum.IntEnum):
    """Godot's PropertyHint. Its other values may be given as numbers."""

    NONE = 0
    RANGE = 1
    ENUM = 2
    ENUM_SUGGESTION = 3
    FLAGS = 6
    LAYERS_3D_PHYSICS = 11
    LAYERS_3D_NAVIGATION = 12
    FILE = 13
    RESOURCE_TYPE = 17
    MULTILINE_TEXT = 18
    NODE_PATH_VALID_TYPES = 26
    ARRAY_TYPE = 31
    NODE_TYPE = 34


class Usage(enum.IntFlag):
    """Godot's PropertyUsageFlags."""

    NONE = 0
    STORAGE = 2
    EDITOR = 4
    DEFAULT = 6
    CLASS_IS_ENUM = 1 << 16
    NIL_IS_VARIANT = 1 << 17
    READ_ONLY = 1 << 28


_TYPES: dict[Any, int] = {
    Any: variants.NIL,
    object: variants.NIL,
    bool: variants.BOOL,
    int: variants.INT,
    float: variants.FLOAT,
    bytes: variants.BYTES,
    list: variants.ARRAY,
    dict: variants.DICTIONARY,
    collections.abc.Callable: variants.CALLABLE,
    list[str]: variants.variant_type("PACKED_STRING_ARRAY"),
    list[int]: variants.variant_type("PACKED_INT32_ARRAY"),
    list[float]: variants.variant_type("PACKED_FLOAT32_ARRAY"),
    list[values.Vector2]: variants.variant_type("PACKED_VECTOR2_ARRAY"),
    list[values.Vector3]: variants.variant_type("PACKED_VECTOR3_ARRAY"),
    **variants.TEXTS,
    **variants.TUPLES,
}


@dataclass
class Property:
    """A named, typed value. `_get_property_list` returns these."""

    name: str
    kind: Any
    hint: int = Hint.NONE
    hint_string: str = ""
    usage: int = Usage.DEFAULT

    def __post_init__(self) -> None:
        if isinstance(self.kind, types.UnionType):
            choices = [kind for kind in typing.get_args(self.kind) if kind is not types.NoneType]
            self.kind = choices[0] if len(choices) == 1 and _derives(choices[0], Object) else Any
        self.is_enum = _derives(self.kind, enum.IntEnum)
        if self.is_enum or _derives(self.kind, Object):
            self.variant_type = variants.INT if self.is_enum else variants.OBJECT
        elif (found := _TYPES.get(self.kind, _TYPES.get(typing.get_origin(self.kind)))) is not None:
            self.variant_type = found
        else:
            raise TypeError(f"{self.name}: Godot has no type like {self.kind}")

    @property
    def is_collection(self) -> bool:
        return self.variant_type >= variants.DICTIONARY  # Godot numbers them last.

    def checked(self, value: Any, label: str) -> Any:
        """The value as the declared type. Godot checks Variant types, but neither classes nor enums."""
        if self.is_enum:
            if value not in list(self.kind):
                raise MotionMatchError(f"{label}: {value} is not one of {', '.join(constants(self.kind))}.")
            return self.kind(value)
        if self.variant_type == variants.OBJECT and value is not None and not isinstance(value, self.kind):
            raise MotionMatchError(f"{label}: this needs a {self.kind.__name__}, not a {value.get_class()}.")
        return value

    def describe(self, info: Any, owner: str) -> None:
        """Fills a GDExtensionPropertyInfo."""
        class_name, usage, hint = "", self.usage, (Hint.NONE, "")
        if self.is_enum:
            class_name, usage = f"{owner}.{self.kind.__name__}", usage | Usage.CLASS_IS_ENUM
            hint = Hint.ENUM, ",".join(f"{m.name.replace('_', ' ').title()}:{m.value}" for m in self.kind)
        elif self.variant_type == variants.OBJECT:
            class_name = self.kind.__name__
            hint = _object_hint(self.kind), class_name
        elif self.variant_type == variants.NIL:
            usage |= Usage.NIL_IS_VARIANT
        info.type, info.usage, info.hint = self.variant_type, usage, self.hint or hint[0]
        info.name, info.class_name = name_pointer(self.name), name_pointer(class_name)
        info.hint_string = string_pointer(self.hint_string if self.hint else hint[1])


def constants(kind: type[enum.IntEnum]) -> dict[str, int]:
    """An enum's members as Godot names them: `Playback.DIRECT` is PLAYBACK_DIRECT."""
    prefix = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind.__name__).upper()
    return {f"{prefix}_{member.name}": member.value for member in kind}


def _derives(kind: Any, base: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, base)


@functools.cache
def _object_hint(kind: type) -> Hint:
    classes = singleton("ClassDB")
    known = next(base.__name__ for base in kind.__mro__ if classes.class_exists(base.__name__))
    if classes.is_parent_class(known, "Resource"):
        return Hint.RESOURCE_TYPE
    return Hint.NODE_TYPE if classes.is_parent_class(known, "Node") else Hint.NONE
