"""Set Up Cel Graph, the dock's pictures, and art that changes or moves, in the real editor."""

import json

import pytest

import motion_match as mm
from tests import aseprite_files, sprite_sheets
from tests.godot.editor.driving import SETTINGS, drive
from tests.godot.harness import Project

SPRITES = """
[node name="Sprites" type="Node2D"]

[node name="Animated" type="AnimatedSprite2D" parent="."]
sprite_frames = SubResource("all")

[node name="Sheet" type="Sprite2D" parent="."]
texture = ExtResource("1_a")
hframes = 6
"""

PLAY = """
    var hero: Node2D = load("res://drawings/hero.tscn").instantiate()
    root.add_child(hero)
    var cels: CelGraphNode = hero.find_child("CelGraphNode")
    var target := StaticBody2D.new()
    target.add_child(CollisionShape2D.new())
    target.get_child(0).shape = CircleShape2D.new()
    target.position = Vector2(999, 0)
    root.add_child(target)
    var heard := []
    hero.find_child("Hit").body_entered.connect(func(body): if body == target: heard.append(cels.get_cel()))
    cels.driver_written.connect(func(driver, _value): heard.append([driver, cels.get_cel()]))
    var moves := []
    for way in ["ui_up", "ui_right", "ui_down", "ui_left"]:
        Input.action_press(way)
        await frames(5)
        Input.action_release(way)
        moves.append(cels.get_cel())
        await frames(3)
        moves.append([cels.get_cel(), cels.is_flipped()])
    target.position = hero.position + Vector2(-22, 0)
    Input.action_press("ui_accept")
    var attacking := 0
    for frame in 90:
        await process_frame
        attacking += int(cels.get_cel().begins_with("attack"))
    report("moves", moves)
    report("attack", [attacking, heard, cels.get_cel()])
"""


@pytest.fixture(scope="module")
def project(godot, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("cels") / "project", SETTINGS)
    project.write("art/hero.aseprite", aseprite_files.hero())
    project.write("art/broken.ase", aseprite_files.hero()[:999])
    project.write("later/hero.aseprite", aseprite_files.hero(250, (3, 0, 1, 2), (0, 1, 2)))
    project.write("later/.gdignore", "")
    graph = project.write(
        "sheets/sheet.cels.json", '// Mine.\n{"atlas": "sheet.json", "root": {"tag": "run"}}'
    )
    sprite_sheets.texture_packer(graph.parent)
    scene = sprite_sheets.sprite_frames(project.folder, in_a_scene=True)
    project.write("sprites.tscn", scene.read_text().partition("\n[node")[0] + SPRITES)
    scene.unlink()
    return project


@pytest.fixture(scope="module")
def run(project):
    return drive(project, "cel_set_up.gd")


def test_the_character_idles_runs_and_attacks_in_four_directions_as_the_retimed_file_says(project, run):
    played = project.run(PLAY)
    sides = ["up", "right", "down", "right"]
    assert played["moves"][::2] == [f"run_{side}_0" for side in sides]
    assert played["moves"][1::2] == [[f"idle_{side}_0", at == 3] for at, side in enumerate(sides)]
    heard = [["swoosh", "attack_right_2"], "attack_right_2", ["recover", "attack_right_3"]]
    assert played["attack"] == [60, heard, "idle_right_2"]


def test_the_new_scene_opens_in_the_2d_view(run):
    assert run["in_2d"]


def test_a_damaged_file_is_refused_and_leaves_nothing(project, run):
    assert "res://art/broken.ase: frame 1 is cut short" in run["refusal"]
    assert not list(project.folder.glob("drawings/broken*.json"))


def test_cels_are_picked_from_pictures_into_an_anim_that_restarts(project, run):
    document = json.loads(run["edited"]) | {"atlas": "knight.aseprite"}
    state = mm.CelGraph(document, folder=project.folder / "drawings").create()
    shown = [state.set("state", name) or state.resolve() for name in ("spin", "spin", "idle", "spin")]
    assert shown == ["idle_down_0", "idle_right_0", "idle_down_0", "idle_down_0"]


def test_the_docks_pictures_follow_the_art_and_are_sharp(run):
    assert (run["events"], run["sharp"]) == ([False, False, True, True], True)


def test_a_graph_follows_art_that_is_renamed(project, run):
    assert run["moved"] == ["idle_down_0", True, ""]
    graph = project.folder / "sheets/sheet.cels.json"
    assert graph.read_text().startswith("// Mine.") and '"packed.png"' in graph.read_text()
    assert mm.CelGraph.load(graph).create().resolve() == "run_1"


def test_a_sprite_is_set_up_from_its_own_frames_or_its_sheet_in_one_step(project, run):
    assert run["sprites"] == [["res://sprites.cels.json", "idle_0", ""], ["res://sheet.cels.json", "0", ""]]
    assert run["undone"] == [1, 0]
    assert "hframes = 6" in (project.folder / "sprites.tscn").read_text()
