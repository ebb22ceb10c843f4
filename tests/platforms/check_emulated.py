"""Other systems' runtimes, under wine and qemu. conda-forge's Pythons stand in for the pinned ones."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import motion_match as mm
from motion_match.base.bundled import cache_folder
from motion_match.godot.interpreter import VERSION
from motion_match.godot.platforms import PLATFORMS, this_platform
from motion_match.godot.shipping import game
from motion_match.godot.shipping.addon_zip import write_addon_zip
from motion_match.godot.shipping.assembling import assemble
from motion_match.godot.shipping.runtimes import assembled_folder, find_runtime, python_in
from motion_match.godot.shipping.trees import part, write_folder
from tests import mannequin
from tests.godot.export import games
from tools import debian_godot

CONDA_NAMES = {"windows-x86_64": "win-64", "linux-arm64": "linux-aarch64", "macos-arm64": "osx-arm64"}

CROWD = """
import json, sys
import motion_match as mm
crowd = mm.Crowd(mm.load(sys.argv[1]), 64, threads=3)
for frame in range(120):
    crowd.update(1 / 60, [(0, 0, index / 16) for index in range(64)])
print(json.dumps([[crowd[index].clip, crowd[index].position[2]] for index in range(64)]))
"""


@pytest.fixture(scope="module")
def runtime(conda_python):
    def get(name):
        if not assembled_folder(PLATFORMS[name]).is_dir():
            assemble(PLATFORMS[name], conda_python(VERSION, CONDA_NAMES[name]), print)
        return find_runtime(PLATFORMS[name])

    return get


@pytest.fixture(scope="module")
def wine(program):
    def run(*command, folder):
        settings = {"WINEPREFIX": str(cache_folder() / "checks/wine"), "WINEDEBUG": "-all", "LANG": "C.UTF-8"}
        settings["WINEDLLOVERRIDES"] = "ucrtbase=n,b;winedbg.exe="
        done = subprocess.run(
            [program("wine"), *command], cwd=folder, env=os.environ | settings, input=b"", capture_output=True
        )
        text = (done.stderr + done.stdout).decode(errors="replace")
        assert done.returncode == 0, text
        return text

    return run


@pytest.fixture(scope="module")
def arm_system():
    """Debian's release template for Arm, with the libraries that it needs."""
    root = cache_folder() / "checks/arm64"
    if not (root / "usr/bin/godot-template-release").is_file():
        debian_godot.extract(root, ["godot-template-release", "libexpat1"], "arm64")
        (root / "lib").symlink_to("usr/lib")
    return root


def compile_for_windows(source, target, *flags):
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu", "-O2", "-s"]
    subprocess.run([*zig, *flags, Path(__file__).with_name(source), "-o", target], check=True)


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


def test_the_loader_of_a_windows_game_starts_its_python_and_imports_the_add_on(
    project, runtime, wine, tmp_path
):
    runtime("windows-x86_64")
    report = game.stage(project.folder, {"windows", "x86_64"})
    folder = tmp_path / "Mes Jeux déjà vus 日本"
    shutil.copytree(report.folders[0], folder / Path(report.folders[0]).name)
    loader = Path(shutil.copy(report.libraries[0], folder))
    assert games.added_bytes(folder / "game.exe") <= 20e6
    headers = games.ROOT / "addons/motion_match/native"
    compile_for_windows("open_loader.c", folder / "game.exe", "-municode", f"-I{headers}")
    assert "ImportError: this Godot has no" in wine("game.exe", loader.name, folder=folder)


def test_the_windows_add_on_bakes_and_moves_a_crowd_as_this_machine_does(
    runtime, conda_python, wine, tmp_path
):
    write_addon_zip([runtime("windows-x86_64")], tmp_path / "addon.zip", borrow=False, tell=print)
    zipfile.ZipFile(tmp_path / "addon.zip").extractall(folder := tmp_path / "mon jeu é")
    python = "addons/motion_match/platforms/windows-x86_64/python.exe"
    # Wine 8 lacks parts of Windows that numpy and pydantic use.
    shutil.copy(conda_python(VERSION, "win-64") / "ucrtbase.dll", (folder / python).parent)
    compile_for_windows("process_prng.c", (folder / python).with_name("bcryptprimitives.dll"), "-shared")
    wine("winecfg", "-v", "win10", folder=folder)
    model = shutil.copy(mannequin.glb(*mannequin.BASIC, with_mesh=False), folder / "man.glb")
    mm.bake([model]).save(folder / "here.mmdb")
    (folder / "crowd.py").write_text(CROWD)
    here = json.loads(subprocess.check_output([sys.executable, "crowd.py", "here.mmdb"], cwd=folder))

    def assert_as_here(database):
        there = json.loads(wine(python, "crowd.py", database, folder=folder).splitlines()[-1])
        assert [clip for clip, _ in there] == [clip for clip, _ in here]
        assert [z for _, z in there] == pytest.approx([z for _, z in here], abs=1e-2)

    assert_as_here("here.mmdb")
    wine(python, "-m", "motion_match", "bake", "man.glb", "-o", "there.mmdb", folder=folder)
    assert_as_here("there.mmdb")
    (folder / "other").mkdir()
    (folder / "other/project.godot").touch()
    wine(python, "-m", "motion_match", "install", "other", folder=folder)
    assert next(folder.glob("other/addons/motion_match/bin/*/*.dll")).read_bytes().startswith(b"MZ")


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
    assert sum(path.stat().st_size for path in folder.rglob("*")) <= 20e6
    loader = app / "Contents/Frameworks/motion_match.macos.arm64.dylib"
    for library in loader, folder / "native/_core.abi3.so", folder / f"libpython{VERSION}.dylib":
        assert library.read_bytes().startswith(b"\xcf\xfa\xed\xfe\x0c\0\0\x01")
