"""Each way of installing, in a new environment outside the checkout, with libraries that pip fetches."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.godot.export import games
from tests.godot.harness import Project

VERSIONS = ["3.11", "3.12", "3.13"]


def succeed(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "DISPLAY")}
    environment["MOTION_MATCH_CACHE"] = str(folder / "cache")
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(program, tmp_path_factory):
    """All three are of the last commit."""
    folder = tmp_path_factory.mktemp("sources")
    succeed(program("git"), "clone", "--quiet", games.ROOT, "clone", folder=folder)
    succeed(sys.executable, "-m", "build", "--no-isolation", "--outdir", ".", "clone", folder=folder)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{(folder / 'clone').as_uri()}",
    }


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("version", VERSIONS)
def test_the_demo_runs_and_a_game_exports(
    version, source, sources, conda_python, godot, template, tmp_path, monkeypatch
):
    monkeypatch.setenv("GODOT", str(godot))
    scripts = tmp_path / "my venv é/bin"
    succeed(conda_python(version) / "bin/python", "-m", "venv", scripts.parent, folder=tmp_path)
    succeed(scripts / "python", "-m", "pip", "install", "--no-compile", sources[source], folder=tmp_path)
    played = succeed(scripts / "motion-match", "demo", folder=tmp_path)
    assert all(clip in played for clip in ("Idle", "Walk", "Run")), played

    project = Project(godot, tmp_path / "project", installed=False)
    succeed(scripts / "motion-match", "install", project.folder, folder=tmp_path)
    games.add_game(project)
    games.write_preset(project, template)
    assert "All is well" in succeed(scripts / "motion-match", "doctor", project.folder, folder=tmp_path)
    status, run = games.export(project, game := tmp_path / "out/game.bin")
    assert (status, run.faults) == (0, []), run.log
    assert games.added_bytes(game) <= 20e6
    games.assert_plays(games.play(game, games.hiding([conda_python(version), scripts.parent])))
    shutil.rmtree(scripts.parent)
