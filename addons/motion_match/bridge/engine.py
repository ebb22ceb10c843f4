"""The link to the running engine: its interface, its log, and what we hold of its memory."""

from collections.abc import Callable, Mapping
from typing import Any

from addons.motion_match.native._addon import ffi, lib
from motion_match.base.errors import MotionMatchError, printable_lines

gd = lib.gd


class _Link:
    """Everything is released at shutdown, whatever Python still refers to, so that Godot reports no leak."""

    def __init__(self) -> None:
        self.running = False
        self.library: Any = ffi.NULL
        self.get_proc_address: Any = ffi.NULL
        self.held: dict[int, Any] = {}
        self.names: dict[str, tuple[Held, Any]] = {}
        self.strings: dict[str, Held] = {}
        self.reported: set[str] = set()


link = _Link()


def require_engine() -> None:
    """Raises unless Godot is there to be called."""
    if not link.running:
        raise MotionMatchError("Godot is not running in this process. Use this class from a Godot project.")


def address(pointer: Any) -> int:
    """A pointer as a number."""
    return int(ffi.cast("uintptr_t", pointer))


class Held:
    """Owns one Variant for as long as Python refers to this."""

    __slots__ = ("variant",)

    def __init__(self, source: Any = None) -> None:
        self.variant = link.held[id(self)] = ffi.new("gd_variant *")
        if source is not None:
            gd.variant_new_copy(self.variant, source)

    def __del__(self) -> None:
        if link.held.pop(id(self), None) is not None:
            lib.gd_destroy_all(self.variant, 1)


def held_text(text: str, variant_type: int) -> Held:
    """A String, StringName or NodePath."""
    held, data = Held(), text.encode(errors="replace")
    lib.gd_wrap_text(held.variant, variant_type, data, len(data))
    return held


def name_pointer(text: str) -> Any:
    """A `gd_name *` that lasts until shutdown. Use it for names that recur, not for any text."""
    if text not in link.names:
        held = held_text(text, lib.GDEXTENSION_VARIANT_TYPE_STRING_NAME)
        link.names.setdefault(text, (held, ffi.cast("gd_name *", lib.gd_contents(held.variant))))
    return link.names[text][1]


def string_pointer(text: str) -> Any:
    """The same for a String."""
    if text not in link.strings:
        link.strings.setdefault(text, held_text(text, lib.GDEXTENSION_VARIANT_TYPE_STRING))
    return lib.gd_contents(link.strings[text].variant)


def name_table(values: Mapping[str, int]) -> tuple[Any, int]:
    """A `gd_table`, which is good for as long as this is kept."""
    entries = [(name_pointer(name)[0], value) for name, value in values.items()]
    return ffi.new("gd_entry[]", entries), len(entries)


def release_all() -> None:
    """Lets go of every Variant that Python holds."""
    while link.held:
        lib.gd_destroy_all(link.held.popitem()[1], 1)
    link.names.clear()
    link.strings.clear()


def push_error(message: str) -> None:
    """Logs an error in Godot's output and debugger."""
    require_engine()
    gd.print_error(printable_lines(message).encode(), b"Motion Match", b"addons/motion_match", 0, False)


def push_warning(message: str) -> None:
    """Logs a warning in Godot's output and debugger."""
    require_engine()
    gd.print_warning(printable_lines(message).encode(), b"Motion Match", b"addons/motion_match", 0, False)


def report(error: BaseException) -> None:
    """Logs an exception. One that the user can mend needs no traceback; a bug is logged once, with it."""
    import traceback  # Here, so that a game starts without it.

    if isinstance(error, MotionMatchError):
        push_error(str(error))
        return
    frames = traceback.extract_tb(error.__traceback__)
    place = f"{type(error)} {[(frame.filename, frame.lineno) for frame in frames]}"
    if place not in link.reported:
        link.reported.add(place)
        push_error(f"{type(error).__name__}: {error}\n{''.join(traceback.format_exception(error)).rstrip()}")


def hook(function: Callable[..., Any]) -> Callable[..., Any]:
    """Defines the `extern "Python"` function of this name. If it raises, the engine gets zero."""
    ffi.def_extern(onerror=lambda _kind, error, trace: report(error.with_traceback(trace)))(function)
    return function
