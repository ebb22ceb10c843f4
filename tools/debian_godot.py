"""Debian unstable's Godot, unpacked into a private folder with every library that it needs.

It needs no root and leaves the system's packages alone. apt checks the archive's signatures.
Both export templates and a software OpenGL come along, so that tests can export and draw.

Run as a program, this prints the path of a Godot, and fetches one if the machine has none.
"""

import getpass
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.godot.fetching import get_godot

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_PACKAGES = (
    *("godot", "godot-template-debug", "godot-template-release"),
    *("libgl1", "libegl1", "libglx-mesa0", "libgl1-mesa-dri", "patchelf"),
)


def is_usable() -> bool:
    """Whether this is a Debian with a mirror to fetch from."""
    return _KEYRING.is_file() and all(map(shutil.which, ("apt-get", "dpkg-deb"))) and mirror() is not None


def unpack(folder: Path) -> Path:
    """Returns the editor's executable, which works only while the folder stays where it is."""
    root = folder / "root"
    extract(root, _PACKAGES)
    _use_private_libraries(root)
    _separate_shader_cache(root)
    return root / "usr/bin/godot"


def extract(root: Path, packages: Iterable[str], architecture: str | None = None) -> None:
    """The packages and all that they depend on, for this machine unless `architecture` names another."""
    apt = root.with_name(f"{root.name}-apt")
    root.mkdir(parents=True)
    for archive in _download(apt, packages, architecture):
        _run("dpkg-deb", "--extract", archive, root)
    shutil.rmtree(apt)


def mirror() -> str | None:
    """The one that this machine is set up for."""
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
    listing = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    found = re.search(r"^\S+/debian(\.list)?(?=/?$)", listing, re.MULTILINE)
    return found[0] if found else None


def _download(apt: Path, packages: Iterable[str], architecture: str | None) -> list[Path]:
    for name in ("lists/partial", "cache/archives/partial", "empty"):
        (apt / name).mkdir(parents=True)
    (apt / "status").touch()  # Nothing counts as installed, so every dependency comes along, libc included.
    (apt / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirror()} sid main\n")
    settings = {
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": apt / "empty",
        "Dir::Etc::Preferences": apt / "status",
        "Dir::Etc::PreferencesParts": apt / "empty",
        "Dir::State::Lists": apt / "lists",
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt / "cache",
        "APT::Default-Release": "",
        "APT::Sandbox::User": getpass.getuser(),
        "Acquire::Retries": 3,
    }
    if architecture:
        settings |= {"APT::Architecture": architecture, "APT::Architectures": architecture}
    apt_get = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in settings.items())]
    _run(*apt_get, "update", "--error-on=any")
    _run(*apt_get, "install", "--yes", "--download-only", "--no-install-recommends", *packages)
    return sorted(apt.glob("cache/archives/*.deb"))


def _use_private_libraries(root: Path) -> None:
    """The programs are changed, not wrapped, because the editor starts games by running itself again."""
    libraries = root / f"usr/lib/{platform.machine()}-linux-gnu"
    loader = min(libraries.glob("ld-linux-*.so.*"), default=None)
    if loader is None:
        raise MotionMatchError(f"it has no loader for {platform.machine()}.")
    patchelf = (loader, "--library-path", libraries, root / "usr/bin/patchelf")
    for program in root.glob("usr/bin/godot*"):
        search_path = f"{libraries}:{libraries}/pulseaudio"
        _run(*patchelf, "--set-interpreter", loader, "--force-rpath", "--set-rpath", search_path, program)
    # A library's own RUNPATH would hide the program's RPATH from its dependencies.
    for library in (*libraries.glob("libpulse*.so.*"), *libraries.glob("libLLVM.so.*")):
        if not library.is_symlink():
            _run(*patchelf, "--remove-rpath", library)


def _separate_shader_cache(root: Path) -> None:
    """The editor loads the system's Mesa for Vulkan beside this one for OpenGL.

    Two versions in one process resize the same mapped cache file, which crashes it. No setting parts them.
    """
    for library in root.glob("usr/lib/*/libgallium-*.so"):
        library.write_bytes(library.read_bytes().replace(b"mesa_shader_cache\0", b"mesa_shader_godot\0"))


def _run(*command: str | Path) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise MotionMatchError(f"{Path(command[0]).name} failed: {done.stderr.strip()[-600:]}")


def main() -> None:
    preferred = {"Debian's package": unpack} if is_usable() else {}
    print(get_godot(partial(print, file=sys.stderr), preferred))


if __name__ == "__main__":
    try:
        main()
    except MotionMatchError as error:
        sys.exit(f"Error: {error}")
