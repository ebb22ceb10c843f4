"""`motion-match package`, used as by someone who has Godot and no Python."""

import json
import subprocess
import zipfile

from click.testing import CliRunner

from motion_match.cli.main import main
from motion_match.godot.platforms import this_platform
from tests import mannequin
from tests.godot.export import games
from tests.godot.harness import Project


def test_unzipped_in_a_project_it_runs_bakes_and_exports_with_every_python_hidden(
    godot, template, program, tmp_path, monkeypatch
):
    program("unshare")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["package"])
    assert result.exit_code == 0, result.output
    hidden = games.hiding(games.python_places())
    project = Project(godot, tmp_path / "mon jeu é", installed=False)
    with zipfile.ZipFile(next(tmp_path.glob("motion_match-*.zip"))) as archive:
        assert all(name.startswith("addons/motion_match/") for name in archive.namelist())
        archive.extractall(
            project.folder
        )  # This loses the files' permissions, as Godot's own unzipping does.
    with (project.folder / "project.godot").open("a") as settings:
        settings.write(
            '[editor_plugins]\nenabled=PackedStringArray("res://addons/motion_match/plugin.cfg")\n'
        )
    games.add_game(project)
    games.write_preset(project, template, processor=this_platform().processor)

    status, run = games.export(project, tmp_path / "out/game.bin", prefix=hidden)
    assert (status, run.faults) == (0, []), run.log
    games.assert_plays(games.play(tmp_path / "out/game.bin", hidden))

    def motion_match(*arguments):
        python = project.addon / "platforms" / this_platform().name / "python"
        command = [*hidden, python, "-m", "motion_match", *arguments]
        done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    monkeypatch.setenv("GODOT", str(godot))
    project.copy(mannequin.glb(*mannequin.BASIC, with_mesh=False), "man.glb")
    motion_match("bake", "man.glb", "-o", "man.mmdb")
    findings = json.loads(motion_match("doctor", "--json"))["findings"]
    assert {each["status"] for each in findings} == {"ok"}
    assert [each for each in findings if each["message"].startswith("man.mmdb")]
