import re
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from motion_match.cli.main import main
from motion_match.godot.install import install
from tests import walker

SCENE = """\
[gd_scene format=3]

[ext_resource type="MotionDatabase" path="res://hero.mmdb" id="1"]

[node name="Hero" type="Node3D"]

[node name="Skeleton3D" type="Skeleton3D" parent="."]

[node name="Matcher" type="MotionMatcherNode" parent="."]
database = ExtResource("1")
playback = 1
required_tags = PackedStringArray("walk")
skeleton_path = NodePath("../Skeleton3D")
blend_time = 0.5
"""

RESAVE = """\
@tool
extends EditorPlugin

func _enter_tree() -> void:
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	for i in 10:
		await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://hero.tscn")
	await get_tree().process_frame
	var scene := EditorInterface.get_edited_scene_root()
	EditorInterface.inspect_object(scene.get_node("Matcher"))
	await get_tree().process_frame
	EditorInterface.save_scene_as("res://saved.tscn", false)
	await get_tree().process_frame
	get_tree().quit()
"""


def lose_settings(project):
    (project.addon / "local.cfg").unlink()


def lose_python(project):
    settings = project.addon / "local.cfg"
    settings.write_text(re.sub(r"(?m)^python=.*", "python=/nowhere/python", settings.read_text()))


def lose_libpython(project):
    settings = project.addon / "local.cfg"
    settings.write_text(re.sub(r"(?m)^libpython=.*", "libpython=/nowhere/libpython.so", settings.read_text()))


def lose_loader(project):
    next(project.addon.rglob("*loader*.so")).unlink()


def lose_folder(project):
    shutil.rmtree(project.addon / "bin")


@pytest.mark.parametrize("lose", [lose_settings, lose_python, lose_libpython, lose_loader, lose_folder])
def test_the_first_error_says_what_to_run_and_running_it_mends_the_project(project, lose):
    lose(project)
    script = 'report("known", ClassDB.class_exists("MotionMatcherNode"))'
    broken = project.run(script, errors=["."])
    assert "motion-match install" in broken.faults[0]
    assert not broken["known"]
    install(project.folder)
    assert project.run(script)["known"]


@pytest.mark.parametrize("lose", [None, lose_settings])
def test_the_editor_saves_a_scene_whole_with_or_without_python(project, lose):
    walker.database(*walker.gaits()).save(project.folder / "hero.mmdb")
    project.write("hero.tscn", SCENE)
    project.write("addons/resave/plugin.gd", RESAVE)
    project.write(
        "addons/resave/plugin.cfg",
        '[plugin]\nname="r"\ndescription=""\nauthor=""\nversion="1"\nscript="plugin.gd"\n',
    )
    with (project.folder / "project.godot").open("a") as settings:
        settings.write('[editor_plugins]\nenabled=PackedStringArray("res://addons/resave/plugin.cfg")\n')
    if lose:
        lose(project)
    project.launch("--editor", errors=["."] if lose else [])
    saved = (project.folder / "saved.tscn").read_text()
    assert 'path="res://hero.mmdb"' in saved
    assert 'type="MotionMatcherNode"' in saved
    assert re.sub(r'ExtResource\(".*"', 'ExtResource("1"', saved).splitlines()[-5:] == SCENE.splitlines()[-5:]
    install(project.folder)
    run = project.run("""
        var matcher: MotionMatcherNode = load("res://saved.tscn").instantiate().get_node("Matcher")
        report("loaded", [matcher.database.get_clip_names(), matcher.skeleton.name])
        matcher.get_parent().free()
    """)
    assert run["loaded"] == [["idle", "walk", "run"], "Skeleton3D"]


def test_a_project_still_runs_after_it_is_moved_and_only_an_ignored_file_names_this_machine(
    project, tmp_path
):
    project.folder = project.folder.rename(tmp_path / "déjà vu")
    project.run("MotionMatcherNode.new().free()")
    addon = project.folder / "addons/motion_match"
    texts = [path for path in addon.rglob("*.*") if path.suffix not in (".so", ".pyc") and path.is_file()]
    assert [path.name for path in texts if sys.prefix.encode() in path.read_bytes()] == ["local.cfg"]
    assert "/local.cfg" in (addon / ".gitignore").read_text().split()


def test_installing_again_removes_our_old_files_and_keeps_the_users(tmp_path):
    (tmp_path / "project.godot").touch()
    (tmp_path / ".godot").mkdir()
    (tmp_path / ".godot/extension_list.cfg").write_text("res://other.gdextension\n")
    addon = install(tmp_path)
    for name in "nodes/old.py", "nodes/mine.py":
        (addon / name).touch()
    with (addon / "installed.txt").open("a") as listing:
        listing.write("nodes/old.py\n../../project.godot\n")
    assert CliRunner().invoke(main, ["install", str(tmp_path / "project.godot")]).exit_code == 0
    assert not (addon / "nodes/old.py").exists()
    assert (addon / "nodes/mine.py").exists() and (tmp_path / "project.godot").exists()
    other, ours = (tmp_path / ".godot/extension_list.cfg").read_text().splitlines()
    assert other == "res://other.gdextension"
    assert (tmp_path / ours.removeprefix("res://")).is_file()


def test_a_folder_that_is_no_project_is_refused_and_left_alone(tmp_path):
    result = CliRunner().invoke(main, ["install", str(tmp_path)])
    assert result.exit_code == 1
    assert "there is no project.godot" in result.output
    assert not list(tmp_path.iterdir())


def test_the_nodes_import_with_no_engine_and_no_numpy(pytestconfig):
    script = """
import sys, motion_match
from addons.motion_match.nodes.motion_matcher import MotionMatcherNode
assert "numpy" not in sys.modules
try:
    MotionMatcherNode()
except motion_match.MotionMatchError as error:
    print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=pytestconfig.rootpath, capture_output=True, text=True
    )
    assert "Godot is not running" in done.stdout, done.stderr
