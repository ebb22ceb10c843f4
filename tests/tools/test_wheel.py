"""Builds an sdist, then a wheel from that, installs it outside the checkout, and uses it as a user would."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from motion_match.base.scripts_id import scripts_id
from motion_match.godot.c_sources import build_id

ROOT = Path(__file__).parents[2]


def run(*command, folder, **variables):
    inherited = {name: os.environ[name] for name in ("PATH", "CC", "SCONSFLAGS") if name in os.environ}
    environment = inherited | {"HOME": str(folder)} | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=900)


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT, folder=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    """In a new environment, which borrows this one's libraries but not its link to the checkout."""
    folder = tmp_path_factory.mktemp("installed") / "my venv é"
    succeed(sys.executable, "-m", "venv", "--without-pip", folder, folder=folder.parent)
    (next(folder.glob("lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = folder / "bin/python", "-m", "pip", "install", "--no-index", "--no-deps", "--ignore-installed"
    succeed(*pip, wheel, folder=folder)
    return folder / "bin/motion-match"


def test_the_wheel_holds_what_is_built_and_nothing_of_this_machine(wheel):
    assert "-cp311-abi3-" in wheel.name
    names = zipfile.ZipFile(wheel).namelist()
    for wanted in ("_native/_core.abi3.so", "py.typed", "_bundled/profiles/knight.json"):
        assert f"motion_match/{wanted}" in names
    assert not [
        name for name in names if name.endswith((".o", ".os", ".mmdb", "local.cfg", ".pyc", "Knight.glb"))
    ]


def test_the_wheel_holds_the_c_that_other_platforms_are_built_from(command, tmp_path):
    script = "from motion_match.godot.c_sources import build_id; print(build_id())"
    assert succeed(command.with_name("python"), "-c", script, folder=tmp_path).strip() == build_id()


def test_an_add_on_that_a_checkout_installed_fits_its_wheel(command, tmp_path):
    script = "from motion_match.base.scripts_id import scripts_id; print(scripts_id())"
    assert succeed(command.with_name("python"), "-c", script, folder=tmp_path).strip() == scripts_id()


def test_the_build_needs_none_of_the_libraries_that_pip_withholds_from_it(tmp_path):
    script = "import sys, tools.mannequin.export; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = succeed(
        sys.executable, "-c", script, folder=tmp_path, PYTHONPATH=f"{ROOT}:{ROOT / 'pycore'}"
    ).split()
    others = {name for name in loaded if name not in sys.stdlib_module_names and name[0] != "_"}
    assert others <= {"cffi", "motion_match", "numpy", "tools", "cython_runtime", "sitecustomize"}


def test_the_installed_command_bakes_a_shipped_profile_with_no_godot(command, tmp_path):
    where = "from motion_match.base.bundled import bundled; print(bundled('profiles/mannequin.json'))"
    profile = Path(succeed(command.with_name("python"), "-c", where, folder=tmp_path).strip())
    assert profile.is_relative_to(command.parents[1])
    succeed(command, "bake", profile, "-o", "hero.mmdb", folder=tmp_path)
    assert "idle" in succeed(command, "inspect", "hero.mmdb", folder=tmp_path).lower()


def test_with_no_display_the_demo_prints_what_it_played(command, godot, data, tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(data / "kaykit_adventurers/Barbarian.glb", tmp_path / "models")
    arguments = "demo", "--assets", "models", "--character", "barbarian"
    played = succeed(command, *arguments, folder=tmp_path, GODOT=godot, MOTION_MATCH_CACHE=tmp_path / "cache")
    assert all(clip in played for clip in ("Idle", "Walking", "Running")), played
    assert {path.stem for path in tmp_path.glob("cache/demo-*/characters/*.mmdb")} == {
        "mannequin",
        "three_loops",
        "barbarian",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--character", "knigt"], 'Did you mean "knight"?'),
        (["--character", "knight"], "Give --download"),
        (["--assets", "."], "there is no Knight.glb or Barbarian.glb"),
        (["--assets", "absent"], "no such folder"),
        ([], "GODOT: absent is not an executable"),
    ],
)
def test_the_demo_says_what_it_lacks(command, tmp_path, arguments, message):
    result = run(command, "demo", *arguments, folder=tmp_path, GODOT="absent")
    assert (result.returncode, message in result.stderr, "Traceback" in result.stderr) == (1, True, False)
