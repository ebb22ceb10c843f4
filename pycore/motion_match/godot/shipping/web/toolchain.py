"""Emscripten, and a Python of the version that runs in the browser. They come from conda-forge, once."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from motion_match.base.bundled import cache_folder
from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.web.sources import CFFI_VERSION, PYTHON_VERSION

Tell = Callable[[str], object]

# A library must suit the template's Emscripten, which is 4.0.11 in Godot 4.6. The binaryen that this
# Emscripten asks for is too old for it, so a later one is installed apart.
_ENVIRONMENTS = {
    "emscripten": ("emscripten=4.0.9", f"python={PYTHON_VERSION}", "pip", "make"),
    "binaryen": ("binaryen=121",),
}
_PYTHON_PACKAGES = (f"cffi=={CFFI_VERSION}", "scons>=4.5")
_INSTALLERS = ("micromamba", "mamba", "conda")
_FOR_OTHER_COMPILERS = (
    *("CC", "CXX", "CPP", "AR", "CFLAGS", "CPPFLAGS", "LDFLAGS", "LIBS", "CPATH", "C_INCLUDE_PATH"),
    *("MAKEFLAGS", "LLVM", "BINARYEN", "NODE_JS", "VIRTUAL_ENV"),
)


@dataclass(frozen=True)
class Toolchain:
    folder: Path

    @property
    def python(self) -> Path:
        return self.folder / "emscripten/bin/python"

    @property
    def emscripten(self) -> Path:
        """The folder of its own sources."""
        return (self.folder / "emscripten/bin/emcc").resolve().parent

    def environment(self) -> dict[str, str]:
        """The user's, less what would bring in another compiler, Emscripten or Python."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if name not in _FOR_OTHER_COMPILERS and not name.startswith(("PYTHON", "EM_", "EMCC_", "EMSDK"))
        }
        path = os.pathsep.join([str(self.python.parent), os.environ.get("PATH", os.defpath)])
        return kept | {"PATH": path, "EM_BINARYEN_ROOT": str(self.folder / "binaryen")}

    def run(self, *command: str | Path, folder: Path | None = None, **variables: str) -> str:
        """Returns what it printed."""
        return _run(command, folder, self.environment() | variables)


def cached(kind: str, *recipe: object) -> Path:
    """The folder in the cache for what is made from `recipe`."""
    return cache_folder() / "web" / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """What these tools make names its own folder, so it is made in place, and marked when it is whole."""
    if not (folder / "whole").is_file():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        make(folder)
        (folder / "whole").touch()
    return folder


def get_toolchain(tell: Tell) -> Toolchain:
    def install(folder: Path) -> None:
        installer = _installer(folder)
        tell(f"Installing Emscripten into {folder}. This is done once.")
        for name, packages in _ENVIRONMENTS.items():
            options = "--quiet", "--yes", "--override-channels", "--channel=conda-forge"
            _run((installer, "create", *options, "--prefix", folder / name, *packages), None, os.environ)
        tools = Toolchain(folder)
        tools.run(tools.python, "-m", "pip", "install", "--quiet", *_PYTHON_PACKAGES)

    return Toolchain(made_once(cached("tools", _ENVIRONMENTS, _PYTHON_PACKAGES), install))


def _installer(folder: Path) -> str:
    prebuilt = "unzip a release's add-on for the web into the project, which needs no tools"
    if sys.platform == "win32":
        raise MotionMatchError(f"The web's runtime cannot be built on Windows. Use WSL, or {prebuilt}.")
    if any(map(str.isspace, str(folder))):
        raise MotionMatchError(
            f"{folder}: Python cannot be built in a path with a space. Set MOTION_MATCH_CACHE to another."
        )
    if not (found := next(filter(None, map(shutil.which, _INSTALLERS)), None)):
        raise MotionMatchError(
            f"Building the web's runtime takes micromamba, mamba or conda. Install one, or {prebuilt}."
        )
    return found


def _run(command: tuple[str | Path, ...], folder: Path | None, environment: Mapping[str, str]) -> str:
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    if done.returncode:
        said = done.stdout[-1000:] + done.stderr[-4000:]
        raise MotionMatchError(f"{Path(command[0]).name} failed while building for the web:\n{said}")
    return done.stdout
