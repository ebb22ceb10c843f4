"""Checks of this machine: Python, the libraries and Godot."""

import importlib.util
import platform
import sys
from collections.abc import Iterator
from pathlib import Path

from motion_match.godot import find_godot
from motion_match.project.doctor.findings import Finding, attempt

# By module: the name to install it under, and what needs it.
_LIBRARIES = {
    "numpy": ("numpy", "baking"),
    "pydantic": ("pydantic", "baking"),
    "chardet": ("chardet", "reading text"),
    "platformdirs": ("platformdirs", "the cache"),
    "rich": ("rich", "downloading"),
    "PIL.Image": ("pillow", "drafting a cel graph"),
    "matplotlib": ("matplotlib", "plotting"),
    "packaging": ("packaging", "packaging"),
    "find_libpython": ("find_libpython", "installing the add-on"),
}
_SELDOM_NEEDED = {"meshoptimizer": ("meshoptimizer", "reading a glTF with meshopt compression")}


def check_machine() -> Iterator[Finding]:
    yield Finding("ok", "Python", f"{platform.python_version()}, {sys.executable}")
    faults = list(_library_faults())
    yield from faults or [Finding("ok", "libraries", "all load")]
    if all(fault.status != "error" for fault in faults):
        yield attempt("add-on build", _build)
    yield attempt("Godot", find_godot)


def _library_faults() -> Iterator[Finding]:
    for module, (name, use) in (_LIBRARIES | _SELDOM_NEEDED).items():
        try:
            importlib.import_module(module)
        except Exception as error:  # A library that is there and broken can raise anything.
            yield Finding(
                "warning" if module in _SELDOM_NEEDED else "error",
                "libraries",
                f"{name}, which {use} needs, does not load: {error}. {_remedy(name)}",
            )


def _remedy(name: str) -> str:
    if importlib.util.find_spec("pip") or Path(sys.prefix, "pyvenv.cfg").is_file():
        return f"Run `pip install --force-reinstall {name}`."
    return "This Python has no pip to add it. Install Motion Match with pip, and use that copy."


def _build() -> str:
    from motion_match.godot import install, interpreter, platforms

    install.machine_files()
    return f"for {platforms.this_platform().name}, with {interpreter.shared_library()}"
