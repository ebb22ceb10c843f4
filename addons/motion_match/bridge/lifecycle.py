"""Joins the engine's start-up and shutdown."""

import contextlib
import gc
import importlib
import io
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge import callables, instances  # noqa: F401 (They define hooks.)
from addons.motion_match.bridge.classes import Engine, ResourceFormatLoader, ResourceLoader
from addons.motion_match.bridge.engine import gd, hook, link, name_pointer, push_warning, release_all, report
from addons.motion_match.bridge.registry import ExposedClass, declared, registered
from addons.motion_match.native._addon import ffi, lib

_packages: list[str] = []
_editor_packages: list[str] = []
_loaders: list[ResourceFormatLoader] = []


def start(
    get_proc_address: int, library: int, initialization: int, packages: list[str], editor_packages: list[str]
) -> None:
    """Takes the loader's pointers. Every module of the packages is imported once the engine is ready."""
    link.get_proc_address = ffi.cast("GDExtensionInterfaceGetProcAddress", get_proc_address)
    if missing := lib.gd_load(link.get_proc_address):
        raise ImportError(f"this Godot has no {ffi.string(missing).decode()}")
    for name in ("call", "notification", "set", "get", "get_default"):
        setattr(lib.gd_python, name, getattr(lib, f"on_{name}"))
    link.library, link.running = ffi.cast("void *", library), True
    _packages.extend(packages)
    _editor_packages.extend(editor_packages)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # Python is never finalized, so nothing flushes it.
    warnings.showwarning = lambda message, *_, **__: push_warning(str(message))
    callbacks = ffi.cast("GDExtensionInitialization *", initialization)
    callbacks.initialize, callbacks.deinitialize = lib.on_initialize, lib.on_deinitialize


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        report(error)


@hook
def on_initialize(_userdata: Any, level: int) -> None:
    if level == lib.GDEXTENSION_INITIALIZATION_EDITOR and Engine.is_editor_hint():
        _add_help()
    if level != lib.GDEXTENSION_INITIALIZATION_SCENE:
        return
    for package in _packages + _editor_packages * Engine.is_editor_hint():
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
            with _reporting():
                importlib.import_module(module.name)
    for kind in declared:
        with _reporting():
            ExposedClass(kind).register()
            if issubclass(kind, ResourceFormatLoader):
                _loaders.append(kind())
                ResourceLoader.add_resource_format_loader(_loaders[-1], True)


def _add_help() -> None:
    from addons.motion_match.bridge.help_pages import pages

    # A game's interface lacks this function, so it cannot be in the table that `gd_load` fills.
    load = ffi.cast("void (*)(const char *)", link.get_proc_address(b"editor_help_load_xml_from_utf8_chars"))
    for page in pages(registered.values()):
        load(page)


@hook
def on_deinitialize(_userdata: Any, level: int) -> None:
    if level != lib.GDEXTENSION_INITIALIZATION_SCENE:
        return
    while _loaders:
        ResourceLoader.remove_resource_format_loader(_loaders.pop())
    gc.collect()
    release_all()
    for exposed in reversed(registered.values()):
        gd.classdb_unregister_extension_class(link.library, name_pointer(exposed.name))
    release_all()
    link.running = False
