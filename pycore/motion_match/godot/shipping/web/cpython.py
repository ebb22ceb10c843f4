"""Builds CPython and zlib as static WebAssembly libraries. It takes minutes, so the cache keeps them."""

import os
import re
import shutil
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.trees import Tree, write_folder
from motion_match.godot.shipping.web.sources import CPYTHON, PYTHON_VERSION, ZLIB
from motion_match.godot.shipping.web.toolchain import Tell, Toolchain, cached, made_once

# A template's memory is shared between threads or it is not, and a library must be compiled to agree.
VARIANTS = {"nothreads": (), "threads": ("-pthread",)}

# Of the modules in C that Python can do without. Each adds to every game's download.
_MODULES = (
    *(
        "array",
        "binascii",
        "cmath",
        "math",
        "pyexpat",
        "unicodedata",
        "zlib",
        "_bisect",
        "_contextvars",
        "_csv",
    ),
    *("_heapq", "_json", "_opcode", "_random", "_struct", "_blake2", "_md5", "_sha1", "_sha2", "_sha3"),
)
_OPTIONS = (
    *("--host=wasm32-unknown-emscripten", "--with-emscripten-target=browser", "--with-pkg-config=no"),
    *("--with-pymalloc", "--without-mimalloc", "--without-doc-strings", "--disable-ipv6"),
    # With these set, configure does not have Emscripten download its ports.
    *(f"{library}_LIBS=-lm" for library in ("ZLIB", "BZIP2", "LIBSQLITE3")),
    *("CFLAGS=-fPIC", "OPT=-DNDEBUG -Os", "ac_cv_func_dlopen=no"),
    "LDFLAGS=--oformat=bare",  # Hundreds of trial links take a quarter as long with no JavaScript to write.
)
_EDITS = (
    # Nothing of Python's is for Godot to link with, so the linker may drop what is not used.
    ("Include/exports.h", 'visibility ("default")', 'visibility ("hidden")'),
    # These hold JavaScript, which Emscripten would load with `eval`. Some sites forbid that.
    ("Python/sysmodule.c", "#ifdef __EMSCRIPTEN__", "#if 0"),
    ("Include/internal/pycore_emscripten_signal.h", "#if defined(__EMSCRIPTEN__)", "#if 0"),
    ("configure", " Python/emscripten_signal.o Python/emscripten_trampoline.o", ""),
    *(
        (f"Python/{name}.h", "#if defined(__EMSCRIPTEN__)", "#if 0")
        for name in ("generated_cases.c", "executor_cases.c")
    ),
)
_ARCHIVES = (f"libpython{PYTHON_VERSION}.a", "Modules/_hacl/libHacl_Hash_SHA2.a", "Modules/expat/libexpat.a")


def get_cpython(tools: Toolchain, tell: Tell) -> Path:
    """Its folder holds include/, Lib/, licenses/, config.c, and each variant's libraries."""

    def build(folder: Path) -> None:
        tell("Building Python for the web. This is done once, and takes about ten minutes.")
        work = folder / "work"
        source, zlib = CPYTHON.unpack(work), ZLIB.unpack(work)
        _configure(tools, source, work / "configured")
        for variant, flags in VARIANTS.items():
            tree = shutil.copytree(work / "configured", work / variant)
            _compile(tools, tree, zlib, flags)
            (folder / variant).mkdir()
            for archive in *_ARCHIVES, "libz.a":
                shutil.copy(tree / archive, folder / variant)
        _keep(source, tree, folder)
        write_folder(_licenses(tools, source, zlib), folder / "licenses")
        shutil.rmtree(work)

    recipe = tools.folder.name, CPYTHON, ZLIB, VARIANTS, _MODULES, _OPTIONS, _EDITS
    return made_once(cached("python", *recipe), build)


def built_in_modules(cpython: Path) -> list[str]:
    return re.findall(r'^\s*\{"(\w+)",', (cpython / "config.c").read_text(encoding="utf-8"), re.MULTILINE)


def _configure(tools: Toolchain, source: Path, folder: Path) -> None:
    for name, old, new in _EDITS:
        text = (source / name).read_text(encoding="utf-8")
        if old not in text:
            raise MotionMatchError(f"{source / name}: it has no `{old}` to replace.")
        (source / name).write_text(text.replace(old, new), encoding="utf-8")
    setup = source / "Modules/Setup.stdlib.in"
    wanted = re.findall(rf"(?m)^@\w+@((?:{'|'.join(_MODULES)}) .*)", setup.read_text(encoding="utf-8"))
    setup.write_text("\n".join(["*static*", *wanted, ""]), encoding="utf-8")
    folder.mkdir()
    machine = tools.run("sh", source / "config.guess").strip()
    tools.run(
        *("emconfigure", f"../{source.name}/configure", *_OPTIONS),
        *(f"--build={machine}", f"--with-build-python={tools.python}"),
        folder=folder,
        CONFIG_SITE=str(source / "Tools/wasm/config.site-wasm32-emscripten"),
    )


def _compile(tools: Toolchain, tree: Path, zlib: Path, flags: tuple[str, ...]) -> None:
    tools.run(
        *("make", f"-j{os.cpu_count() or 1}", *_ARCHIVES, f"EXTRA_CFLAGS={' '.join(flags)}"),
        *(f"MODULE_ZLIB_CFLAGS=-I{zlib}", "MODULE_BINASCII_CFLAGS="),
        folder=tree,
    )
    files = sorted(file for file in zlib.glob("*.c") if not file.name.startswith("gz"))
    tools.run("emcc", "-c", "-O2", "-fPIC", "-fvisibility=hidden", *flags, *files, folder=tree)
    tools.run("emar", "rcs", "libz.a", *(f"{file.stem}.o" for file in files), folder=tree)


def _keep(source: Path, tree: Path, folder: Path) -> None:
    shutil.copytree(source / "Include", folder / "include")
    shutil.copy(tree / "pyconfig.h", folder / "include")
    shutil.copy(tree / "Modules/config.c", folder)
    shutil.copytree(source / "Lib", folder / "Lib", ignore=shutil.ignore_patterns("test", "__pycache__"))


def _licenses(tools: Toolchain, source: Path, zlib: Path) -> Tree:
    def start_of(file: Path, end: bytes) -> bytes:
        return file.read_bytes().partition(end)[0]

    hashes = "_hacl/Hacl_Hash_SHA2.c", "_hacl/include/krml/lowstar_endianness.h", "_blake2/impl/blake2b-ref.c"
    return {
        "Python.txt": source / "LICENSE",
        "Software in Python.txt": source / "Doc/license.rst",
        "Expat.txt": source / "Modules/expat/COPYING",
        "HACL, KaRaMeL and BLAKE2.txt": b"*/\n".join(
            start_of(source / "Modules" / name, b"*/") for name in hashes
        ),
        # Python's source has Unicode's tables without their licence. ICU, which Node.js brings, starts with
        # it.
        "Unicode's data.txt": start_of(min(tools.folder.glob("emscripten/share/icu/*/LICENSE")), b"\n-----"),
        "zlib.txt": zlib / "LICENSE",
    }
