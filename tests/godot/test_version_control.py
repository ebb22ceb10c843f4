"""A project in Git, between two people whose Pythons are in different places."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from motion_match.godot.install import install
from tests.godot.export import games
from tests.godot.harness import Project

KNOWN = 'report("known", ClassDB.class_exists("MotionMatcherNode"))'


def test_a_clone_says_what_to_run_and_running_it_changes_no_tracked_file(project, program, tmp_path):
    def git(folder, *arguments):
        identity = (
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        )
        return subprocess.run(
            [program("git"), *identity, *arguments], cwd=folder, check=True, capture_output=True
        ).stdout

    games.add_game(project)
    project.write(".gitignore", ".godot/\n/test_runner.gd\n")
    assert project.run(KNOWN)["known"]
    for arguments in ["init"], ["add", "."], ["commit", "-m", "Start"], ["clone", ".", tmp_path / "clôné"]:
        git(project.folder, *arguments)
    shutil.rmtree(project.folder)

    clone = Project(project.godot, tmp_path / "clôné", installed=False)
    git(clone.folder, "checkout", "project.godot")
    tracked = b"".join(path.read_bytes() for path in clone.folder.glob("[!.]*/**/*") if path.is_file())
    assert not [
        path
        for path in (tmp_path, games.ROOT, sys.prefix, sys.base_prefix + "/lib")
        if str(path).encode() in tracked
    ]
    assert "motion-match install" in clone.import_assets(errors=["."]).faults[0]
    git(clone.folder, "add", ".")  # Godot's own .uid and .import files

    theirs = tmp_path / "their venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", theirs], check=True)
    paths = f"{games.ROOT / 'pycore'}\n{sysconfig.get_path('purelib')}\n"
    (next(theirs.glob("lib/*/site-packages")) / "borrowed.pth").write_text(paths)
    subprocess.run([theirs / "bin/python", "-m", "motion_match", "install", clone.folder], check=True)
    assert clone.run(KNOWN)["known"]
    assert (
        git(clone.folder, "diff", "--name-only") + git(clone.folder, "ls-files", "-o", "--exclude-standard")
        == b""
    )


def test_an_add_on_pulled_from_another_version_is_refused_until_it_is_installed_again(project):
    (project.addon / "build.txt").write_text("another")
    assert "motion-match install" in project.run(KNOWN, errors=["."]).faults[0]
    install(project.folder)
    assert project.run(KNOWN)["known"]


@pytest.mark.parametrize(
    "changed", ["pycore/motion_match/base/errors.py", "addons/motion_match/nodes/crowd/node.py"]
)
def test_an_add_on_is_refused_after_an_upgrade_that_changed_only_python(project, tmp_path, changed):
    package = tmp_path / "package"
    for folder in "pycore", "addons":
        shutil.copytree(games.ROOT / folder, package / folder)
    command = [sys.executable, "-m", "motion_match", "install", project.folder]
    subprocess.run(command, cwd=package / "pycore", check=True)
    source = package / changed
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    assert project.run(KNOWN)["known"]
    source.write_bytes(source.read_bytes() + b"NEWER = True\r\n")
    refused = project.run(KNOWN, errors=["."])
    assert "motion-match install" in refused.faults[0] and not refused["known"]
    subprocess.run(command, cwd=package / "pycore", check=True)
    assert project.run(KNOWN)["known"]
