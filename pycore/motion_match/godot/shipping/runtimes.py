"""A runtime is a Python in one folder, with our libraries. Games and the add-on zip are made of one.

- python.cfg: what the loader reads
- python._pth: Python's whole search path
- python, libpython...: the command and the library
- stdlib/, extensions/: Python's modules, and cffi's backend. The add-on has the first as stdlib.zip
- native/: the loader and _core
- licenses/
"""

import re
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import Distribution, distribution
from pathlib import Path

from motion_match.base.bundled import PACKAGE, bundled, cache_folder
from motion_match.base.errors import MotionMatchError
from motion_match.godot import interpreter
from motion_match.godot.c_sources import build_id
from motion_match.godot.interpreter import PORTABLE_SETTINGS, VERSION
from motion_match.godot.platforms import Platform, this_platform
from motion_match.godot.shipping import licenses
from motion_match.godot.shipping.stripping import patched
from motion_match.godot.shipping.trees import Tree, part, read_tree, read_zip, under

BUNDLED_RUNTIMES = "addons/motion_match/platforms"

_UNUSED_MODULES = (
    *("site-packages", "dist-packages", "sitecustomize.py", "lib-dynload", "config-*", "EXTERNALLY-MANAGED"),
    *("test", "*/test", "*/tests", "idlelib", "tkinter", "turtle*", "ensurepip", "lib2to3", "distutils"),
    *("venv", "pydoc_data", "curses", "dbm", "msilib", "__phello__"),
)
_UNUSED_EXTENSIONS = (
    *("_test*", "_xx*", "xx*", "*_test.*", "*.ico", "*.cat", "*.pdb", "tcl*", "tk*", "_tkinter*", "_curses*"),
    *("readline*", "_dbm*", "_gdbm*", "nis*", "ossaudiodev*", "_crypt*"),
)
# What a library's header holds. On macOS the second is that of a library for several processors.
_PROCESSOR_MARKS = {
    "linux-x86_64": [b"\x03\0\x3e\0\x01\0"],
    "linux-arm64": [b"\x03\0\xb7\0\x01\0"],
    "windows-x86_64": [b"PE\0\0\x64\x86"],
    "macos-x86_64": [b"\xfa\xed\xfe\x07", b"\xca\xfe\xba\xbe"],
    "macos-arm64": [b"\xfa\xed\xfe\x0c", b"\xca\xfe\xba\xbe"],
}


@dataclass(frozen=True)
class Runtime:
    platform: Platform
    origin: str
    """Where it is from, in words."""
    files: Tree

    @property
    def libraries(self) -> Tree:
        """libpython, and on Windows those that it needs."""
        return {
            name: file
            for name, file in self.files.items()
            if re.fullmatch(r"libpython[^/]*|[^/]*\.dll", name)
        }


def search_path(*entries: str) -> bytes:
    """A python._pth. Python then heeds no environment variable, registry key or site-packages."""
    return "".join(f"{entry}\n" for entry in entries).encode()


def assembled_folder(platform: Platform) -> Path:
    return cache_folder() / "runtimes" / f"{platform.name}-{VERSION}-{build_id()}"


def find_runtime(platform: Platform, project: Path | None = None) -> Runtime:
    """One that `package --platform` assembled, else one in the project's add-on, else this Python."""
    folders = [assembled_folder(platform), *([project / BUNDLED_RUNTIMES / platform.name] if project else [])]
    for folder in folders:
        settings = interpreter.read_settings(folder / PORTABLE_SETTINGS)
        if (settings.get("version"), settings.get("build")) == (VERSION, build_id()):
            return read_runtime(platform, folder)
    if platform == this_platform():
        return this_runtime()
    if interpreter.portable_folder():
        fix = f"Unzip the add-on for {platform.name}, of this version and Python {VERSION}, into the project"
    else:
        fix = f"Run `motion-match package --platform {platform.name}`"
    raise MotionMatchError(f"There is no Motion Match runtime for {platform.name}. {fix}.")


def read_runtime(platform: Platform, folder: Path) -> Runtime:
    files = read_tree(folder, ("packages", "packages.zip"))
    if stdlib := files.pop("stdlib.zip", None):
        files |= under("stdlib", read_zip(stdlib))
    return Runtime(platform, str(folder), files)


def this_runtime() -> Runtime:
    platform = this_platform()
    if folder := interpreter.portable_folder():
        return read_runtime(platform, folder)
    extensions = next(Path(entry) for entry in sys.path if Path(entry).name in ("lib-dynload", "DLLs"))
    native = bundled("addons/motion_match/native")
    return compose(
        platform,
        "this machine's Python",
        _python(platform, interpreter.shared_library(), Path(sysconfig.get_path("stdlib")), extensions)
        | _libffi(extensions),
        distribution("cffi"),
        [PACKAGE / "_native", native],
    )


def python_in(platform: Platform, prefix: Path) -> Tree:
    """The files of a Python of this version that is installed, or was unpacked, in `prefix`."""
    if platform.system == "windows":
        library = prefix / _library_name(platform)
        stdlib, extensions = prefix / "Lib", prefix / "DLLs"
    else:
        suffix = ".so.1.0" if platform.system == "linux" else ".dylib"
        library, stdlib = prefix / f"lib/libpython{VERSION}{suffix}", prefix / f"lib/python{VERSION}"
        extensions = stdlib / "lib-dynload"
    fix = f"Name the folder of a Python {VERSION} for {platform.name}."
    for needed in library, stdlib / "os.py":
        if not needed.is_file():
            raise MotionMatchError(
                f"{prefix}: there is no {needed.relative_to(prefix).as_posix()} here. {fix}"
            )
    if not any(mark in library.read_bytes()[:1024] for mark in _PROCESSOR_MARKS[platform.name]):
        raise MotionMatchError(f"{library}: it is for another processor. {fix}")
    return _python(platform, library, stdlib, extensions)


def compose(platform: Platform, origin: str, python: Tree, cffi: Distribution, built: list[Path]) -> Runtime:
    """`built` lists the folders that hold our libraries."""
    files = python | under("licenses", licenses.notices(part(python, "stdlib")))
    for file in cffi.files or ():
        if file.name.startswith("_cffi_backend"):
            files[f"extensions/{file.name}"] = Path(str(file.locate()))
        elif file.name == "LICENSE":
            files["licenses/cffi.txt"] = Path(str(file.locate()))

    def ours(name: str) -> Path:
        for folder in built:
            if (folder / name).is_file():
                return folder / name
        raise MotionMatchError(
            f"{built[-1]}: {name} is not built. Run `python3 tools/dev.py setup`, or `scons`."
        )

    for name in f"_core{platform.module_suffix}", f"loader{platform.library_suffix}":
        files[f"native/{name}"] = ours(name)
    if platform.system != "windows":
        files["python"] = ours("launcher.bin")
    settings = {
        "python": "python.exe" if platform.system == "windows" else "python",
        "libpython": _library_name(platform),
        "version": VERSION,
        "build": build_id(),
    }
    if libffi := next((name for name in files if name.startswith("libffi")), None):
        settings["libffi"] = libffi
    files[PORTABLE_SETTINGS] = "".join(f"{key}={value}\n" for key, value in settings.items()).encode()
    files["python._pth"] = search_path("stdlib", "extensions")
    return Runtime(platform, origin, files)


def _library_name(platform: Platform) -> str:
    if platform.system == "windows":
        return f"python{VERSION.replace('.', '')}.dll"
    return f"libpython{VERSION}{platform.library_suffix}"


def _python(platform: Platform, library: Path, stdlib: Path, extensions: Path) -> Tree:
    files: Tree = {_library_name(platform): library}
    files |= under("stdlib", read_tree(stdlib, _UNUSED_MODULES))
    files |= under("extensions", read_tree(extensions, _UNUSED_EXTENSIONS))
    prefix = library.parent
    if platform.system == "linux" and (prefix.parent / "conda-meta").is_dir():
        files |= _with_own_expat(extensions, prefix / "libexpat.so.1")
    wanted = {"licenses/Python.txt": [stdlib / "LICENSE.txt", *prefix.glob("LICENSE*.txt")]}
    if platform.system == "windows":
        beside = ("python.exe", "python3.dll", "vcruntime140.dll", "vcruntime140_1.dll", "zlib.dll")
        wanted |= {name: [prefix / name] for name in beside}
        # Conda keeps these apart from the modules that need them.
        wanted |= {
            f"extensions/{name}": [prefix / "Library/bin" / name] for name in ("libexpat.dll", "ffi-8.dll")
        }
    return files | {name: path for name, paths in wanted.items() for path in paths if path.is_file()}


def _with_own_expat(extensions: Path, expat: Path) -> Tree:
    """Conda's pyexpat needs a later expat than many systems have.

    The copy takes another name, since a graphics driver may load the system's first.
    """
    module, name = next(extensions.glob("pyexpat.*"), None), "libexpat-conda.so.1"
    if not module or not expat.is_file():
        return {}
    return {
        f"extensions/{module.name}": patched(
            module, "--replace-needed", expat.name, name, "--set-rpath", "$ORIGIN"
        ),
        f"extensions/{name}": patched(expat, "--set-soname", name),
    }


def _libffi(extensions: Path) -> Tree:
    """The one that ctypes uses here, which the baker needs."""
    module = next(extensions.glob("_ctypes.*"), None)
    if sys.platform != "linux" or not module:
        return {}
    listing = subprocess.run(["ldd", module], capture_output=True, text=True, errors="replace").stdout
    return {name: Path(path) for name, path in re.findall(r"(libffi\S+) => (/.*) \(0x", listing)}
