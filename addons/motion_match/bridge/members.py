"""What a class body declares: `export`, `signal`, `native`, `virtual` and `notified`."""

import copy
import enum
import functools
from collections.abc import Callable, Sequence
from typing import Any, Generic, Self, TypeVar, overload

from addons.motion_match.bridge import loans, variants
from addons.motion_match.bridge.objects import Object
from addons.motion_match.bridge.properties import Hint, Property, Usage
from addons.motion_match.bridge.values import NodePath
from addons.motion_match.native._addon import ffi

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Notification(enum.IntEnum):
    """The commonest of Godot's notifications. Others may be given as numbers."""

    PREDELETE = 1
    ENTER_TREE = 10
    EXIT_TREE = 11
    READY = 13
    PAUSED = 14
    UNPAUSED = 15
    PHYSICS_PROCESS = 16
    PROCESS = 17
    PARENTED = 18
    UNPARENTED = 19
    INTERNAL_PROCESS = 25
    INTERNAL_PHYSICS_PROCESS = 26
    POST_ENTER_TREE = 27


class Export(Generic[T]):
    """A property that Godot sees. `export` makes one."""

    is_stored = True
    """If not, it is worked out whenever it is read."""

    def __init__(self, about: Property, default: Any, group: str, field: str | None, setter: Any) -> None:
        self.about, self.group, self.field, self.setter = about, group, field, setter
        self.default = _zero(about) if default is None else default
        self.watchers: list[str] = []

    def __set_name__(self, owner: type, name: str) -> None:
        self.about.name = name

    def changed(self, method: F) -> F:
        """Decorates a method, with no arguments, to be called each time that the property is set."""
        self.watchers.append(method.__name__)
        return method

    def variant(self, instance: Object) -> Any:
        """The `gd_variant *` of a collection that lives in a field."""
        return ffi.addressof(instance.native, *str(self.field).split("."), "value")

    def tell_watchers(self, instance: Object) -> None:
        for name in self.watchers:
            getattr(instance, name)()

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: Object, owner: type) -> T: ...
    def __get__(self, instance: Object | None, owner: type) -> Any:
        if instance is None:
            return self
        if self.field and self.about.is_collection:
            return variants.read(self.variant(instance))
        if self.field:
            return self.about.checked(instance.call(f"get_{self.about.name}"), self.about.name)
        if self.about.name not in instance.__dict__:
            instance.__dict__[self.about.name] = (
                copy.copy(self.default) if self.about.is_collection else self.default
            )
        value = instance.__dict__[self.about.name]
        return (value or None) if self.about.variant_type == variants.OBJECT else value

    def __set__(self, instance: Object, value: T) -> None:
        if self.field:
            instance.call(f"set_{self.about.name}", value)
            return
        name = self.about.name
        instance.__dict__[name] = self.about.checked(value, f"{type(instance).__name__}.{name}")
        loans.end(instance, name)
        self.tell_watchers(instance)


def _zero(about: Property) -> Any:
    if about.variant_type in (variants.NIL, variants.OBJECT, variants.CALLABLE):
        return None
    return next(iter(about.kind)) if about.is_enum else about.kind()


def export(
    kind: type[T],
    default: T | None = None,
    *,
    range: tuple[float, ...] | str | None = None,
    unit: str = "",
    hint: int = Hint.NONE,
    hint_string: str = "",
    usage: int = Usage.DEFAULT,
    group: str = "",
    field: str | None = None,
    setter: Any = None,
) -> Export[T]:
    """Declares a property. One that holds an object is None while it is unset, or once that is freed.

    `range` is (least, most), (least, most, step) or Godot's own hint text; it guides the inspector only.
    With `field`, a path into `native_state`, the value lives in C and using it runs no Python. `setter`
    is then a C function to call in place of the plain write. A collection's field is a `gd_collection`,
    of which Python reads a copy.
    """
    if range is not None:
        hint, hint_string = Hint.RANGE, range if isinstance(range, str) else ",".join(map(str, range))
    if unit:
        hint_string = f"{hint_string},suffix:{unit}".lstrip(",")
    return Export(Property("", kind, hint, hint_string, usage), default, group, field, setter)


class NodeExport(Export[Any]):
    """A node for scripts, and a path for scenes. `export_node` makes one."""

    def __init__(self, kind: type[Object], group: str, choices: str) -> None:
        super().__init__(Property("", kind, usage=Usage.NONE), None, group, None, None)
        self.path = export(NodePath, hint=Hint.NODE_PATH_VALID_TYPES, hint_string=choices, group=group)

    def __set_name__(self, owner: type, name: str) -> None:
        def follow_path(instance: Object) -> None:
            instance.__dict__[name] = None
            self.tell_watchers(instance)

        self.about.name, self.path.about.name = name, f"{name}_path"
        self.path.watchers.append(f"_{name}_path_changed")
        setattr(owner, self.path.watchers[0], follow_path)

    def __get__(self, instance: Object | None, owner: type) -> Any:
        if instance is None or (node := instance.__dict__.get(self.about.name)):
            return self if instance is None else node
        if not (path := instance.__dict__.get(self.path.about.name)):
            return None
        node = instance.get_node_or_null(path) if path[0] != "/" or instance.is_inside_tree() else None
        return node if isinstance(node, self.about.kind) else None

    def __set__(self, instance: Object, node: Any) -> None:
        self.about.checked(node, f"{type(instance).__name__}.{self.about.name}")
        related = node and node.is_inside_tree() and instance.is_inside_tree()
        instance.__dict__[self.path.about.name] = instance.get_path_to(node) if related else NodePath()
        super().__set__(instance, node)


def export_node(kind: type[T], *, group: str = "", choices: Sequence[str] = ()) -> Export[T | None]:
    """Declares NAME, which holds a node or None, and NAME_path, which the inspector shows and scenes store.

    A scene that is saved while the add-on cannot start keeps a path, but would lose a stored node.
    `choices` narrows the classes that the inspector offers.
    """
    return NodeExport(kind, group, ",".join(choices) or kind.__name__)  # type: ignore[arg-type]


class BoundSignal:
    """One object's signal."""

    def __init__(self, instance: Object, name: str) -> None:
        self.emit = functools.partial(instance.call, "emit_signal", name)
        self.connect = functools.partial(instance.call, "connect", name)
        self.disconnect = functools.partial(instance.call, "disconnect", name)


class Signal:
    """A signal that Godot sees. `signal` makes one."""

    def __init__(self, arguments: list[Property]) -> None:
        self.arguments = arguments

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: Object, owner: type) -> BoundSignal:
        return BoundSignal(instance, self.name)


def signal(**arguments: Any) -> Signal:
    """Declares a signal, with the name and type of each argument."""
    return Signal([Property(name, kind) for name, kind in arguments.items()])


def native(function: Any) -> Callable[[F], F]:
    """Has a C `gd_function` carry out the method. The decorated one gives only its signature."""

    def declare(signature: F) -> F:
        @functools.wraps(signature)
        def call(self: Object, *arguments: Any) -> Any:
            return self.call(signature.__name__, *arguments)

        call.__dict__["c_function"] = function
        return call  # type: ignore[return-value]

    return declare


def virtual(method: F) -> F:
    """Overrides one of the engine's virtual methods. The annotations must be exactly Godot's."""
    method.__dict__["is_virtual"] = True
    return method


def notified(*notifications: int) -> Callable[[F], F]:
    """Decorates a method, with no arguments, to be called on these notifications."""

    def declare(method: F) -> F:
        method.__dict__["notifications"] = notifications
        return method

    return declare
