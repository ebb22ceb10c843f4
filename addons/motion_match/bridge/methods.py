"""Binds methods and accessors, so that the engine can call them."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from addons.motion_match.bridge import loans, variants
from addons.motion_match.bridge.engine import Held, gd, link, name_pointer
from addons.motion_match.bridge.members import Export
from addons.motion_match.bridge.objects import Object
from addons.motion_match.bridge.properties import Property
from addons.motion_match.native._addon import ffi, lib

_NORMAL_METHOD = 1
_FIELD_SIZES = {variants.BOOL: (1,), variants.INT: (4, 8), variants.FLOAT: (4, 8)} | {
    number: (4 * len(kind._fields),) for kind, number in variants.TUPLES.items()
}

# A binding's `python` is a place in this list, which also keeps its memory alive.
bound: list["Method"] = []


@dataclass
class Method:
    """One way in from the engine, carried out by C, by Python, or by one and then the other."""

    owner: str
    name: str
    arguments: list[Property]
    result: Property | None
    python: Callable[..., Any] | None
    defaults: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.label = f"{self.owner}.{self.name}"
        if len(self.arguments) > lib.GD_MAX_ARGUMENTS:
            raise TypeError(f"{self.label} has more than {lib.GD_MAX_ARGUMENTS} arguments")
        self._label = ffi.new("char[]", self.label.encode())
        self.binding = binding = ffi.new("gd_binding *")
        binding.python, binding.label = len(bound) if self.python else -1, self._label
        binding.returns = self.result is not None
        binding.result_type = self.result.variant_type if self.result else variants.NIL
        binding.argument_types = [argument.variant_type for argument in self.arguments]
        binding.argument_count, binding.default_count = len(self.arguments), len(self.defaults)
        self._held = [Held() for _ in self.defaults]
        optional = self.arguments[len(self.arguments) - len(self.defaults) :]
        for held, value, argument in zip(self._held, self.defaults, optional, strict=True):
            variants.write(held.variant, value, argument.variant_type)
        self._defaults = binding.defaults = ffi.new("gd_variant[]", [held.variant[0] for held in self._held])
        bound.append(self)

    def run(self, instance: Object, arguments: Any, result: Any) -> None:
        """Calls the Python function with the engine's Variants."""
        assert self.python
        given = [a.checked(variants.read(arguments[i]), self.label) for i, a in enumerate(self.arguments)]
        value = self.python(instance, *given)
        if self.result:
            variants.write(result, value, self.result.variant_type)

    def register(self) -> None:
        """Adds the method to its class."""
        count = len(self.arguments)
        properties = ffi.new("GDExtensionPropertyInfo[]", count + 1)
        for i, about in enumerate([*self.arguments, self.result] if self.result else self.arguments):
            about.describe(properties + i, self.owner)
        metadata = ffi.new("GDExtensionClassMethodArgumentMetadata[]", count + 1)
        defaults = ffi.new("void *[]", [default.variant for default in self._held])
        info = ffi.new("GDExtensionClassMethodInfo *")
        info.name, info.method_flags = name_pointer(self.name), _NORMAL_METHOD
        info.has_return_value, info.return_value_info = self.result is not None, properties + count
        info.argument_count, info.arguments_info, info.arguments_metadata = count, properties, metadata
        info.default_argument_count, info.default_arguments = len(self.defaults), defaults
        lib.gd_serve_method(info, self.binding)
        gd.classdb_register_extension_class_method(link.library, name_pointer(self.owner), info)


def from_function(owner: str, name: str, function: Callable[..., Any]) -> Method:
    """The method that a function's annotations describe."""
    plain = inspect.unwrap(function)  # `inspect.signature` is slow enough to delay a game's start.
    kinds = inspect.get_annotations(plain, eval_str=True)
    parameters = plain.__code__.co_varnames[1 : plain.__code__.co_argcount]
    if not kinds.keys() >= {"return", *parameters}:
        raise TypeError(f"{owner}.{name}: annotate its arguments and result, or start its name with _")
    c_function = function.__dict__.get("c_function")
    method = Method(
        owner,
        name,
        [Property(parameter, kinds[parameter]) for parameter in parameters],
        None if kinds["return"] is None else Property("", kinds["return"]),
        None if c_function else lambda instance, *arguments: getattr(instance, name)(*arguments),
        list(plain.__defaults__ or ()),
    )
    if c_function:
        method.binding.function = _pointer_to(c_function)
    return method


def accessors(owner: type[Object], member: Export[Any]) -> tuple[Method, Method]:
    """A property's setter and getter."""
    name = member.about.name
    argument = [Property("value", member.about.kind)]
    result = Property("", member.about.kind)
    if not member.field:
        getter: Callable[..., Any] = functools.partial(member.__get__, owner=owner)
        if result.is_collection and member.is_stored:
            getter = functools.partial(loans.lend, about=member.about)
        return (
            Method(owner.__name__, f"set_{name}", argument, None, member.__set__),
            Method(owner.__name__, f"get_{name}", [], result, getter),
        )
    tell = (lambda instance, _value: member.tell_watchers(instance)) if member.watchers else None
    pair = (
        Method(owner.__name__, f"set_{name}", argument, None, tell),
        Method(owner.__name__, f"get_{name}", [], result, None),
    )
    path = member.field.split(".")
    kind = ffi.typeof(owner.native_state)
    for step in path:
        kind = dict(kind.fields)[step].type
    sizes = (
        (ffi.sizeof("gd_collection"),) if result.is_collection else _FIELD_SIZES.get(result.variant_type, ())
    )
    if ffi.sizeof(kind) not in sizes:
        raise TypeError(f"{owner.__name__}.{name}: the field {member.field} cannot hold this type")
    for method, access in zip(pair, (lib.GD_WRITE_FIELD, lib.GD_READ_FIELD), strict=True):
        method.binding.access, method.binding.field_size = access, ffi.sizeof(kind)
        method.binding.field_offset = ffi.offsetof(owner.native_state, *path)
    if member.setter:
        pair[0].binding.function = _pointer_to(member.setter)
    return pair


def _pointer_to(c_function: Any) -> Any:
    return ffi.addressof(lib, c_function.__name__)


def fresh_state(kind: type[Object], fields: list[Export[Any]]) -> Any:
    """A `native_state` with the defaults of its fields, apart from collections, which each object must
    own."""
    state = ffi.new(f"{kind.native_state} *")
    for member in fields:
        *path, last = str(member.field).split(".")
        if not member.about.is_collection:
            setattr(functools.reduce(getattr, path, state), last, member.default)
    return state
