import json
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

import motion_match as mm
from motion_match.cli.main import main
from tests import mannequin
from tests.godot.export import games


def doctor(*arguments):
    result = CliRunner().invoke(main, ["doctor", "--json", *map(str, arguments)])
    report = json.loads(result.output)
    assert result.exit_code == (not report["ok"])
    return [f"{each['status']} {each['message']}" for each in report["findings"] if each["status"] != "ok"]


def test_a_sound_project_is_found_from_inside_it_and_left_as_it_was(project, monkeypatch):
    games.add_game(project)
    games.write_preset(project)
    monkeypatch.chdir(project.folder / "art")
    before = sorted(project.folder.rglob("*.*"))
    result = CliRunner().invoke(main, ["doctor"])
    assert (result.exit_code, result.output.splitlines()[-1]) == (0, "All is well."), result.output
    assert "Godot starts the add-on" in result.output and "hero.mmdb" in result.output
    assert [path for path in sorted(project.folder.rglob("*.*")) if path.suffix != ".pyc"] == before


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda addon: shutil.rmtree(addon), "not in this project"),
        (lambda addon: (addon / "local.cfg").unlink(), "not set up on this machine"),
        (lambda addon: (addon / "local.cfg").write_text("python=/gone/python"), "/gone/python, is no longer"),
        (lambda addon: next(addon.rglob("*loader*.so")).unlink(), "is missing"),
        (lambda addon: (addon / "boot.py").write_text(""), "boot.py was edited"),
    ],
)
def test_a_fault_of_the_set_up_is_named_with_the_command_that_mends_it(project, spoil, said):
    spoil(project.addon)
    (fault,) = doctor(project.folder)
    assert said in fault and fault.endswith(f'Run `motion-match install "{project.folder}"`.')


def test_every_fault_of_a_project_is_named_in_one_run(project, program, tmp_path, monkeypatch):
    monkeypatch.setenv("GODOT", str(project.godot))
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))
    project.write("project.godot", "config_version=5\n")
    project.write("python/bell.py", "import no_such_library\n")
    project.write("a.mmdb", "version https://git-lfs.github.com/spec/v1\n")
    project.write("b.cels.json", "{")
    project.write("ignored/.gdignore", "")
    project.write("ignored/c.mmdb", "")
    model = project.copy(mannequin.glb(*mannequin.BASIC, with_mesh=False), "man.glb")
    mm.bake([model]).save(project.folder / "man.mmdb")
    project.copy(mannequin.glb("Idle", with_mesh=False), "man.glb")
    games.write_preset(project, platform="Windows Desktop")
    for arguments in ["init", "-q"], ["add", "--force", "addons/motion_match/local.cfg"]:
        subprocess.run([program("git"), *arguments], cwd=project.folder, check=True)
    wanted = [
        "Project Settings > Plugins",
        "No module named 'no_such_library'",
        "git rm --cached",
        "git lfs pull",
        "man.glb has changed",
        "b.cels.json",
        "res://python/bell.py:1",
        "motion-match package --platform windows-x86_64",
    ]
    faults = doctor(project.folder)
    assert len(faults) == len(wanted), faults
    assert all(any(text in fault for fault in faults) for text in wanted), faults


def test_a_missing_godot_and_a_missing_library_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GODOT", "absent")
    monkeypatch.setitem(sys.modules, "pydantic", None)
    library, godot = doctor()
    assert "pip install --force-reinstall pydantic" in library and "Set GODOT" in godot
