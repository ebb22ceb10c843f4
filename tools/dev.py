#!/usr/bin/env python3
"""Sets up this checkout in .venv, then runs something in it. Later runs redo only what has changed.

demo [--editor] [...]   bake and open the demo; other options go to `motion-match demo`
test [...]              run every test; options and paths go to pytest
lint                    check formatting, types and imports
benchmarks [...]        run the benchmarks
platforms [...]         the slow checks: every way to install, the self-contained add-on, other systems
                        under wine and qemu, and the add-on under sanitizers
web                     build the runtime that a web export needs; it takes micromamba, mamba or conda
setup                   only set up
"""

# This file runs before anything is installed, and on a Python that may be too old: standard library only.
from __future__ import annotations

import ctypes.util
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
IS_WINDOWS = sys.platform == "win32"
PYTHON = VENV / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
OLDEST_PYTHON = (3, 11)
VERSION = "{}.{}".format(*sys.version_info)

COMPILER, HEADERS, VENV_MODULE, LIBRARY = (
    "a C compiler",
    "Python's headers",
    "Python's venv module",
    "Python's shared library",
)
PACKAGES = {
    "apt-get install": {
        COMPILER: "build-essential",
        HEADERS: f"python{VERSION}-dev",
        VENV_MODULE: f"python{VERSION}-venv",
        LIBRARY: f"libpython{VERSION}",
    },
    "dnf install": {
        COMPILER: "gcc",
        HEADERS: f"python{VERSION}-devel",
        VENV_MODULE: f"python{VERSION}",
        LIBRARY: f"python{VERSION}-libs",
    },
    "pacman -S": {COMPILER: "base-devel", HEADERS: "python", VENV_MODULE: "python", LIBRARY: "python"},
}


def has_shared_library() -> bool:
    """Godot loads Python from it."""
    if IS_WINDOWS or sysconfig.get_config_var("PYTHONFRAMEWORK"):
        return True
    folders = [sysconfig.get_config_var("LIBDIR") or "", Path(sys.base_prefix, "lib")]
    patterns = [f"libpython{VERSION}*.so*", f"libpython{VERSION}*.dylib"]
    if any(path.exists() for folder in folders for name in patterns for path in Path(folder).glob(name)):
        return True
    return bool(ctypes.util.find_library(f"python{VERSION}"))


def missing_parts() -> list[str]:
    compilers = shlex.split(os.environ.get("CC", ""))[:1] or ["gcc", "cc", "clang"]
    present = {
        COMPILER: IS_WINDOWS or any(map(shutil.which, compilers)),  # There, pip brings Zig.
        HEADERS: Path(sysconfig.get_path("include"), "Python.h").is_file(),
        VENV_MODULE: all(map(importlib.util.find_spec, ("venv", "ensurepip"))),
        LIBRARY: has_shared_library(),
    }
    return [part for part, is_present in present.items() if not is_present]


def advice(missing: list[str]) -> str:
    lines = [f"This machine lacks {' and '.join(missing)}."]
    if COMPILER in missing and os.environ.get("CC"):
        lines.append(f"CC names {os.environ['CC']}, which was not found.")
    installer = next((command for command in PACKAGES if shutil.which(command.split()[0])), None)
    if installer:
        packages = dict.fromkeys(PACKAGES[installer][part] for part in missing)
        lines.append(f"Run: sudo {installer} {' '.join(packages)}")
    elif sys.platform == "darwin":
        lines.append(
            "`xcode-select --install` gives a compiler, and the Python from python.org has the rest."
        )
    else:
        lines.append("Install what is missing with your system's package manager.")
    if LIBRARY in missing:
        lines.append("A Python that was built from source or by pyenv needs --enable-shared.")
    return "\n".join(lines)


def check_machine() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("This is Python {}. Run it with Python {}.{} or later.".format(VERSION, *OLDEST_PYTHON))
    missing = missing_parts()
    if missing:
        sys.exit(advice(missing))


def environment() -> dict[str, str]:
    """As if .venv were active, and no other."""
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")}
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", os.defpath)])
    return {**kept, "VIRTUAL_ENV": str(VENV), "PATH": path}


def run(*command: str | Path, folder: Path = ROOT) -> int:
    # Windows would search this process's PATH, not the one that is passed.
    program = shutil.which(command[0], path=environment()["PATH"]) or command[0]
    return subprocess.run([program, *command[1:]], cwd=folder, env=environment()).returncode


def step(title: str, *command: str | Path) -> None:
    print(f"{title}...", flush=True)
    if run(*command):
        sys.exit(f"{title} failed. Mend what is reported above, and run this again.")


def is_done(name: str, inputs: str) -> bool:
    return (VENV / name).is_file() and (VENV / name).read_text(encoding="utf-8") == inputs


def set_up(extras: list[str]) -> None:
    import tomllib

    check_machine()
    place = (
        f"{ROOT!a} {sys.base_prefix!a} {sys.version!a}"  # a venv survives neither a move nor another Python
    )
    if not (PYTHON.exists() and is_done("made-for", place)):
        step("Making .venv", sys.executable, "-m", "venv", "--clear", VENV)
        (VENV / "made-for").write_text(place, encoding="utf-8")

    text = (ROOT / "pyproject.toml").read_bytes()
    settings, digest = tomllib.loads(text.decode()), hashlib.sha256(text).hexdigest()
    project = settings["project"]
    groups = {"base": [*settings["build-system"]["requires"], "editables", *project["dependencies"]]}
    groups.update({extra: project["optional-dependencies"][extra] for extra in extras})
    pip = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not all(is_done(f"has-{group}", digest) for group in groups):
        step("Installing Python packages", *pip, *(name for names in groups.values() for name in names))
    step("Building", PYTHON, "-m", "SCons", "--silent", f"-j{os.cpu_count() or 1}")
    if not is_done("has-base", digest):
        step("Adding the motion-match command", *pip, "--no-build-isolation", "--no-deps", "--editable", ".")
    for group in groups:
        (VENV / f"has-{group}").write_text(digest, encoding="utf-8")


def get_godot() -> None:
    command = [str(PYTHON), "-P", str(ROOT / "tools/debian_godot.py")]
    found = subprocess.run(command, env=environment() | {"PYTHONUTF8": "1"}, stdout=subprocess.PIPE)
    if found.returncode:
        sys.exit(found.returncode)
    os.environ["GODOT"] = os.fsdecode(found.stdout).rstrip("\r\n")


def sources(pattern: str, *folders: str) -> list[Path]:
    """Without the copy of the add-on that the demo installs."""
    paths = (path.relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob(pattern))
    return sorted(path for path in paths if path.parts[:2] != ("demo_project", "addons"))


def lint() -> int:
    code = ("addons", "benchmarks", "core_c", "demo_project", "pycore", "tests", "tools")
    checks: dict[str, list[str | Path]] = {
        "ruff check": ["ruff", "check", "--quiet", "--output-format=concise"],
        "ruff format": ["ruff", "format", "--check", "--quiet", "--output-format=concise"],
        "mypy": ["mypy"],
        "import-linter": ["lint-imports", "--no-logo"],
        "C's layers": ["python", "tools/c_layers.py"],
        "gdlint": ["gdlint", *sources("*.gd", *code)],
        "clang-format": ["clang-format", "--dry-run", "--Werror", *sources("*.[ch]", *code)],
    }
    failed = [name for name, command in checks.items() if run(*command)]
    print(f"Failed: {', '.join(failed)}" if failed else "Every check passed.")
    return len(failed) > 0


def main(arguments: list[str]) -> int:
    task, options = arguments[0] if arguments else "", arguments[1:]
    if task not in ("demo", "test", "lint", "benchmarks", "platforms", "web", "setup"):
        print(__doc__)
        return 0 if task in ("-h", "--help") else 2
    set_up([] if task in ("demo", "web", "setup") else ["dev", "benchmarks"])
    if task == "lint":
        return lint()
    if task == "web" or (task == "demo" and "--web" in options):
        step("Getting the web's sources", PYTHON, "-m", "tools.debian_web")
    if task == "web":
        return run(PYTHON, "-m", "motion_match", "package", "--platform", "web", *options, folder=Path.cwd())
    if {"-h", "--help"}.isdisjoint(options):
        get_godot()
    if task == "demo":
        return run(PYTHON, "-m", "motion_match", "demo", *options, folder=Path.cwd())
    if task == "test":
        workers = "--numprocesses=auto", "--maxprocesses=8", "--dist=loadfile", "--no-loadscope-reorder"
        return run(PYTHON, "-m", "pytest", *workers, *options)
    if task == "benchmarks":
        return run(PYTHON, "-m", "benchmarks", *options)
    if task == "platforms":
        return run(PYTHON, "-m", "pytest", "-o", "python_files=check_*.py", "tests/platforms", *options)
    activate = str(PYTHON.with_name("activate"))
    print(
        f"Ready. Run `{activate if IS_WINDOWS else 'source ' + shlex.quote(activate)}` to use `motion-match`."
    )
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
