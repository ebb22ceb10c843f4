"""Makes and frees the Python side of exposed objects, and passes the engine's calls on to it."""

from typing import Any

from addons.motion_match.bridge import loans, methods, objects, variants
from addons.motion_match.bridge.engine import address, gd, hook, name_pointer, report
from addons.motion_match.bridge.members import Notification
from addons.motion_match.bridge.objects import Object
from addons.motion_match.bridge.registry import registered
from addons.motion_match.native._addon import ffi, lib

# By the address of its gd_instance: the object, and the memory that C is using.
_live: dict[int, tuple[Object, Any, Any]] = {}
_property_lists: dict[int, Any] = {}


def _find(instance: Any) -> Object:
    return _live[address(instance)][0]


def _up_to_date(instance: Any) -> Object:
    """With what scripts have done to its collections. A bad edit does not stop the call that found it."""
    self = _find(instance)
    if instance.loan_count:
        try:
            loans.reconcile(self)
        except Exception as error:
            report(error)
    return self


@hook
def on_create(c_class: Any, postinitialize: int) -> Any:
    exposed = registered[address(c_class)]
    pointer = gd.classdb_construct_object2(name_pointer(exposed.engine_base.__name__))
    self = objects.handle(exposed.kind, gd.object_get_instance_id(pointer))
    state = ffi.new(ffi.typeof(exposed.state), exposed.state[0]) if exposed.state else ffi.NULL
    instance = ffi.new("gd_instance *", [pointer, state, exposed.c])
    self.native, self.native_instance = state, instance
    _live[address(instance)] = self, instance, state
    objects.instances[self._instance_id] = self
    gd.object_set_instance(pointer, name_pointer(exposed.name), instance)
    try:
        for member in exposed.collections:
            if member.default:
                variants.write(member.variant(self), member.default, member.about.variant_type)
            else:
                lib.gd_convert(member.variant(self), member.about.variant_type, ffi.NULL)
        exposed.kind.__init__(self)
    except Exception as error:  # The engine cannot cope with getting no object.
        report(error)
    if postinitialize:
        self.notification(0)
    return pointer


@hook
def on_free(c_class: Any, instance: Any) -> None:
    self = _find(instance)
    for member in registered[address(c_class)].collections:
        lib.gd_destroy_all(member.variant(self), 1)
    del _live[address(instance)]
    del objects.instances[self._instance_id]
    self.__dict__.clear()


@hook
def on_call(instance: Any, key: int, arguments: Any, result: Any) -> None:
    self = _up_to_date(instance)
    methods.bound[key].run(self, arguments, result)
    loans.reconcile(self)


@hook
def on_notification(instance: Any, what: int) -> None:
    listeners = registered[address(instance.type)].listeners.get(what, ())
    self = _find(instance) if what == Notification.PREDELETE else _up_to_date(instance)
    for listener in listeners:
        listener(self)


@hook
def on_set(instance: Any, name: Any, value: Any) -> bool:
    return bool(_find(instance)._set(_text(name), variants.read(value)))


@hook
def on_get(instance: Any, name: Any, result: Any) -> bool:
    return _answer(instance, "_get", name, result)


@hook
def on_get_default(instance: Any, name: Any, result: Any) -> bool:
    return _answer(instance, "_property_get_revert", name, result)


@hook
def on_list_properties(instance: Any, count: Any) -> Any:
    count[0] = 0
    self = _find(instance)
    if not (properties := self._get_property_list()):
        return ffi.NULL
    infos = ffi.new("GDExtensionPropertyInfo[]", len(properties))
    for i, about in enumerate(properties):
        about.describe(infos + i, type(self).__name__)
    _property_lists[address(infos)] = infos
    count[0] = len(properties)
    return infos


@hook
def on_free_properties(_instance: Any, infos: Any, _count: int) -> None:
    _property_lists.pop(address(infos), None)


def _answer(instance: Any, method: str, name: Any, result: Any) -> bool:
    value = getattr(_find(instance), method, lambda _: None)(_text(name))
    if value is not None:
        gd.variant_destroy(result)
        variants.write(result, value)
    return value is not None


def _text(characters: Any) -> str:
    return str(ffi.string(characters).decode(errors="replace"))
