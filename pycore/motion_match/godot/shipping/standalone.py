"""CPython from python-build-standalone, at a pinned release whose SHA-256 sums are in standalone_sums.txt."""

import os
import tarfile
from pathlib import Path
from urllib.parse import quote

from motion_match.base.bundled import cache_folder
from motion_match.base.downloads import download
from motion_match.base.errors import MotionMatchError
from motion_match.godot.interpreter import VERSION
from motion_match.godot.platforms import Platform

RELEASES_URL = "https://github.com/astral-sh/python-build-standalone/releases/download"
SUMS = Path(__file__).with_name("standalone_sums.txt")


def pinned(platform: Platform) -> tuple[str, str]:
    """The name and digest of the archive of this Python's minor version, whose bytecode is the same."""
    for line in SUMS.read_text(encoding="utf-8").splitlines():
        digest, name = line.split()
        if name.startswith(f"cpython-{VERSION}.") and f"-{platform.python_build}-" in name:
            return name, digest
    raise MotionMatchError(
        f"No Python {VERSION} for {platform.name} is pinned. Name the folder of one with --python."
    )


def unpack(platform: Platform, folder: Path) -> Path:
    """Returns Python's prefix. MOTION_MATCH_PYTHON_MIRROR stands in for RELEASES_URL."""
    name, digest = pinned(platform)
    release = name.partition("+")[2].partition("-")[0]
    releases = (os.environ.get("MOTION_MATCH_PYTHON_MIRROR") or RELEASES_URL).rstrip("/")
    archive = cache_folder() / "downloads" / name
    download(f"{releases}/{release}/{quote(name)}", archive, digest)
    with tarfile.open(archive) as contents:
        for member in contents:
            # Links and the terminal database are not needed, and Windows could not hold them.
            if member.isfile() and not member.name.startswith("python/share/"):
                file, path = contents.extractfile(member), folder / member.name
                if file and path.resolve().is_relative_to(folder.resolve()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(file.read())
    return folder / "python"
