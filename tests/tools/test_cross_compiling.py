"""The core, the add-on's C and the loader compile and link for the other systems, with no warning."""

import subprocess
import sys

import pytest

from motion_match.godot.c_sources import c_sources
from motion_match.godot.platforms import PLATFORMS
from motion_match.godot.shipping.trees import write_folder

# How each format starts, and its code for the processor.
MARKS = {
    "windows-x86_64": (b"MZ", b"PE\0\0\x64\x86"),
    "macos-arm64": (b"\xcf\xfa\xed\xfe", b"\x0c\0\0\x01"),
    "linux-arm64": (b"\x7fELF", b"\x03\0\xb7\0"),
}


@pytest.mark.parametrize("name", MARKS)
def test_the_libraries_build(name, tmp_path):
    platform, source = PLATFORMS[name], tmp_path / "source"
    write_folder(c_sources(), source)
    command = [sys.executable, "-m", "SCons", "--silent", "werror=1", f"target={platform.zig_target}"]
    done = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    built = source / "build" / platform.zig_target
    for stem in "_core", "loader":
        library = (built / f"{stem}{platform.library_suffix}").read_bytes()
        assert library.startswith(MARKS[name][0]) and MARKS[name][1] in library[:512]
    assert b"motion_match_start" in library
