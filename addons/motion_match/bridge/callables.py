"""Python functions as Callables, so that they can be connected to signals."""

import collections
import itertools
import threading
from collections.abc import Callable
from typing import Any

from addons.motion_match.bridge import variants
from addons.motion_match.bridge.engine import Held, address, gd, hook, link
from addons.motion_match.bridge.values import StringName
from addons.motion_match.native._addon import ffi, lib

# Equal functions share a key, which makes their Callables equal: `disconnect` needs that.
_keys: dict[Callable[..., Any], int] = {}
_functions: dict[int, Callable[..., Any]] = {}
_uses: collections.Counter[int] = collections.Counter()
_next_key = itertools.count(1)
_lock = threading.RLock()


def _write_native_method(variant: Any, method: Any) -> None:
    """An ordinary Callable, so that calling it runs no Python."""
    target, name = Held(), Held()
    variants.write(target.variant, method.__self__)
    variants.write(name.variant, StringName(method.__name__))
    error = ffi.new("GDExtensionCallError *")
    gd.variant_construct(variants.CALLABLE, variant, [target.variant, name.variant], 2, error)


def _write_callable(variant: Any, function: Callable[..., Any]) -> None:
    if "c_function" in getattr(function, "__dict__", ()):
        _write_native_method(variant, function)
        return
    with _lock:
        key = _keys.setdefault(function, next(_next_key))
        _functions[key] = function
        _uses[key] += 1
    info = ffi.new("GDExtensionCallableCustomInfo2 *")
    info.callable_userdata, info.token = ffi.cast("void *", key), link.library
    # A connection to a method ends when its object is freed.
    info.object_id = getattr(getattr(function, "__self__", None), "_instance_id", 0)
    info.call_func, info.free_func = lib.on_callable_call, lib.on_callable_free
    made = ffi.new("uint64_t[2]")
    gd.callable_custom_create2(made, info)
    lib.gd_wrap(variant, variants.CALLABLE, made)
    gd.variant_get_ptr_destructor(variants.CALLABLE)(made)


def defer(function: Callable[[], None]) -> None:
    """Calls the function when the engine is next idle, as `call_deferred` does."""
    held = Held()
    variants.write(held.variant, function)
    variants.Opaque(held.variant).call_deferred()


@hook
def on_callable_call(key: Any, arguments: Any, count: int, result: Any, error: Any) -> None:
    error.error = lib.GDEXTENSION_CALL_OK
    value = _functions[address(key)](*(variants.read(arguments[i]) for i in range(count)))
    lib.gd_destroy_all(result, 1)
    variants.write(result, value)


@hook
def on_callable_free(userdata: Any) -> None:
    key = address(userdata)
    with _lock:
        _uses[key] -= 1
        if not _uses[key]:
            del _uses[key], _keys[_functions.pop(key)]


variants.writers[Callable] = _write_callable  # type: ignore[index]
