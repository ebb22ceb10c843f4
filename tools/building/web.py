"""Compiling for a browser. `motion-match package --platform web` gets the tools, and runs this build."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import cffi

from tools.building.cffi_modules import declarations

# By what a C type is in WebAssembly: its number in ffi.h, and the member of ffi.c's `value` that holds it.
_KINDS = {
    "void": (1, ""),
    "int32_t": (2, "i32"),
    "int64_t": (3, "i64"),
    "float": (4, "f32"),
    "double": (5, "f64"),
}


def use_emscripten(env: Any, variant: str, python: str) -> None:
    """`variant` is "threads" or "nothreads", and `python` the folder of a CPython that was built for both."""
    threads = ["-pthread"] if variant == "threads" else []
    env.Tool("cc")
    env.Tool("link")
    env.Replace(
        CC="emcc",
        CCFLAGS=["-msimd128", *threads],
        SHCCFLAGS=["$CCFLAGS", "-fPIC"],
        LINK="$CC",
        LDMODULEFLAGS=["-sSIDE_MODULE=2", "-sWASM_BIGINT", "-O2", "-Wno-experimental", *threads],
        LDMODULEPREFIX="",
        LDMODULESUFFIX=".wasm",
        SHOBJSUFFIX=".o",
        SYSTEM="web",
        VARIANT=f"web-{variant}",
        PYTHON_HEADERS=env.Dir(f"{python}/include"),
        PYTHON_LIBRARIES=f"{python}/{variant}",
    )
    env.SConsignFile(env.File(f"#build/web-{variant}/signatures").abspath)  # Both may be built at once.


def write_calls(target: Sequence[Any], source: Sequence[Any], env: Any) -> None:
    """The cases of ffi.c's switch: a call for each type of function pointer in the headers."""
    ffi = cffi.FFI()
    ffi.cdef(declarations([Path(node.srcnode().abspath) for node in source]))
    seen: set[Any] = set()
    signatures = {each for name in ffi.list_types()[0] for each in _signatures(ffi.typeof(name), seen)}
    Path(target[0].abspath).write_text("".join(map(_case, sorted(signatures))), encoding="utf-8")


def _signatures(ctype: Any, seen: set[Any]) -> Iterator[tuple[str, ...]]:
    if ctype in seen:
        return
    seen.add(ctype)
    if ctype.kind == "function":
        inner = [ctype.result, *ctype.args]
        yield tuple(map(_kind, inner))
    elif ctype.kind in ("struct", "union"):
        inner = [field.type for _, field in ctype.fields or ()]
    else:
        inner = [ctype.item] if ctype.kind in ("pointer", "array") else []
    for each in inner:
        yield from _signatures(each, seen)


def _kind(ctype: Any) -> str:
    if ctype.cname.endswith(("int64_t", "long long")):
        return "int64_t"
    return str(ctype.cname) if ctype.cname in _KINDS else "int32_t"


def _case(signature: tuple[str, ...]) -> str:
    result, *arguments = signature
    given = ", ".join(f"given[{index}].{_KINDS[kind][1]}" for index, kind in enumerate(arguments))
    call = f"(({result} (*)({', '.join(arguments) or 'void'}))function)({given})"
    store = "" if result == "void" else f"*({result} *)result = "
    return f"case 0{''.join(str(_KINDS[kind][0]) for kind in signature)}: {store}{call}; break;\n"
