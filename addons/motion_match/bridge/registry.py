"""Turns `@exposed` classes into Godot classes."""

import enum
import inspect
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from addons.motion_match.bridge import classes, methods
from addons.motion_match.bridge.engine import address, gd, link, name_pointer, string_pointer
from addons.motion_match.bridge.members import Export, NodeExport, Notification, Signal
from addons.motion_match.bridge.objects import Object, constructors, singleton
from addons.motion_match.bridge.properties import Property, constants
from addons.motion_match.native._addon import ffi, lib

C = TypeVar("C", bound=type[Object])

# These are driven by notifications, not as virtuals, which a user's script on the node would replace.
_CALLBACKS = {
    "_enter_tree": Notification.ENTER_TREE,
    "_exit_tree": Notification.EXIT_TREE,
    "_ready": Notification.READY,
}
_FRAME_CALLBACKS = {"_process": Notification.PROCESS, "_physics_process": Notification.PHYSICS_PROCESS}

declared: list[type[Object]] = []
registered: dict[int, "ExposedClass"] = {}  # By the address of its gd_class.


def exposed(kind: C) -> C:
    """Makes a class known to Godot, under its own name, when the engine starts."""
    declared.append(kind)
    return kind


def _listeners(name: str, method: Callable[..., None]) -> Iterator[tuple[int, Callable[[Any], None]]]:
    if name in _FRAME_CALLBACKS:
        yield Notification.READY, lambda node: node.call(f"set{name}", True)
        yield _FRAME_CALLBACKS[name], lambda node: method(node, node.call(f"get{name}_delta_time"))
    elif name in _CALLBACKS:
        yield _CALLBACKS[name], method
    for notification in method.__dict__.get("notifications", ()):
        yield notification, method


class ExposedClass:
    """One class as the engine knows it."""

    def __init__(self, kind: type[Object]) -> None:
        self.kind, self.name = kind, kind.__name__
        lineage = [base for base in kind.__mro__ if base is Object or base.__module__ == classes.__name__]
        self.engine_base = lineage[0]
        self.parent = next(base for base in kind.__mro__[1:] if base in declared or base in lineage)
        self.members = {
            name: member
            for base in reversed(kind.__mro__)
            if base not in self.engine_base.__mro__
            for name, member in vars(base).items()
        }
        self.listeners: dict[int, list[Callable[[Any], None]]] = {}
        for name, member in self.members.items():
            if inspect.isfunction(member):
                for notification, listener in _listeners(name, member):
                    self.listeners.setdefault(notification, []).append(listener)
        fields = [m for m in self.members.values() if isinstance(m, Export) and m.field]
        self.collections = [member for member in fields if member.about.is_collection]
        self.state = methods.fresh_state(kind, fields) if kind.native_state else None
        self._enums: set[type] = set()
        self._memory: list[Any] = []
        self._checks_names = not singleton("OS").has_feature("template")  # Its author has been told already.
        self.c = self._c_class()

    def register(self) -> None:
        """Adds the class and its own members to ClassDB."""
        if singleton("ClassDB").class_exists(self.name):
            raise TypeError(f"Godot already has a class called {self.name}")
        info = ffi.new("GDExtensionClassCreationInfo5 *")
        info.is_exposed = not self.kind.internal
        info.create_instance_func, info.free_instance_func = lib.on_create, lib.on_free
        # Godot asks every class of an object's lineage for its list.
        if self.kind.dynamic_prefix and not getattr(self.parent, "dynamic_prefix", None):
            info.get_property_list_func = lib.on_list_properties
            info.free_property_list_func = lib.on_free_properties
        lib.gd_serve_class(info, self.c)
        gd.classdb_register_extension_class5(*self._target(), name_pointer(self.parent.__name__), info)
        registered[address(self.c)] = self
        constructors[self.kind] = lambda: lib.on_create(self.c, False)

        inherited = {name for base in self.parent.__mro__ for name in vars(base)}
        own = {name: m for name, m in self.members.items() if name not in inherited and name[0] != "_"}
        group = ""
        for name, member in own.items():
            if isinstance(member, Export):
                if member.group != group:
                    self._start_group(group := member.group)
                self._add_property(member)
                if isinstance(member, NodeExport):
                    self._add_property(member.path)
            elif isinstance(member, Signal):
                self._add_signal(member)
            elif inspect.isfunction(member):
                self._add_method(methods.from_function(self.name, name, member))
            elif isinstance(member, type) and issubclass(member, enum.IntEnum):
                self._add_enum(member)
            elif isinstance(member, int) and name.isupper():
                self._add_constant("", name, member)

    def _target(self) -> tuple[Any, Any]:
        return link.library, name_pointer(self.name)

    def _keep(self, c_type: str, contents: Any) -> Any:
        self._memory.append(ffi.new(c_type, contents))
        return self._memory[-1]

    def _c_class(self) -> Any:
        virtuals = [
            (name_pointer(name)[0], methods.from_function(self.name, name, member).binding)
            for name, member in self.members.items()
            if inspect.isfunction(member)
            and ("is_virtual" in member.__dict__ or name == "_get_configuration_warnings")
        ]
        c = ffi.new("gd_class *")
        c.virtuals, c.virtual_count = self._keep("gd_virtual[]", virtuals), len(virtuals)
        c.notifications = self._keep("int32_t[]", list(self.listeners))
        c.notification_count = len(self.listeners)
        if self.kind.native_notification:
            c.notify = ffi.addressof(lib, self.kind.native_notification.__name__)
        if self.kind.dynamic_prefix:
            c.dynamic_prefix = self._keep("char[]", self.kind.dynamic_prefix.encode())
        return c

    def _start_group(self, group: str) -> None:
        gd.classdb_register_extension_class_property_group(
            *self._target(), string_pointer(group), string_pointer("")
        )

    def _add_property(self, member: Export[Any]) -> None:
        pair = methods.accessors(self.kind, member)
        for method in pair:
            self._add_method(method)
        info = ffi.new("GDExtensionPropertyInfo *")
        member.about.describe(info, self.name)
        gd.classdb_register_extension_class_property(
            *self._target(), info, *(name_pointer(method.name) for method in pair)
        )

    def _add_signal(self, member: Signal) -> None:
        self._add_enums_of(member.arguments)
        infos = ffi.new("GDExtensionPropertyInfo[]", len(member.arguments))
        for i, about in enumerate(member.arguments):
            about.describe(infos + i, self.name)
        gd.classdb_register_extension_class_signal(
            *self._target(), name_pointer(member.name), infos, len(infos)
        )

    def _add_method(self, method: methods.Method) -> None:
        if self._checks_names and singleton("ClassDB").class_has_method(
            self.engine_base.__name__, method.name
        ):
            raise TypeError(f"{method.label} would hide the method of {self.engine_base.__name__}")
        self._add_enums_of([*method.arguments, *filter(None, [method.result])])
        method.register()

    def _add_enums_of(self, properties: list[Property]) -> None:
        for about in properties:
            if about.is_enum:
                self._add_enum(about.kind)

    def _add_enum(self, kind: type[enum.IntEnum]) -> None:
        if kind not in self._enums:
            self._enums.add(kind)
            for name, value in constants(kind).items():
                self._add_constant(kind.__name__, name, value)

    def _add_constant(self, enum_name: str, name: str, value: int) -> None:
        gd.classdb_register_extension_class_integer_constant(
            *self._target(), name_pointer(enum_name), name_pointer(name), value, False
        )
