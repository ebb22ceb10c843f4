"""Godot's own release, checked against the checksums that are published with it."""

import os
import platform
import zipfile
import zlib
from pathlib import Path

from motion_match.base.downloads import download, download_text
from motion_match.base.errors import MotionMatchError

RELEASE = "4.6.3-stable"
RELEASES_URL = "https://github.com/godotengine/godot-builds/releases/download"

_MACOS = "macos.universal"
_BUILDS = {
    ("Linux", "x86_64"): "linux.x86_64",
    ("Linux", "aarch64"): "linux.arm64",
    ("Windows", "AMD64"): "win64.exe",
    ("Windows", "ARM64"): "win64.exe",  # Emulated, as our libraries are.
    ("Darwin", "x86_64"): _MACOS,
    ("Darwin", "arm64"): _MACOS,
}


def build_name() -> str:
    system, machine = platform.system(), platform.machine()
    if (system, machine) not in _BUILDS:
        raise MotionMatchError(f"no build is known for {system} on {machine}.")
    return f"Godot_v{RELEASE}_{_BUILDS[system, machine]}"


def unpack(folder: Path) -> Path:
    """Returns the editor's executable. MOTION_MATCH_GODOT_MIRROR stands in for RELEASES_URL."""
    name = build_name()
    release = f"{(os.environ.get('MOTION_MATCH_GODOT_MIRROR') or RELEASES_URL).rstrip('/')}/{RELEASE}"
    archive = folder / f"{name}.zip"
    lines = (line.split() for line in download_text(f"{release}/SHA512-SUMS.txt").splitlines())
    digest = next((words[0] for words in lines if words[1:] == [archive.name]), None)
    if digest is None:
        raise MotionMatchError(f"{release}/SHA512-SUMS.txt has no checksum for {archive.name}.")
    download(f"{release}/{archive.name}", archive, digest, "sha512")
    try:
        with zipfile.ZipFile(archive) as contents:
            contents.extractall(folder)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise MotionMatchError(f"{archive.name} cannot be unpacked: {error}.") from None
    archive.unlink()
    name = name.replace(".exe", "_console.exe")  # The other one cannot print to a terminal.
    executable = folder / ("Godot.app/Contents/MacOS/Godot" if name.endswith(_MACOS) else name)
    executable.chmod(0o755)
    return executable
