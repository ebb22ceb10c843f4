import motion_match as mm
from tests import walker
from tests.godot.editor.driving import drive
from tests.godot.harness import Project

GAME = """
    extends Node3D

    var matcher := MotionMatcherNode.new()

    func _ready() -> void:
        matcher.name = "Hero"
        matcher.database = load("res://hero.mmdb")
        add_child(matcher.database.create_skeleton())
        add_child(matcher)

    func _physics_process(delta: float) -> void:
        matcher.desired_velocity.z = [0, 1.2, 3.0][int(Engine.get_physics_frames() / 40.0) % 3]
        position += matcher.get_velocity() * delta
"""
SCENE = """
    [gd_scene format=3]
    [ext_resource type="Script" path="res://game.gd" id="1"]
    [node name="Game" type="Node3D"]
    script = ExtResource("1")
"""


def test_the_tab_records_scrubs_and_saves_a_game_that_has_no_debugger_node(godot, tmp_path):
    project = Project(
        godot, tmp_path / "project", '\n[editor]\nrun/main_run_args="--headless --max-fps 60"\n'
    )
    database = walker.database(*walker.gaits())
    database.save(project.folder / "hero.mmdb")
    project.write("game.gd", GAME)
    project.write("game.tscn", SCENE.lstrip("\n"))
    run = drive(project, "debugger_tab.gd")
    assert run["listed"] == "Game/Hero"
    recording = mm.Recording.load(project.folder / "run.mmrec")
    assert mm.Replay(recording, database).compare().identical
    assert recording[recording.frame_at(run["switch"]["seconds"])].clip == run["switch"]["clip"]
