"""What a Windows user does, under wine: unzip the add-on, enable it, set up, play, export and run the export.

The first run builds Godot's editor and release template with tools/godot-for, which takes about an hour.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import motion_match as mm
from motion_match.base.bundled import cache_folder
from motion_match.godot.interpreter import VERSION
from motion_match.godot.project_settings import enable_plugin
from motion_match.godot.shipping.addon_zip import write_addon_zip
from tests import mannequin
from tests.godot.editor.driving import add_driver
from tests.godot.export import games
from tests.godot.harness import Project, Run
from tests.web.games import SCENE

PYTHON = "addons/motion_match/platforms/windows-x86_64/python.exe"
CROWD = """
import json, sys
import motion_match as mm
crowd = mm.Crowd(mm.load(sys.argv[1]), 64, threads=3)
for frame in range(120):
    crowd.update(1 / 60, [(0, 0, index / 16) for index in range(64)])
print(json.dumps([[crowd[index].clip, crowd[index].position[2]] for index in range(64)]))
"""
WALK = """
extends Node3D

func _ready() -> void:
\tadd_child(load("res://level.tscn").instantiate())
\tvar matcher: MotionMatcherNode = find_child("MotionMatcherNode", true, false)
\tvar clips := []
\tfor action in ["ui_focus_next", "ui_right"]:
\t\tInput.action_press(action)
\t\tfor frame in 120:
\t\t\tawait get_tree().physics_frame
\t\tclips.append(matcher.get_clip())
\tprint("@report ", JSON.stringify(["walk", [OS.get_name(), clips, matcher.get_parent().position.x]]))
\tget_tree().quit()
"""


def godot_for(target):
    return Path(subprocess.check_output([games.ROOT / "tools/godot-for", target], text=True).strip())


@pytest.fixture(scope="module")
def wine(program):
    def run(*command, folder):
        settings = {"WINEPREFIX": str(cache_folder() / "checks/wine"), "WINEDEBUG": "-all", "LANG": "C.UTF-8"}
        settings["WINEDLLOVERRIDES"] = "ucrtbase=n,b;winedbg.exe="
        done = subprocess.run(
            [program("xvfb-run"), "-a", "timeout", "-s", "KILL", "400", program("wine"), *command],
            cwd=folder,
            env=os.environ | settings,
            input=b"",
            capture_output=True,
        )
        text = (done.stderr + done.stdout).decode(errors="replace").replace("\r", "")
        assert done.returncode == 0, text[-6000:]
        return text

    run("winecfg", "-v", "win10", folder="/")
    return run


@pytest.fixture(scope="module")
def game(runtime, conda_python, godot, tmp_path_factory):
    """A project with the add-on unzipped in it, and a model."""
    scratch = tmp_path_factory.mktemp("windows")
    write_addon_zip([runtime("windows-x86_64")], scratch / "addon.zip", borrow=False, tell=print)
    project = Project(godot, scratch / "Mes Jeux déjà vus 日本", installed=False)
    with zipfile.ZipFile(scratch / "addon.zip") as archive:
        assert len(archive.namelist()) < 1500
        assert sum(entry.file_size for entry in archive.infolist()) < 100e6
        archive.extractall(project.folder)
    # Wine 8 lacks parts of Windows that numpy and pydantic use.
    home = (project.folder / PYTHON).parent
    shutil.copy(conda_python(VERSION, "win-64") / "ucrtbase.dll", home)
    zig = [sys.executable, "-m", "ziglang", "cc", "-target", "x86_64-windows-gnu", "-O2", "-s", "-shared"]
    source = Path(__file__).with_name("process_prng.c")
    subprocess.run([*zig, source, "-o", home / "bcryptprimitives.dll"], check=True)
    project.copy(mannequin.glb(*mannequin.BASIC), "Knight.glb")
    return project


def test_its_command_bakes_and_moves_a_crowd_as_this_machine_does(game, wine, tmp_path):
    python = game.folder / PYTHON
    mm.bake([model := game.folder / "Knight.glb"]).save(tmp_path / "here.mmdb")
    (tmp_path / "crowd.py").write_text(CROWD)
    here = json.loads(subprocess.check_output([sys.executable, "crowd.py", "here.mmdb"], cwd=tmp_path))
    shutil.copy(model, tmp_path)
    wine(python, "-m", "motion_match", "bake", model.name, "-o", "there.mmdb", folder=tmp_path)
    for database in "here.mmdb", "there.mmdb":
        there = json.loads(wine(python, "crowd.py", database, folder=tmp_path).splitlines()[-1])
        assert [clip for clip, _ in there] == [clip for clip, _ in here]
        assert [z for _, z in there] == pytest.approx([z for _, z in here], abs=1e-2)
    (tmp_path / "project.godot").touch()
    wine(python, "-m", "motion_match", "install", ".", folder=tmp_path)
    assert next(tmp_path.glob("addons/motion_match/bin/*/*.dll")).read_bytes().startswith(b"MZ")


def test_set_up_play_export_and_run_the_export(game, wine):
    editor, template = godot_for("windows-editor"), godot_for("windows")

    def godot(*arguments, program=editor, folder=game.folder):
        # These builds cannot read Godot's own fonts.
        run = Run(
            wine(program, "--audio-driver", "Dummy", "--text-driver", "Dummy", *arguments, folder=folder)
        )
        assert not [fault for fault in run.faults if "Text Server" not in fault], run.log[-6000:]
        return run

    def assert_walks(run):
        system, (standing, walking), distance = run["walk"]
        assert (system, standing, walking[:4]) == ("Windows", "Idle", "Walk")
        assert distance > 0.5

    enable_plugin(game.folder, "res://addons/motion_match/plugin.cfg")
    add_driver(game, "set_up.gd")
    run = godot("--editor", "--single-window", "--disable-render-loop")
    assert "@finished" in run.log, run.log
    assert run["warnings"] == []

    shutil.rmtree(game.folder / "addons/driver")
    settings = game.folder / "project.godot"
    text = re.sub(
        r"(?m)^enabled=.*",
        'enabled=PackedStringArray("res://addons/motion_match/plugin.cfg")',
        settings.read_text("utf-8"),
    )
    settings.write_text(
        text.replace("[application]\n", '[application]\nrun/main_scene="res://main.tscn"\n'), "utf-8"
    )
    game.write("game.gd", WALK.encode())
    game.write("main.tscn", SCENE)
    assert_walks(godot("--headless", "--fixed-fps", "60"))

    games.write_preset(
        game, f"Z:{template}", "Windows Desktop", options="application/modify_resources=false\n"
    )
    (out := game.folder.with_name("jeu exporté")).mkdir()
    godot("--headless", "--export-release", "Game", f"Z:{out}/game.exe")
    shutil.rmtree(game.addon)
    assert games.added_bytes(out / "game.exe") <= 20e6
    assert_walks(godot("--headless", "--fixed-fps", "60", program=out / "game.exe", folder="/"))
