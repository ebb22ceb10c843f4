"""The add-on with a Python and the baker inside, for people who just unzip it."""

import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from motion_match.base.bundled import PACKAGE, bundled
from motion_match.base.files import draft_beside
from motion_match.godot import install
from motion_match.godot.c_sources import c_sources
from motion_match.godot.platforms import Platform
from motion_match.godot.shipping import libraries
from motion_match.godot.shipping.baker_files import baker_files
from motion_match.godot.shipping.bytecode import standard_bytecode
from motion_match.godot.shipping.runtimes import BUNDLED_RUNTIMES, Runtime, search_path
from motion_match.godot.shipping.stripping import stripped
from motion_match.godot.shipping.trees import Tree, contents, part, read_tree, under, write_zip, zipped
from motion_match.godot.shipping.web import runtime as web_runtime

_BUILT = ("*.so", "*.pyd", "*.dll", "*.dylib", "*.bin", "*.lib")


def write_addon_zip(
    runtimes: list[Runtime],
    target: Path,
    *,
    borrow: bool,
    tell: Callable[[str], object],
    web: Path | None = None,
) -> None:
    """With `borrow`, the baker's libraries are this environment's own, and nothing is downloaded.

    `web` is the folder of the web's runtime.
    """
    tree = under(install.ADDON, install.shared_files() | {"LICENSE": bundled("LICENSE")})
    # Godot must not import the Python's files, nor Git change their line ends.
    tree |= under(BUNDLED_RUNTIMES, {".gdignore": b"", ".gitattributes": b"* -text\n"})
    tree |= under(web_runtime.IN_ADDON, read_tree(web)) if web else {}
    with tempfile.TemporaryDirectory(prefix="motion-match-") as scratch:
        for runtime in runtimes:
            platform = runtime.platform
            baker = libraries.installed_files() if borrow else _fetched(platform, Path(scratch), tell)
            files = _python(runtime) | baker_files(baker) | under("packages", _package(runtime))
            tree |= under(f"{BUNDLED_RUNTIMES}/{platform.name}", files)
            loader = runtime.files[f"native/loader{platform.library_suffix}"]
            tree[f"{install.ADDON}/{install.loader_name(platform)}"] = loader
        tell(f"Writing {target}")
        with draft_beside(target) as draft, draft.open("wb") as file:
            write_zip(tree, file)


def _fetched(platform: Platform, scratch: Path, tell: Callable[[str], object]) -> Tree:
    tell(f"Getting the baker's libraries for {platform.name}")
    wanted = [str(each) for each in libraries.our_requirements() if each.name not in libraries.WITHOUT_WHEELS]
    wanted.append(f"cffi=={metadata.version('cffi')}")
    if platform.system == "windows":
        wanted.append("colorama")  # pip would judge click's need of it by this machine.
    libraries.fetch(platform, wanted, scratch / platform.name)
    return read_tree(scratch / platform.name)


def _python(runtime: Runtime) -> Tree:
    """With no debugging data, and its modules in one file."""
    binaries = runtime.libraries | under("extensions", part(runtime.files, "extensions"))
    return {
        **{name: file for name, file in runtime.files.items() if not name.startswith("stdlib/")},
        **{name: stripped(contents(file)) for name, file in binaries.items()},
        "stdlib.zip": zipped(standard_bytecode(part(runtime.files, "stdlib"))),
        "python._pth": search_path("extensions", "stdlib.zip", "packages.zip", "packages"),
    }


def _package(runtime: Runtime) -> Tree:
    """Ours as a wheel would install it, less the demo."""
    native = part(runtime.files, "native")
    core = f"_core{runtime.platform.module_suffix}"
    addon = read_tree(bundled(install.ADDON), ("platforms", *_BUILT)) | under("native", native)
    del addon[f"native/{core}"]
    shipped = under(install.ADDON, addon) | c_sources() | under("profiles", read_tree(bundled("profiles")))
    package = read_tree(PACKAGE, ("_bundled", *_BUILT)) | {f"_native/{core}": native[core]}
    version = libraries.our_version()
    record = ["Metadata-Version: 2.1", "Name: motion-match", f"Version: {version}"]
    record += [f"Requires-Dist: {each}" for each in libraries.our_requirements()]
    return under("motion_match", package | under("_bundled", shipped | {"LICENSE": bundled("LICENSE")})) | {
        f"motion_match-{version}.dist-info/METADATA": "\n".join(record).encode()
    }
