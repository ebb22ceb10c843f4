"""Chooses the compiler. Zig's Clang serves for other systems, and on Windows, since the core is GNU C."""

import os
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tools.building import web

_LIBRARY_SUFFIXES = {"linux": ".so", "macos": ".dylib", "windows": ".dll"}
_SANITIZERS = {"address": "address,undefined,float-cast-overflow", "thread": "thread"}


def set_up(env: Any, target: str | None, python: str | None) -> None:
    """`target` is one of Zig's, and `python` the folder of a Python for it.

    Both default to this machine's.
    """
    env.AddMethod(_product, "Product")
    if target and python and target.startswith("web-"):
        web.use_emscripten(env, target.removeprefix("web-"), python)
        return
    if target:
        system = target.split("-")[1].partition(".")[0]
        headers = next(Path(python, "include").rglob("Python.h")).parent if python else None
    else:
        system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
        headers, python = Path(sysconfig.get_path("include")), sys.base_prefix
    if target or system == "windows":
        _use_zig(env, target or "x86_64-windows-gnu")
    else:
        env.Tool("default")
        env["CC"] = env["ENV"].get("CC", env["CC"])
        if system == "macos":
            env["ENV"].setdefault("MACOSX_DEPLOYMENT_TARGET", "10.13")  # Clang makes it 11 on Arm.
    env.Replace(
        SYSTEM=system,
        VARIANT=target,
        PYTHON_HEADERS=headers and env.Dir(str(headers)),
        PYTHON_LIBRARIES=python and env.Dir(str(Path(python, "libs"))),
        LDMODULEPREFIX="",
        LDMODULESUFFIX=_LIBRARY_SUFFIXES[system],
        LIBS=[] if system == "windows" else ["m", "pthread"],
    )


def sanitize(env: Any, name: str) -> None:
    """The first fault that the sanitizer sees ends the program."""
    if name not in _SANITIZERS:
        raise SystemExit(f"There is no sanitizer {name!r}. Choose from {', '.join(_SANITIZERS)}.")
    flags = [f"-fsanitize={_SANITIZERS[name]}", "-fno-sanitize-recover=all"]
    env.Append(CCFLAGS=["-Og", "-g1", *flags], LINKFLAGS=flags)
    env["VARIANT"] = name
    env.SConsignFile(env.File(f"#build/{name}/signatures").abspath)  # It may be built beside another build.


def _product(env: Any, path: str) -> str:
    """Where a library goes: at `path`, unless it is for another system or is sanitized."""
    return f"#build/{env['VARIANT']}/{path.rpartition('/')[2]}" if env["VARIANT"] else path


def _use_zig(env: Any, target: str) -> None:
    zig = find_spec("ziglang")
    if not zig or not zig.origin:
        raise SystemExit(f"Building for {target} takes Zig. Run `pip install ziglang`.")
    env["ENV"]["PATH"] = os.pathsep.join([str(Path(zig.origin).parent), env["ENV"].get("PATH", "")])
    env.Tool("cc")
    env.Tool("link")
    env.Replace(
        CC=f"zig cc -target {target}",
        CCFLAGS=["-g0"],
        SHCCFLAGS=["$CCFLAGS", "-fPIC"],
        LINK="$CC",
        LINKFLAGS=["-s", "-O2"],
        SHLINKFLAGS=["$LINKFLAGS", "-shared"],
        LDMODULEFLAGS=["$SHLINKFLAGS"],
        LIBLINKPREFIX="-l",
        LIBLINKSUFFIX="",
        OBJSUFFIX=".o",
        SHOBJSUFFIX=".pic.o",
    )
