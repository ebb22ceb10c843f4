import numpy as np
import pytest

import motion_match as mm
from tests.godot.character.acting import Take

STICK = [((0, 0, 0), 1), ((0, 0, 1.4), 3), ((0, 0, 4), 3), ((1.4, 0, 0), 3), ((0, 0, 0), 3)]
FOLLOW_STICK = "\n".join(f"await hold(Vector3{stick}, {seconds})" for stick, seconds in STICK)


@pytest.fixture(scope="module")
def takes(stage):
    run = stage.play(
        """
spawn("player", "res://man.glb", "res://man.mmdb")
spawn("direct", "res://man.glb", "res://man.mmdb", {"playback": MotionMatcherNode.PLAYBACK_DIRECT})
spawn("in_place", "res://in_place.glb", "res://in_place.mmdb")
spawn("bare", "", "res://man.mmdb")
spawn("crossfade", "res://in_place.glb", "res://in_place.mmdb",
    {"transition": MotionMatcherNode.TRANSITION_CROSSFADE})
spawn("dead", "res://man.glb", "res://man.mmdb", {"transition": MotionMatcherNode.TRANSITION_DEAD_BLENDING})
spawn("root_motion", "res://man.glb", "res://man.mmdb", {"movement": MotionMatcherNode.MOVEMENT_ROOT_MOTION})
spawn("own", "res://man.glb", "res://man.mmdb", {"controller": Actor.Controller.OWN})
spawn("in_process", "res://man.glb", "res://man.mmdb", {"controller": Actor.Controller.MATCHER_IN_PROCESS})
spawn("turned", "res://man.glb", "res://man.mmdb").model.rotation.y = PI
spawn("turned_own", "res://man.glb", "res://man.mmdb", {"controller": Actor.Controller.OWN})
actors.turned_own.model.rotation.y = PI
spawn("no_input", "res://man.glb", "res://man.mmdb", {"controller": Actor.Controller.NONE})
spawn("giant", "res://man.glb", "res://man.mmdb").model.scale = Vector3.ONE * 2.5
spawn("far", "res://man.glb", "res://man.mmdb").position = Vector3(300, 20, -200)
"""
        + FOLLOW_STICK
    )
    return {key: Take(frames) for key, frames in run.reports.items()}


@pytest.mark.parametrize(
    "key",
    [
        "player",
        "direct",
        "in_place",
        "bare",
        "crossfade",
        "dead",
        "root_motion",
        "own",
        "in_process",
        "turned",
        "turned_own",
        "far",
    ],
)
def test_it_follows_the_stick_with_fitting_clips_and_planted_feet(takes, key):
    take = takes[key]
    assert [take.clip_at(s) for s in (0.9, 3.9, 6.9, 9.9, 12.9)] == ["Idle", "Walk", "Run", "Walk", "Idle"]
    assert take.velocity(3, 4) == pytest.approx([0, 0, 1.4], abs=0.1)
    assert take.velocity(9, 10) == pytest.approx([1.4, 0, 0], abs=0.1)
    assert np.cos(take.yaws[[230, 590, -1]] - [0, np.pi / 2, np.pi / 2]).min() > 0.99
    assert take.slide(2.5, 4) < 0.05
    assert take.largest_step(0, 13) < 0.2


def test_both_playback_modes_show_what_the_engine_free_character_does(stage, takes):
    hero, expected = mm.Character(mm.load(stage.folder / "man.mmdb"), seed=1), []
    # The actors were added after this frame's physics step, so the stick reaches them a frame late.
    for stick in [(0, 0, 0), *[stick for stick, seconds in STICK for _ in range(60 * seconds)][:-1]]:
        hero.update(1 / 60, stick)
        expected.append([hero.bone_position(role) for role in ("left_toe", "right_toe", "hips", "left_hand")])
    for key in "direct", "player", "bare":
        assert np.abs(takes[key].bones - expected).max() < 0.005, key


def test_a_node_with_no_input_idles(takes):
    take = takes["no_input"]
    assert set(take.clips) == {"Idle"}
    assert len(set(take.times)) > 100
    assert np.ptp(take.bones[:, :2], axis=0).max() < 0.01
    assert take.bones[0, 3, 1] < 1.1, "the arms are down from the first frame"


def test_a_scaled_model_takes_steps_of_its_own_size(takes):
    take = takes["giant"]
    assert take.velocity(6, 7) == pytest.approx([0, 0, 4], abs=0.05)
    assert take.clip_at(6.9) == "Walk"
    assert take.slide(5.5, 7) < 0.1


def test_the_knight_and_motion_capture_follow_the_stick(stage, data, knight):
    for file in knight:
        stage.copy(file)
    takes = [data / f"o3de_locomotion_bvh/{name}.bvh" for name in ("WalkStopTurn1", "Run1")]
    mm.bake(takes).save(stage.folder / "o3de.mmdb")
    run = stage.play("""
        for mode in 2:
            var knight := ["toes.l", "toes.r", "hips"]
            var settings := {"playback": mode, "bones": knight}
            spawn("knight%d" % mode, "res://Knight.glb", "res://knight.mmdb", settings)
            var o3de := ["L_toe_JNT", "R_toe_JNT", "C_pelvis_JNT"]
            spawn("o3de%d" % mode, "", "res://o3de.mmdb", {"playback": mode, "bones": o3de})
        for stick in [Vector3.ZERO, Vector3(0, 0, 0.8), Vector3(0, 0, 3), Vector3(0.8, 0, 0), Vector3.ZERO]:
            await hold(stick, 3)
    """)
    for mode in "01":
        knight, o3de = Take(run[f"knight{mode}"]), Take(run[f"o3de{mode}"])
        gaits = [knight.clip_at(seconds)[:4] for seconds in (2.9, 5.9, 8.9, 11.9, 14.9)]
        assert gaits == ["Idle", "Walk", "Runn", "Walk", "Idle"]
        assert o3de.clip_at(8.9).startswith("Run1")
        for take in knight, o3de:
            assert take.velocity(11, 12) == pytest.approx([0.8, 0, 0], abs=0.05)
            assert take.slide(4, 6) < 0.06
            assert take.slide(14, 15) < 0.02


def test_the_yaw_may_be_given_to_a_pivot_that_holds_the_model_turned(stage):
    run = stage.play("""
        var hero := Actor.new("res://man.glb", "res://man.mmdb")
        var pivot := Node3D.new()
        hero.add_child(pivot)
        hero.model.reparent(pivot, false)
        hero.model.rotation.y = PI
        hero.model = pivot
        actors.hero = hero
        root.add_child(hero)
        await hold(Vector3.ZERO, 0.2)
        await hold(Vector3(1.4, 0, 0), 3)
    """)
    take = Take(run["hero"])
    assert np.cos(take.yaws[-1] + np.pi / 2) > 0.999
    assert np.abs(np.diff(np.unwrap(take.yaws[4:]))).max() < 0.2
    assert take.slide(2, 3) < 0.05
