"""Other systems' runtimes: Linux on Arm under qemu, and the files of an app for macOS."""

import os
import subprocess
import zipfile
from pathlib import Path

import pytest

from motion_match.base.bundled import cache_folder
from motion_match.godot.interpreter import VERSION
from motion_match.godot.platforms import this_platform
from motion_match.godot.shipping.runtimes import python_in
from motion_match.godot.shipping.trees import part, write_folder
from tests.godot.export import games
from tools import debian_godot


@pytest.fixture(scope="module")
def arm_system():
    """Debian's release template for Arm, with the libraries that it needs."""
    root = cache_folder() / "checks/arm64"
    if not (root / "usr/bin/godot-template-release").is_file():
        debian_godot.extract(root, ["godot-template-release", "libexpat1"], "arm64")
        (root / "lib").symlink_to("usr/lib")
    return root


def test_a_game_exported_for_linux_on_arm_plays(project, runtime, arm_system, program, tmp_path):
    runtime("linux-arm64")
    games.add_game(project)
    games.write_preset(project, arm_system / "usr/bin/godot-template-release", processor="arm64")
    status, run = games.export(project, out := tmp_path / "jeu é/game.bin", MOTION_MATCH_CACHE=cache_folder())
    assert (status, run.faults) == (0, []), run.log
    assert games.added_bytes(out) <= 20e6
    games.assert_plays(games.play(out, [program("qemu-aarch64"), "-L", arm_system]))


def test_a_linux_runtime_from_conda_reads_xml_whatever_expat_is_loaded_already(conda_python, tmp_path):
    prefix = conda_python(VERSION)
    write_folder(part(python_in(this_platform(), prefix), "extensions"), folder := tmp_path / "mon $jeu é")
    systems = next(Path("/usr/lib").glob(f"{os.uname().machine}*/libexpat.so.1"))
    script = (
        "import ctypes, sys; ctypes.CDLL(sys.argv[1]); sys.path.insert(0, sys.argv[2]); import pyexpat; "
        "print(pyexpat.ParserCreate().Parse('<a/>', True), pyexpat.__file__.startswith(sys.argv[2]))"
    )
    assert subprocess.check_output([prefix / "bin/python", "-c", script, systems, folder]) == b"1 True\n"


def test_a_macos_app_gets_its_libraries_in_place_and_warnings_of_what_it_lacks(project, runtime, tmp_path):
    runtime("macos-arm64")
    with zipfile.ZipFile(
        template := tmp_path / "macos.zip", "w"
    ) as empty:  # Nothing here can run a real one.
        empty.writestr("macos_template.app/Contents/MacOS/godot_macos_release.universal", "none")
        empty.writestr("macos_template.app/Contents/Resources/none", "none")
    settings = project.folder / "project.godot"
    compression = "[rendering]\ntextures/vram_compression/import_etc2_astc=true\n"
    settings.write_text(settings.read_text().replace("[rendering]\n", compression))
    options = 'application/bundle_identifier="org.example.game"\ncodesign/codesign=0\n'
    games.write_preset(project, template, "macOS", "universal", options=options)
    status, run = games.export(project, app := tmp_path / "out/Game.app", MOTION_MATCH_CACHE=cache_folder())
    assert status == 0, run.log
    assert "needs @rpath/libexpat.1.dylib, @rpath/libz.1.dylib," in run.faults[0]
    assert "--platform macos-x86_64" in run.faults[1]
    folder = app / "Contents/Resources/motion_match.macos-arm64"
    assert (folder / "stdlib.zip").is_file()
    assert list(app.rglob("*.so")) == [], "Godot would not sign them"
    assert sum(path.stat().st_size for path in folder.rglob("*")) <= 20e6
    loader = app / "Contents/Frameworks/motion_match.macos.arm64.dylib"
    for library in loader, folder / "native/_core.dylib", folder / f"libpython{VERSION}.dylib":
        assert library.read_bytes().startswith(b"\xcf\xfa\xed\xfe\x0c\0\0\x01")
