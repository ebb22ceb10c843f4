"""An SCons tool that turns C headers and objects into a cffi API-mode extension module.

The headers are the only declaration of the interface: cffi reads them with their preprocessor lines removed,
apart from integer `#define`s. So a header given here holds no inline function and no conditional code.
"""

import graphlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cffi

_INCLUDE = re.compile(r'^#include "(?:\w+/)*(\w+\.h)"', re.MULTILINE)
_NOT_FOR_CFFI = re.compile(r"^#(?!define \w+ \d+u?\b).*$", re.MULTILINE)


def declarations(headers: Sequence[Path]) -> str:
    """The headers as one text that cffi can parse, each after those that it includes."""
    texts = {header.name: header.read_text(encoding="utf-8") for header in sorted(headers)}
    if len(texts) < len(headers):
        raise SystemExit("Two headers that Python sees have the same name. Rename one.")
    includes = {name: [n for n in _INCLUDE.findall(text) if n in texts] for name, text in texts.items()}
    ordered = graphlib.TopologicalSorter(includes).static_order()
    return "\n".join(_NOT_FOR_CFFI.sub("", texts[name]) for name in ordered)


def _emit(target: Sequence[Any], source: Sequence[Any], env: Any) -> None:
    headers = [Path(node.srcnode().abspath) for node in source]
    ffi = cffi.FFI()
    ffi.cdef(declarations(headers) + env["CFFI_EXTRA"])
    top = env.Dir("#").abspath
    includes = "".join(f'#include "{header.relative_to(top).as_posix()}"\n' for header in headers)
    ffi.set_source(env["CFFI_NAME"], includes, compiler_verbose=False)
    ffi.emit_c_code(target[0].abspath)


def _cffi_module(
    env: Any, target: str, name: str, headers: Sequence[Any], objects: Sequence[Any], extra: str = ""
) -> Any:
    """Builds `target` plus the platform's suffix. `extra` is appended to the declarations."""
    if not env["PYTHON_HEADERS"]:
        return env.LoadableModule(env.Product(target), objects)
    source = env.Command(
        f"#build/{env['VARIANT'] or 'modules'}/{name.rpartition('.')[2]}_module.c",
        headers,
        env.Action(_emit, "Declaring $CFFI_NAME", varlist=["CFFI_NAME", "CFFI_EXTRA"]),
        CFFI_NAME=name,
        CFFI_EXTRA=extra,
    )
    generated = env.Clone(WARNINGS=[])
    generated.Append(CPPPATH=["#", env["PYTHON_HEADERS"]], CCFLAGS=["-O1"])
    if env["SYSTEM"] == "web":  # There it is linked with Python, and only its size counts.
        generated.Append(CCFLAGS=["-Oz"])
        return [generated.SharedObject(source), *objects]
    generated["LDMODULESUFFIX"] = ".pyd" if env["SYSTEM"] == "windows" else ".abi3.so"
    if env["SYSTEM"] == "macos":
        generated.Append(LINKFLAGS=["-undefined", "dynamic_lookup"])
    elif env["SYSTEM"] == "windows":
        generated.Append(LIBPATH=[env["PYTHON_LIBRARIES"]], LIBS=["python3"])
    return generated.LoadableModule(env.Product(target), [source, *objects])


def tool(env: Any) -> None:
    """Adds `env.CffiModule`."""
    env.AddMethod(_cffi_module, "CffiModule")
