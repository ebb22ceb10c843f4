import json
import shutil

import pytest

import motion_match as mm
from motion_match.baker.documents.motion_file import MotionFile
from motion_match.simulation.stick import read_stick
from tests.godot.harness import Project
from tests.stored import RELEASES

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def assert_is_the_hero(database):
    assert {clip.name for clip in database.clips if not clip.origin.made_from} == {
        "Idle",
        "Walk",
        "Attack1",
        "Flinch",
    }
    assert (database.actions, database.layers, database.schema.dimensions) == (
        ("attack", "flinch"),
        ("jolt",),
        30,
    )
    hero = mm.Character(database)
    for _ in range(60):
        hero.update(1 / 30, (0, 0, 1.4))
    assert (hero.clip, hero.bone_position("head")[1]) == ("Walk", pytest.approx(1.55, abs=0.15))


def test_its_database_plays(release):
    assert_is_the_hero(mm.load(release / "hero.mmdb"))


def test_its_profile_animation_set_and_schema_bake(release):
    assert_is_the_hero(mm.bake(release / "hero.json"))


def test_its_path_and_stick_are_read(release):
    assert MotionFile.model_validate_json((release / "path.motion.json").read_bytes()).times[-1] == 1
    assert [key.z for key in read_stick(release / "stick.csv").keys] == [1.4, 0]


def test_its_saved_character_carries_on(release):
    hero, heard = mm.Character(mm.load(release / "hero.mmdb")), []
    hero.on_event(lambda event: heard.append(event.name))
    hero.restore((release / "hero.state").read_bytes())
    assert (hero.action, hero.time, hero.seed) == ("attack", pytest.approx(0.2), 4)
    for _ in range(240):
        hero.update(1 / 30)
    assert heard.count("hit") == 1
    assert hero.position == pytest.approx((0, 0, 5), abs=0.1)


def test_its_recording_replays(release):
    replay = mm.Replay(mm.Recording.load(release / "run.mmrec"), mm.load(release / "hero.mmdb"))
    assert len(replay.recording) == 36
    clips = [replay.seek(frame) or replay.clip for frame in (25, 35)]
    assert clips == ["Walk", "Attack1"]


def test_its_graph_and_saved_cels_carry_on(release):
    state = mm.CelGraph.load(release / "hero.cels.json").create()
    state.load(json.loads((release / "cels.state.json").read_bytes()))
    assert state.cel == "run1"
    state.tick(0.1)
    assert state.cel == "run2"


def test_its_graph_that_follows_tags_finishes_a_saved_attack(release):
    graphs = list(release.glob("knight.cels.json"))
    assert len(graphs) == (release.name != "0.1.0")
    for state in (mm.CelGraph.load(graph).create() for graph in graphs):
        state.restore(json.loads((release / "knight.state.json").read_bytes()))
        assert (state.cel, state.flip) == ("attack_right_0", True)
        for _ in range(120):
            state.tick(1 / 60)
        assert state.branch("state") == "run"


def test_its_demos_graph_attacks_and_turns(release):
    state, hits = mm.CelGraph.load(release / "platformer.cels.json", "fox").create({"attack": 1}), []
    state.on_event(lambda _, power: hits.append(power), "hit")
    shown = [state.resolve() for _ in range(6)]
    state.set("left", 1)
    assert (shown, hits) == ([*(f"sword_attack_{n}" for n in range(5)), "sword_idle_0"], [1])
    assert (state.resolve(), state.flip) == ("sword_turn_0", True)


def test_its_scene_opens_and_plays(release, godot, tmp_path):
    project = Project(godot, tmp_path / "project")
    shutil.copytree(release, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.csv"))
    project.import_assets()
    run = project.run("""
        var scene: Node = load("res://scene.tscn").instantiate()
        root.add_child(scene)
        await frames(10)
        var matcher: MotionMatcherNode = scene.get_node("Hero/Matcher")
        report("matcher", [matcher.get_clip().left(4), matcher.playback, matcher.movement, matcher.turn_rate])
        report("reader", matcher.pose_reader == scene.get_node("Hero/Reader"))
        report("cel", scene.get_node("Sprite/Cels").get_cel())
    """)
    assert (run["matcher"], run["reader"], run["cel"][:3]) == (["Walk", 1, 1, 3], True, "run")
