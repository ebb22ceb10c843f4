"""Assembles any platform's runtime: a standalone CPython, cffi's wheel, and our C compiled with Zig."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.godot.c_sources import c_sources
from motion_match.godot.interpreter import PORTABLE_SETTINGS, VERSION
from motion_match.godot.platforms import Platform
from motion_match.godot.shipping import libraries, runtimes, standalone
from motion_match.godot.shipping.trees import Tree, write_folder

_TOOLS = {"pip": "pip", "SCons": "scons", "ziglang": "ziglang"}


def assemble(platform: Platform, python: Path | None, tell: Callable[[str], object]) -> Path:
    """Returns its folder in the cache, where exports find it.

    `python` is a folder that spares the download.
    """
    folder = runtimes.assembled_folder(platform)
    if (folder / PORTABLE_SETTINGS).is_file() and not python:
        return folder
    if missing := [package for module, package in _TOOLS.items() if not find_spec(module)]:
        raise MotionMatchError(
            f"Assembling a runtime takes more tools. In the environment of {sys.executable}, "
            f"run `pip install {' '.join(missing)}`."
        )
    with tempfile.TemporaryDirectory(prefix="motion-match-") as name:
        scratch = Path(name)
        if not python:
            tell(f"Getting Python {VERSION} for {platform.name}")
            python = standalone.unpack(platform, scratch)
        files = runtimes.python_in(platform, python)
        tell(f"Getting cffi for {platform.name}")
        # The modules that a cffi generates are sure to load only with that cffi's backend.
        libraries.fetch(platform, ["--no-deps", f"cffi=={metadata.version('cffi')}"], scratch / "cffi")
        cffi = next(iter(metadata.distributions(name="cffi", path=[str(scratch / "cffi")])))
        tell(f"Compiling for {platform.name}")
        built = _compile(platform, python.absolute(), scratch / "source")
        files |= _compilers_licenses(platform)
        write_folder(runtimes.compose(platform, str(python), files, cffi, [built]).files, folder)
    return folder


def _compilers_licenses(platform: Platform) -> Tree:
    """Of what Zig links into our libraries."""
    zig = Path(str(metadata.distribution("ziglang").locate_file("ziglang")))
    files: Tree = {"licenses/Zig.txt": zig / "LICENSE"}
    if platform.system == "windows":
        files["licenses/MinGW-w64.txt"] = zig / "lib/libc/mingw/COPYING"
    return files


def _compile(platform: Platform, python: Path, folder: Path) -> Path:
    """In a copy of the sources, because an installed package may be read-only."""
    if not any(python.glob("include/**/Python.h")):
        raise MotionMatchError(
            f"{python}: there is no Python.h under include/. Name a Python with its headers."
        )
    write_folder({**c_sources()}, folder)
    command = [sys.executable, "-m", "SCons", "--silent", f"-j{os.cpu_count() or 1}"]
    command += [f"target={platform.zig_target}", f"python={python}"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise MotionMatchError(
            f"Compiling for {platform.name} failed:\n{(done.stdout + done.stderr)[-3000:]}"
        )
    return folder / "build" / platform.zig_target
