"""The engine's objects, seen from Python. Any method is called by its Godot name."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from addons.motion_match.bridge import variants
from addons.motion_match.bridge.engine import Held, gd, name_pointer, require_engine
from addons.motion_match.native._addon import ffi, lib

# The Python side of each live object of an exposed class, by instance id.
instances: dict[int, "Object"] = {}
# Our own classes are made directly, since ClassDB refuses to make an internal one.
constructors: dict[type, Callable[[], Any]] = {}

_POSTINITIALIZE = 0
_REFERENCE_COUNTED = 1 << 63


class _EngineClass(type):
    """Makes a class stand for Godot's: calling it makes an object, and its attributes are Godot's too."""

    def __call__(cls) -> Any:
        require_engine()
        own = constructors.get(cls)
        if not (pointer := own() if own else gd.classdb_construct_object2(name_pointer(cls.__name__))):
            raise TypeError(f"Godot cannot make a {cls.__name__}")
        variants.call_object(pointer, "notification", [_POSTINITIALIZE])
        held = Held()
        lib.gd_wrap(held.variant, variants.OBJECT, ffi.new("void **", pointer))
        return variants.read(held.variant)

    def __instancecheck__(cls, value: object) -> bool:
        if type.__instancecheck__(cls, value):
            return True
        return isinstance(type(value), _EngineClass) and bool(value) and value.is_class(cls.__name__)  # type: ignore[attr-defined]

    def __getattr__(cls, name: str) -> Any:
        """A constant, a method of the singleton, or a static method."""
        if name.startswith("_"):
            raise AttributeError(name)
        require_engine()
        return _class_member(cls.__name__, name)


@functools.cache
def _class_member(owner: str, name: str) -> Any:
    classes = singleton("ClassDB")
    if name.isupper() and classes.class_has_integer_constant(owner, name):
        return classes.class_get_integer_constant(owner, name)
    if not classes.class_has_method(owner, name):
        raise AttributeError(f"{owner} has no method or constant {name}")
    if singleton("Engine").has_singleton(owner):
        return getattr(singleton(owner), name)
    return functools.partial(classes.class_call_static, owner, name)


class Object(metaclass=_EngineClass):
    """A Godot object. It is false once freed, and keeps a RefCounted alive. Compare with `==`, not `is`."""

    __slots__ = ("__dict__", "_instance_id", "_reference")
    _instance_id: int
    _reference: Held | None

    internal: ClassVar[bool] = False
    """Keeps the class out of the editor and of users' scripts."""
    native_state: ClassVar[str | None] = None
    """The name of a C struct. Each object gets one, zeroed, as `self.native`."""
    native_notification: ClassVar[Any] = None
    """A C function that hears every notification, before Python does."""
    dynamic_prefix: ClassVar[str | None] = None
    """Properties whose names start with this go to `_get`, `_set` and `_get_property_list`."""

    if TYPE_CHECKING:
        native: Any
        native_instance: Any

    def call(self, method: str, *arguments: Any) -> Any:
        """Calls a method through the engine."""
        require_engine()
        if not (pointer := gd.object_get_instance_from_id(self._instance_id)):
            raise ReferenceError(f"{method}() was called on a Godot object that has been freed")
        return variants.call_object(pointer, method, arguments)

    def update_configuration_warnings(self) -> None:
        """Only the editor shows them, so a game is spared the call."""
        if _is_editor():
            self.call("update_configuration_warnings")

    def _collection_lent(self) -> None:
        """A script has read a collection property. From now on, C should call `gd_notice_edits`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} has no attribute {name}")
        return functools.partial(self.call, name)

    def __bool__(self) -> bool:
        return bool(gd.object_get_instance_from_id(self._instance_id))

    def __eq__(self, other: object) -> bool:
        return getattr(other, "_instance_id", None) == self._instance_id

    def __hash__(self) -> int:
        return hash(self._instance_id)

    def __repr__(self) -> str:
        return f"<{self.get_class() if self else 'freed object'} {self._instance_id}>"


def handle(kind: type[Object], instance_id: int, reference: Held | None = None) -> Object:
    """Stands for an object that exists already."""
    result = object.__new__(kind)
    result._instance_id, result._reference = instance_id, reference
    return result


@functools.cache
def singleton(name: str) -> Object:
    """One of the engine's singletons."""
    return handle(Object, gd.object_get_instance_id(gd.global_get_singleton(name_pointer(name))))


@functools.cache
def _is_editor() -> bool:
    return bool(singleton("Engine").is_editor_hint())


@functools.cache
def _class_tag(name: str) -> Any:
    return gd.classdb_get_class_tag(name_pointer(name))


def is_of(value: Object, *engine_classes: str) -> bool:
    """As `is_class` for any of Godot's own classes, and several times as quick."""
    pointer = gd.object_get_instance_from_id(value._instance_id)
    return any(gd.object_cast_to(pointer, _class_tag(name)) for name in engine_classes)


def _read_object(variant: Any) -> Object | None:
    instance_id = gd.variant_get_object_instance_id(variant)
    if not instance_id or not gd.object_get_instance_from_id(instance_id):
        return None
    own = instances.get(instance_id)
    if not instance_id & _REFERENCE_COUNTED:
        return handle(Object, instance_id) if own is None else own
    if own is None:
        return handle(Object, instance_id, Held(variant))
    # An object that held a reference to itself would never be freed, so a twin with its attributes holds it.
    twin = handle(type(own), instance_id, Held(variant))
    twin.__dict__ = own.__dict__
    return twin


def _write_object(variant: Any, value: Object) -> None:
    pointer = gd.object_get_instance_from_id(value._instance_id)
    lib.gd_wrap(variant, variants.OBJECT, ffi.new("void **", pointer))


variants.readers[variants.OBJECT] = _read_object
variants.writers[Object] = _write_object
