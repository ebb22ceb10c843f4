"""Python values to Variants and back, and calls that take them. The engine's objects are in objects.py."""

import array
import struct
from collections.abc import Callable, Sequence
from typing import Any

from addons.motion_match.bridge import values
from addons.motion_match.bridge.engine import Held, gd, name_pointer, require_engine
from addons.motion_match.native._addon import ffi, lib


def variant_type(name: str) -> int:
    """The number of a Variant type, from a name such as "VECTOR3"."""
    return int(getattr(lib, f"GDEXTENSION_VARIANT_TYPE_{name}"))


NIL, BOOL, INT, FLOAT, STRING = map(variant_type, ("NIL", "BOOL", "INT", "FLOAT", "STRING"))
OBJECT, CALLABLE, DICTIONARY, ARRAY = map(variant_type, ("OBJECT", "CALLABLE", "DICTIONARY", "ARRAY"))
BYTES = variant_type("PACKED_BYTE_ARRAY")

TEXTS: dict[type, int] = {
    values.StringName: variant_type("STRING_NAME"),
    values.NodePath: variant_type("NODE_PATH"),
    str: STRING,
}
_NAME, _VARIANTS = TEXTS[values.StringName], ffi.typeof("gd_variant[]")
_SCALARS = {BOOL: struct.Struct("?"), INT: struct.Struct("q"), FLOAT: struct.Struct("d")}
TUPLES: dict[Any, int] = {
    kind: variant_type(kind.__name__.upper())
    for kind in vars(values).values()
    if isinstance(kind, type) and issubclass(kind, tuple)
}
_LAYOUTS = {
    number: struct.Struct(f"{len(kind._fields)}{'i' if kind is values.Vector2i else 'f'}")
    for kind, number in TUPLES.items()
}
_NUMBER_ARRAYS = {"i": "int32", "q": "int64", "f": "float32", "d": "float64"}

# By Variant type, and by Python class. Objects and callables add theirs.
readers: dict[int, Callable[[Any], Any]] = {NIL: lambda _: None}
writers: dict[type, Callable[[Any, Any], None]] = {type(None): lambda _variant, _value: None}


class Opaque:
    """A Variant with no Python form, such as an RID. Pass it back to the engine, or call its methods."""

    def __init__(self, variant: Any) -> None:
        self._held = Held(variant)

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments: _call_builtin(self._held.variant, name, *arguments)


def read(variant: Any) -> Any:
    """The Python form of a `gd_variant *`. Containers are copied."""
    return readers.get(lib.gd_type_of(variant), Opaque)(variant)


def write(variant: Any, value: Any, wanted: int = NIL) -> None:
    """Fills a nil `gd_variant *`, converting to the Variant type `wanted` if that is not NIL."""
    if wanted in _LAYOUTS and isinstance(value, tuple | list):
        lib.gd_wrap(variant, wanted, _LAYOUTS[wanted].pack(*value))
        return
    for kind in type(value).__mro__:
        if kind in writers:
            writers[kind](variant, value)
            break
    else:
        if not callable(value):
            raise TypeError(f"Godot has no value like the {type(value).__name__} {value!r}")
        writers[Callable](variant, value)  # type: ignore[index]
    if wanted not in (NIL, lib.gd_type_of(variant)):
        given = Held(variant)
        lib.gd_destroy_all(variant, 1)
        if not lib.gd_convert(variant, wanted, given.variant):
            raise TypeError(f"{value!r} is not of the declared type")


def call_object(pointer: Any, method: str, arguments: Sequence[Any]) -> Any:
    """Calls a method of an engine object, a script's included."""
    count = len(arguments) + 1
    variants = ffi.new(_VARIANTS, count + 1)
    try:
        lib.gd_wrap(variants, _NAME, name_pointer(method))
        for index, argument in enumerate(arguments, 1):
            writers.get(type(argument), write)(variants + index, argument)
        result = variants + count
        if (error := lib.gd_call_by_name(pointer, variants, count, result)).error:
            _check(error, method, arguments)
        return readers.get(lib.gd_type_of(result), Opaque)(result)
    finally:
        lib.gd_destroy_all(variants, count + 1)


def _check(error: Any, method: str, arguments: Sequence[Any]) -> None:
    if error.error == lib.GDEXTENSION_CALL_ERROR_INVALID_METHOD:
        raise AttributeError(f"this Godot object has no method {method}()")
    if error.error:
        given = ", ".join(type(argument).__name__ for argument in arguments)
        raise TypeError(f"Godot's {method}() does not take ({given})")


def _call_builtin_into(result: Any, variant: Any, method: str, *arguments: Any) -> None:
    require_engine()
    held = [Held() for _ in arguments]
    for slot, argument in zip(held, arguments, strict=True):
        write(slot.variant, argument)
    error = ffi.new("GDExtensionCallError *")
    gd.variant_call(variant, name_pointer(method), [slot.variant for slot in held], len(held), result, error)
    _check(error, method, arguments)


def _call_builtin(variant: Any, method: str, *arguments: Any) -> Any:
    result = Held()
    _call_builtin_into(result.variant, variant, method, *arguments)
    return read(result.variant)


def duplicate(variant: Any) -> Held:
    """A copy of a collection, and of the collections in it."""
    result = Held()
    deep = [True] if lib.gd_type_of(variant) in (ARRAY, DICTIONARY) else []
    _call_builtin_into(result.variant, variant, "duplicate", *deep)
    return result


def refill(variant: Any, value: Any) -> None:
    """Changes a collection in place, so that whoever holds it sees the value."""
    kind, contents = lib.gd_type_of(variant), Held()
    write(contents.variant, value, kind)
    _call_builtin(variant, "clear")
    _call_builtin(variant, "merge" if kind == DICTIONARY else "append_array", Opaque(contents.variant))


def _converted(variant: Any, wanted: int) -> Held:
    result = Held()
    lib.gd_convert(result.variant, wanted, variant)
    return result


def _unpack(variant: Any, layout: struct.Struct) -> tuple[Any, ...]:
    return layout.unpack(ffi.buffer(lib.gd_contents(variant), layout.size))


def _read_text(variant: Any, room: int = 128) -> str:
    text = ffi.new("char[]", room)
    if (size := lib.gd_unwrap_text(variant, text, room)) > room:
        return _read_text(variant, size)
    return str(ffi.unpack(text, size).decode(errors="replace"))


def _size(variant: Any) -> int:
    size: int = lib.gd_size(lib.gd_type_of(variant), lib.gd_contents(variant))
    return size


def _read_list(variant: Any) -> list[Any]:
    if not (size := _size(variant)):
        return []
    held = _converted(variant, ARRAY)
    items = lib.gd_contents(held.variant)
    return [read(gd.array_operator_index_const(items, i)) for i in range(size)]


def _write_list(variant: Any, items: Sequence[Any]) -> None:
    lib.gd_convert(variant, ARRAY, ffi.NULL)
    _call_builtin(variant, "resize", len(items))
    for index, item in enumerate(items):
        write(ffi.cast("gd_variant *", gd.array_operator_index(lib.gd_contents(variant), index)), item)


def _read_dict(variant: Any) -> dict[Any, Any]:
    return dict(zip(_call_builtin(variant, "keys"), _call_builtin(variant, "values"), strict=True))


def _write_dict(variant: Any, items: dict[Any, Any]) -> None:
    lib.gd_convert(variant, DICTIONARY, ffi.NULL)
    for key, value in items.items():
        _call_builtin(variant, "set", key, value)


def _read_bytes(variant: Any) -> bytes:
    if not (size := _size(variant)):
        return b""
    return bytes(ffi.buffer(gd.packed_byte_array_operator_index_const(lib.gd_contents(variant), 0), size))


def _write_bytes(variant: Any, data: Any) -> None:
    lib.gd_convert(variant, BYTES, ffi.NULL)
    if size := memoryview(data).nbytes:
        _call_builtin(variant, "resize", size)
        ffi.memmove(gd.packed_byte_array_operator_index(lib.gd_contents(variant), 0), data, size)


def _read_numbers(variant: Any, code: str) -> "array.array[Any]":
    return array.array(code, _call_builtin(variant, "to_byte_array"))


def _write_numbers(variant: Any, numbers: "array.array[Any]") -> None:
    data = Held()
    _write_bytes(data.variant, numbers)
    _call_builtin_into(variant, data.variant, f"to_{_NUMBER_ARRAYS[numbers.typecode]}_array")


def _add_scalar(kind: type, number: int) -> None:
    layout = _SCALARS[number]
    readers[number] = lambda variant: _unpack(variant, layout)[0]
    writers[kind] = lambda variant, value: lib.gd_wrap(variant, number, layout.pack(value))


def _add_tuple(kind: Any, number: int) -> None:
    layout = _LAYOUTS[number]
    readers[number] = lambda variant: kind(*_unpack(variant, layout))
    writers[kind] = lambda variant, value: lib.gd_wrap(variant, number, layout.pack(*value))


def _add_text(kind: type, number: int) -> None:
    def write_text(variant: Any, text: str) -> None:
        data = text.encode(errors="replace")
        lib.gd_wrap_text(variant, number, data, len(data))

    readers[number] = lambda variant: kind(_read_text(variant))
    writers[kind] = write_text


def _add_numbers(code: str, name: str) -> None:
    readers[variant_type(f"PACKED_{name.upper()}_ARRAY")] = lambda variant: _read_numbers(variant, code)


def _fill_tables() -> None:
    for kind, number in {bool: BOOL, int: INT, float: FLOAT}.items():
        _add_scalar(kind, number)
    for kind, number in TUPLES.items():
        _add_tuple(kind, number)
    for kind, number in TEXTS.items():
        _add_text(kind, number)
    for code, name in _NUMBER_ARRAYS.items():
        _add_numbers(code, name)
    for name in ("STRING", "VECTOR2", "VECTOR3", "COLOR"):
        readers[variant_type(f"PACKED_{name}_ARRAY")] = _read_list
    readers.update({ARRAY: _read_list, DICTIONARY: _read_dict, BYTES: _read_bytes})
    writers.update({list: _write_list, tuple: _write_list, dict: _write_dict, array.array: _write_numbers})
    writers.update(dict.fromkeys((bytes, bytearray, memoryview), _write_bytes))
    writers[Opaque] = lambda variant, value: gd.variant_new_copy(variant, value._held.variant)


_fill_tables()
