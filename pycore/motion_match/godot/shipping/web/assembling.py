"""Builds the web's runtime. After the first time, only what has changed of our own code is built again."""

import marshal
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from motion_match.base.bundled import bundled, cache_folder
from motion_match.godot.c_sources import build_id, c_sources
from motion_match.godot.fetching import alone_in
from motion_match.godot.shipping import game_code
from motion_match.godot.shipping.trees import Tree, contents, read_tree, write_folder
from motion_match.godot.shipping.web import bytecode, runtime
from motion_match.godot.shipping.web.cpython import VARIANTS, built_in_modules, get_cpython
from motion_match.godot.shipping.web.modules import Library
from motion_match.godot.shipping.web.sources import CFFI
from motion_match.godot.shipping.web.toolchain import Tell, Toolchain, cached, get_toolchain, made_once

_UNUSED = (
    "*/tests",
    "*/idle_test",
    "idlelib",
    "turtledemo",
    "pydoc_data",
    "__phello__",
    "__main__.py",
    "*/__main__.py",
)


def assemble(tell: Tell) -> Path:
    """Returns its folder, where exports find it. That of a release needs no building."""
    if runtime.is_current(bundled(runtime.IN_ADDON)):
        return bundled(runtime.IN_ADDON)
    with alone_in(cache_folder() / "web"):
        tools = get_toolchain(tell)
        cffi = made_once(cached("cffi", CFFI), CFFI.unpack) / CFFI.name
        cpython = get_cpython(tools, tell)
        tell("Compiling for the web")
        files = _libraries(tools, cpython, cffi) | {
            runtime.BUILD: build_id().encode(),
            runtime.MODULES: _modules(tools, cpython).to_bytes(),
            runtime.LICENSES: _licenses(tools, cpython, cffi),
        }
        write_folder(files, runtime.assembled_folder())
    return runtime.assembled_folder()


def _libraries(tools: Toolchain, cpython: Path, cffi: Path) -> Tree:
    """In a copy of the sources, because an installed package may be read-only. SCons goes by their
    contents."""
    work = cached("build", cpython.name)
    for stale in work.glob("*/"):
        if stale.name != "build":
            shutil.rmtree(stale)
    for name, file in c_sources().items():
        (work / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, work / name)

    def built(variant: str) -> Path:
        options = f"target=web-{variant}", f"python={cpython}", f"cffi={cffi}", f"build={build_id()}"
        jobs = max(1, (os.cpu_count() or 1) // len(VARIANTS))
        tools.run(tools.python, "-m", "SCons", "--silent", f"-j{jobs}", *options, folder=work)
        return work / f"build/web-{variant}/motion_match.wasm"

    with ThreadPoolExecutor() as pool:
        return dict(zip(map(runtime.library_name, VARIANTS), pool.map(built, VARIANTS), strict=True))


def _modules(tools: Toolchain, cpython: Path) -> Library:
    def compile_standard(folder: Path) -> None:
        sources = {
            name: file for name, file in read_tree(cpython / "Lib", _UNUSED).items() if name.endswith(".py")
        }
        _compile(tools, cpython, sources, folder, "standard")

    recipe = cpython.name, Path(bytecode.__file__).read_bytes(), _UNUSED
    standard = _read(made_once(cached("standard", *recipe), compile_standard))
    with tempfile.TemporaryDirectory(prefix="motion-match-") as scratch:
        _compile(tools, cpython, game_code.game_sources(bundled("")), Path(scratch), "ours")
        ours = _read(Path(scratch))
    frozen = tools.run(tools.python, "-I", "-c", "import _imp; print(*_imp._frozen_module_names())").split()
    return Library(standard | ours, frozenset(built_in_modules(cpython) + frozen), frozenset(standard))


def _compile(tools: Toolchain, cpython: Path, sources: Tree, folder: Path, kind: str) -> None:
    (folder / "sources").write_bytes(
        marshal.dumps({name: contents(file) for name, file in sources.items()}, 2)
    )
    tools.run(
        tools.python,
        "-I",
        "-Xno_debug_ranges",
        bytecode.__file__,
        "sources",
        "compiled",
        kind,
        cpython / "Lib",
        folder=folder,
    )
    (folder / "sources").unlink()


def _read(folder: Path) -> dict[str, bytecode.Module]:
    compiled = marshal.loads((folder / "compiled").read_bytes())
    return {name: bytecode.Module(*fields) for name, fields in sorted(compiled.items())}


def _licenses(tools: Toolchain, cpython: Path, cffi: Path) -> bytes:
    files = {
        "Motion Match": bundled("LICENSE"),
        "cffi": cffi / "LICENSE",
        "Emscripten": tools.emscripten / "LICENSE",
    }
    files |= {file.stem: file for file in sorted(cpython.glob("licenses/*.txt"))}
    return b"".join(
        f"==== {name} ====\n\n".encode() + file.read_bytes() + b"\n\n" for name, file in files.items()
    )
