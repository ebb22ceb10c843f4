"""The plugin in the real editor. One session runs this folder's scripts, and the tests read what it left."""

import json
import shutil
from pathlib import Path

import pytest

import motion_match as mm
from motion_match.base.json_reading import parse_json
from tests import mannequin
from tests.godot.character.test_imported_models import _HUMANOID as HUMANOID
from tests.godot.character.test_imported_models import add_bone_map
from tests.godot.editor.driving import SETTINGS, drive
from tests.godot.harness import Project, copy_kenney, demo_input

DEMO = Path(__file__).parents[3] / "demo_project"
SCRIPTS = (
    "set_up.gd",
    "dock.gd",
    "life_cycle.gd",
    "other_scenes.gd",
    "moved_paths.gd",
    "cel_graph.gd",
    "controls.gd",
    "large_set.gd",
)

PLAY = """
    var scene: Node = load("res://%s.tscn").instantiate()
    root.add_child(scene)
    var matcher: MotionMatcherNode = scene.find_child("MotionMatcherNode")
    var mover: Node3D = matcher.get_parent()
    await frames(30)
    report("standing", matcher.get_clip())
    var start := mover.global_position
    Input.action_press("ui_right")
    matcher.desired_velocity = Vector3(2.8, 0, 0)
    var foot_speeds := []
    for i in 180:
        await physics_frame
        if not mover.has_method("_physics_process"):
            mover.position += matcher.get_velocity() / 60
            mover.get_child(0).rotation.y = matcher.get_yaw()
        foot_speeds.append(matcher.pose_reader.get_bone_velocity("left_toe").length())
    report("walking", matcher.get_clip())
    report("travel", mover.global_position - start)
    report("yaw", matcher.get_yaw())
    report("foot speeds", foot_speeds.slice(90))
"""


def make_project(godot, data, folder):
    project = Project(godot, folder, SETTINGS + demo_input())
    project.copy(data / "kaykit_adventurers/Knight.glb")
    copy_kenney(project, data)
    project.copy(mannequin.glb("Idle", "Walk"), "hero.glb")
    add_bone_map(project, "hero.glb", "Skeleton3D", {bone: bone for bone in HUMANOID}, False)
    for file in mannequin.mixamo("Idle", "Walk"):
        project.copy(file, f"mixamo/{file.name}")
    for name in ("platformer", "touch"):
        shutil.copytree(DEMO / name, project.folder / name, dirs_exist_ok=True)
    project.write("o3de.json", json.dumps({"animations": {"files": str(data / "o3de_locomotion_bvh")}}))
    return project


@pytest.fixture(scope="module")
def project(godot, data, tmp_path_factory):
    return make_project(godot, data, tmp_path_factory.mktemp("editor") / "project")


@pytest.fixture(scope="module")
def run(project):
    """Any error or warning in the editor's log fails this."""
    return drive(project, *SCRIPTS)


@pytest.fixture(scope="module")
def profile(run):
    return parse_json(run["saved profile"], "the profile")


@pytest.mark.parametrize(
    ("scene", "speed"),
    [("level", 0.7), ("inherited", 1.4), ("libraries", 2.8), ("beside", 1.4), ("picked", 1.4)],
)
def test_a_character_that_was_set_up_walks_when_its_scene_is_run(project, run, scene, speed):
    played = project.run(PLAY % scene)
    assert played["standing"] == "Idle"
    assert played["walking"].startswith("Walk")
    assert played["travel"] == pytest.approx([2.6 * speed, 0, 0], abs=0.3 * speed)
    assert played["yaw"] == pytest.approx(1.57, abs=0.05)
    assert min(played["foot speeds"]) < 0.3 * speed < speed < max(played["foot speeds"])


def test_a_model_of_pieces_is_set_up_and_a_button_settles_its_doubt(run):
    (doubt,), settled, clips = run["pieces"]
    assert 'set "scale"' in doubt
    assert (settled, clips[:3]) == ([], ["idle", "jump", "walk"])


def test_a_combo_a_hold_and_a_layer_are_made_in_the_dock(profile):
    actions = profile["animations"]["actions"]
    assert [move["clip"] for move in actions["flurry"]["combo"]] == ["Block_Hit", "Block_Attack"]
    assert actions["guard"] == {"hold": {"clip": "Blocking"}, "layer": "top"}
    assert profile["animations"]["layers"] == {"top": {"bones": ["spine"]}}


def test_a_model_whose_root_has_no_name_of_its_own_is_called_after_its_file(run):
    assert run["title"] == "Knight"


def test_one_undo_takes_a_set_up_back_and_cancelling_leaves_nothing(run):
    assert run["cancelled"] == [run["before"], False]
    assert ["KnightBody", run["before"][0][1]] in run["after"]
    assert run["undone"] == run["before"]
    assert run["redone"] == run["after"]
    assert run["warnings"] == []


def test_paths_and_tracks_follow_a_model_into_its_body_and_back(run):
    before, after, undone, saved = run["paths"]
    moved = {
        "outward": "../../../OmniLight3D",
        "viewport": "HeroBody/Hero/SubViewport",
        "exports": [
            "../../HeroBody/Hero/AnimationPlayer",
            ["%Hero", "/root/Stage/HeroBody/Hero", "..", "../../HeroBody/Hero/Later"],
            {"key": ["../../HeroBody/Hero:visible"]},
            "../../HeroBody/Hero",
        ],
        "meta": "HeroBody/Hero",
        "tracks": [
            "HeroBody/Hero:visible",
            "HeroBody:position:x",
            "HeroBody/Hero:rotation",
            "OmniLight3D:visible",
            "HeroBody",
        ],
        "filters": ["HeroBody/Hero:visible"],
        "tree": "../HeroBody/Hero/AnimationPlayer",
    }
    assert (after, undone, saved) == (moved, before, moved)
    assert run["node after the move"] == "HeroBody/Hero"


def test_a_model_stays_where_it_is_if_a_path_to_it_cannot_be_mended(run):
    assert run["obstacles"] == [
        "",
        "an animation of its transform",
        "res://film.tres",
        "a SceneReplicationConfig",
        "res://asks.gd",
        "the scene that this one inherits",
    ]
    path, has_a_controller, offer = run["named by a script"]
    assert (path, has_a_controller) == ("Hero", True)
    assert any("would break res://director.gd" in text for text in offer)


def test_a_script_of_the_users_stays(project, run):
    assert run["offer for a scripted body"] == "Write Example"
    assert "res://mine.gd" in (project.folder / "libraries.tscn").read_text()


def test_a_player_outside_the_model_still_reaches_it_and_is_the_one_that_plays(run):
    assert run["beside its player"] == [True, True]


def test_what_is_wrong_with_a_set_up_is_said_with_what_to_do(run):
    assert any("Add the files that hold its animations" in text for text in run["refusal"])
    (no_database,), (other_skeleton,) = run["misfits"]
    assert "Set Up Motion Matching" in no_database
    assert "another skeleton" in other_skeleton


def test_the_help_page_describes_members_of_every_kind(project, run):
    # Godot merges no extension's descriptions in the run that first writes its documentation cache.
    page = drive(project, "help.gd")["help"]
    for text in "Animates the character", "The fastest that the character turns.", "Another clip is playing":
        assert text in page


def test_the_preview_shows_the_pose_that_godot_plays_at_the_scrubbed_time(run):
    assert max(run["preview errors"]) < 0.01
    assert run["previewed a clip that is left out"] == "Jump_Full_Short"


def test_the_timeline_writes_the_entry(run, profile):
    assert run["trimmed"] == 0.6
    assert run["trim undone"]
    entry = next(clip for clip in profile["animations"]["clips"] if clip["clip"] == "Running_A")
    assert entry["tags"] == ["run", {"tag": "loud", "start": 0.2}]
    assert entry["events"] == [{"name": "puff", "time": 0.5}]
    assert entry["no_entry"] == [[0.1, 0.3]]
    assert entry["contacts"] == {"left": [[0.3, 0.45]]}
    assert entry["velocity"] == [0, 0, 4]
    windows = {
        "protected": [0.1, 0.7],
        "cancels": [{"start": 0.8}],
        "events": [{"name": "hit", "time": 0.55}],
    }
    assert profile["animations"]["actions"]["leap"] == {"clips": [{"clip": "Jump_Full_Short", **windows}]}


def test_the_schema_editor_writes_channels_and_weights(profile):
    assert profile["schema"] == {
        "extends": "locomotion",
        "channels": [{"kind": "position", "bone": "hips", "times": [0, 0.1]}],
        "weights": {"trajectory_position": 5},
    }


def test_an_animation_set_and_a_schema_in_files_of_their_own_are_edited_there(run):
    animations, schema = map(json.loads, run["own files"])
    assert animations == {"clips": [{"clip": "Walk"}]}
    assert list(schema) == ["channels"] and len(schema["channels"]) == 6
    assert {"kind": "character_velocity", "weight": 2} in schema["channels"]
    assert run["orbited"] > 1


def test_leaving_out_a_clip_that_fails_the_bake_keeps_the_sets_files(run):
    assert json.loads(run["without the misspelt clip"]) == {"files": "../hero.glb", "clips": []}


def test_saving_keeps_comments_and_bakes_what_the_command_line_would(project, run):
    assert not run["saved before asking"]
    assert run["saved profile"].startswith("// Tuned by hand.\n")
    assert "Jump_Full_Short" in run["clips after saving"]
    folder = project.folder / "motion/knight"
    assert mm.load(folder / "knight.mmdb").checksum == mm.bake(folder / "knight.json").checksum


def test_a_failed_or_cancelled_bake_leaves_the_old_database_and_reports_it_stale(run):
    kept, notice, (warning,) = run["failed"]
    assert kept and 'Did you mean "Running_A"' in notice and "stale" in warning
    kept, (warning,) = run["cancelled bake"]
    assert kept and "stale: knight.json has changed" in warning
    assert run["mended"] == [True, "", []]


def test_a_file_that_changed_on_disk_is_not_overwritten_unasked(run):
    assert run["asked"] == [True, True]
    assert run["reloaded"] == [True, []]


def test_an_animation_that_is_edited_in_the_scene_is_baked_again(run):
    assert run["idle after an edit in the scene"] == 0.5


def test_disabling_the_plugin_loses_no_edit(run):
    assert run["disabled"] == [True, True]
    assert run["baked when enabled"]


def test_a_cel_graph_is_previewed_edited_and_undone(run):
    assert {"Root", "sword", "idle"} <= set(run["lit at first"])
    assert run["previewed"].startswith("hammer")
    assert run["unsaved"]
    state = mm.CelGraph(json.loads(run["edited graph"]), "fox", folder=DEMO / "platformer").create(
        {"weapon": 2}
    )
    state.resolve()
    assert (state.cel, state.trace()[-1].id) == ("sword_run_0", "spear")
    assert run["rewired"] == [{"ref": "spear"}, True]
    assert run["graph undone"]


def test_the_running_games_trace_is_lit_in_place_of_the_previews(run):
    node, lit = run["live"]
    assert node.endswith("Fox/Sprite2D/CelGraphNode")
    assert "sword" in lit and "hammer" not in lit


def test_the_editor_goes_on_while_it_bakes_twenty_minutes_of_motion_capture(run):
    print("Processor time of the main thread:", run["baking"], run["editing"])  # Shown by -rP.
    assert run["large"][0] == 19 and run["large"][1] > 77_000
    assert run["baking"]["frames"] > 100
    assert run["large entry"]["end"] == 60 and "start" not in run["large entry"]
