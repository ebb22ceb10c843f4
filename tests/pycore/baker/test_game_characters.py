"""Characters as games have them, baked with no profile."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import motion_match as mm
from motion_match import assets
from motion_match.assets.glb_writer import write_glb
from motion_match.assets.model import Track
from motion_match.baker import pipeline
from motion_match.baker.trial import try_out
from motion_match.project.checks.paces import paces
from motion_match.project.drafting import draft_profile
from tests import mannequin
from tests.pycore.baker.rigs import locomotion, record, write_json

CASES = Path(__file__).parents[2] / "cases"
baked = functools.cache(mm.bake)


def case(name):
    return baked(CASES / (name if "." in name else f"{name}.glb"))


def speed(database, name):
    clip = database.clips[database.find_clip(name)]
    return database.travel(name, 0, clip.duration)[0][2] / clip.duration


def tags(database, name):
    return set(database.clips[database.find_clip(name)].tags)


def played(database, velocity, seconds=3):
    hero, clips = mm.Character(database), []
    for _ in range(60 * seconds):
        hero.update(1 / 60, velocity)
        clips.append(hero.clip)
    return set(clips[60:])


def edited(source, path, change):
    """The file with each of its clips put through `change`."""
    asset = assets.load(source)
    write_glb(path, asset.skeleton, [change(clip, asset.skeleton) for clip in asset.clips])
    return path


@pytest.mark.parametrize(
    ("name", "clip", "gait", "least", "most"),
    [
        ("control", "Walk", "walk", 1.19, 1.21),
        ("control", "Run", "run", 4.95, 5.05),
        ("one_bone_legs", "walk", "walk", 0.7, 1.5),
        ("one_bone_legs.json", "walk", "walk", 0.7, 1.5),
        ("hocks", "Walk", "walk", 0.59, 0.61),
        ("dragged_walk", "Walk", "walk", 0.8, 1.5),
        ("padded_walk", "Walk", "walk", 1.19, 1.21),
        ("only_gait_is_a_stumble", "Run", "run", 4, 5.1),
    ],
)
def test_a_gait_goes_forward_at_the_speed_of_its_feet_and_is_played(name, clip, gait, least, most):
    database = case(name)
    assert least < speed(database, clip) < most
    assert (tags(database, clip), database.skeleton.model_yaw) == ({gait}, 0)
    assert played(database, (0, 0, speed(database, clip))) == {clip}
    left, right = (mm.Character(database).bone_position(f"{side}_foot") for side in ("left", "right"))
    assert left[0] > 0 > right[0]
    assert min(left[1], right[1]) == pytest.approx(0.05, abs=0.07)


def test_only_the_idle_plays_while_standing_and_gestures_are_actions():
    database = case("false_idles")
    assert {clip.origin.clip for clip in database.clips if "idle" in clip.tags} == {"Idle"}
    hero = mm.Character(database)
    hero.play_action("yes")
    hero.update(1 / 60)
    assert hero.clip == "Yes"


def test_a_hold_after_a_cycle_is_dropped():
    database = case("padded_walk")
    walk = database.clips[database.find_clip("Walk")]
    assert (walk.duration, walk.loop, database.doubts) == (pytest.approx(1), True, ())


@pytest.mark.parametrize("extra", [3, 9])
def test_keys_past_the_end_of_a_cycle_are_dropped(extra, tmp_path):
    walk = record("Walk", in_place=True)
    cycle = len(walk.positions) - 1
    path = walk.frames([frame % cycle for frame in range(cycle + 1 + extra)]).save_glb(tmp_path / "Walk.glb")
    (take,) = pipeline.prepare(path).takes
    assert (take.loop, take.duration) == (True, pytest.approx(cycle / 60))


def test_the_parts_of_a_jump_have_their_own_tags():
    names = "Jump_Start", "Jump_Loop", "Jump_End", "air_jump_anticipation"
    assert [tags(case("jump_parts"), name) for name in names] == [{"jump"}, {"fall"}, {"land"}, {"wind_up"}]


def test_a_held_pose_is_played_in_the_air(tmp_path):
    def held(clip, _):
        tracks = tuple(replace(t, times=t.times[:1], values=t.values[:1]) for t in clip.tracks)
        return (
            replace(clip, name="falling", duration=0.0, tracks=tracks) if clip.name == "Jump_Loop" else clip
        )

    hero = mm.Character(mm.bake(edited(CASES / "jump_parts.glb", tmp_path / "hero.glb", held)))
    for frame in range(90):
        hero.update(1 / 60, position=(0, -frame / 10, 0), airborne=True)
    assert hero.clip == "falling"


def test_feet_that_hang_from_the_root_are_locked_and_stay_on_their_legs():
    hero, feet = mm.Character(case("detached_feet")), []
    for frame in range(600):
        yaw = np.pi / 2 * (frame // 120)
        hero.update(1 / 60, (1.2 * np.sin(yaw), 0, 1.2 * np.cos(yaw)))
        feet.append([hero.bone_position(name) for name in ("Foot.L", "Foot.R", "LowerLeg.L")])
    feet = np.array(feet)
    assert np.linalg.norm(np.diff(feet[:, :2, ::2], axis=0), axis=-1).min(axis=1).mean() * 60 < 0.05
    assert np.ptp(np.linalg.norm(feet[:, 0] - feet[:, 2], axis=-1)) < 0.01


@settings(max_examples=6, deadline=None)
@given(st.integers(-179, 180).filter(lambda degrees: 7 < degrees % 90 < 83))
def test_a_model_that_is_turned_by_any_angle_walks_straight(tmp_path_factory, degrees):
    walk = record("Walk", in_place=True).transformed(Rotation.from_euler("y", degrees, degrees=True))
    database = mm.bake(walk.save_glb(tmp_path_factory.mktemp("turned") / "Walk.glb"))
    assert np.sin((database.skeleton.model_yaw - np.radians(degrees)) / 2) == pytest.approx(0, abs=0.01)
    assert database.travel("Walk", 0, 1)[0] == pytest.approx((0, 0, 1.4), abs=0.03)


@pytest.mark.parametrize("slope", [-0.3, 0.3])
def test_four_legs_are_each_planted_and_the_trunk_pitches_with_a_slope(slope):
    database = case("hocks")
    legs = [leg.name for leg in database.skeleton.legs]
    assert legs == ["left", "right", "front_left", "front_right"]

    def walk(ground):
        hero, rows = mm.Character(database, ground=ground), []
        for _ in range(300):
            hero.update(1 / 60, (0, 0, 0.6))
            rows.append([hero.bone_position(f"{leg}_{part}") for part in ("toe", "thigh") for leg in legs])
        toes, hips = np.split(np.array(rows[120:]), 2, axis=1)
        trunk = (hips[:, 2] - hips[:, 0]).mean(axis=0)
        stillest = np.percentile(np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1), 30, axis=0) * 60
        return np.arctan2(trunk[1], trunk[2]), (toes[..., 1] - ground(0, toes[..., 2])).min(axis=0), stillest

    (level, heights, _), (pitch, over_slope, stillest) = (
        walk(lambda x, z: 0 * z),
        walk(lambda x, z: slope * z),
    )
    assert pitch - level == pytest.approx(np.arctan(slope), abs=0.05)
    assert over_slope == pytest.approx(heights, abs=0.02)
    assert stillest.max() < 0.03


def test_a_body_with_no_legs_hovers_and_flies(tmp_path):
    walk = record("Walk", in_place=True)
    spine = walk.without(*(name for name in walk.names if name.startswith(("Left", "Right"))))
    database = mm.bake(spine.save_glb(tmp_path / "ghost.glb", "Flying"))
    assert (database.skeleton.legs, database.doubts, database.events) == ((), (), ())
    assert played(database, (0, 0, 0)) == {"Flying_idle"}
    assert played(database, (0, 0, paces(database)["walk"])) == {"Flying"}


def test_a_scaled_bone_leaves_the_gait_as_it_is(tmp_path):
    def squashed(clip, skeleton):
        values = np.array([[1, 1, 1], [1.3, 0.5, 1.3], [1, 1, 1]])
        track = Track(skeleton.names.index("Hips"), "scales", np.linspace(0, clip.duration, 3), values)
        return replace(clip, tracks=(*clip.tracks, track))

    database = mm.bake(edited(CASES / "control.glb", tmp_path / "hero.glb", squashed))
    assert speed(database, "Walk") == pytest.approx(1.2, abs=0.01)


@pytest.mark.parametrize(
    ("name", "legs", "idle", "gait"),
    [
        ("kenney_platformer", 2, "idle", "walk"),
        ("mannequiny", 2, "idle", "run"),
        ("mesh2motion_quadruped", 4, "Idle", "Walk"),
        ("platformer_enemy", 4, "idle", "walk"),
    ],
)
def test_a_real_character_stands_and_goes_and_so_does_its_draft(data, name, legs, idle, gait, tmp_path):
    path = data / f"game_characters/{name}.glb"
    database = baked(path)
    assert (len(database.skeleton.legs), database.skeleton.model_yaw) == (legs, 0)
    assert played(database, (0, 0, 0)) == {idle}
    assert played(database, (0, 0, speed(database, gait))) == {gait}
    assert try_out(database) == []
    drafted = mm.bake(write_json(tmp_path / "hero.json", draft_profile(path, tmp_path).document))
    assert (drafted.features.tobytes(), drafted.actions) == (database.features.tobytes(), database.actions)


def test_a_packs_deeds_answer_to_their_names_and_their_kinds(data):
    hero = mm.Character(baked(data / "kaykit_adventurers/Knight.glb"))
    for action, clip in (
        ("attack", "Attack"),
        ("dodge_left", "Dodge_Left"),
        ("hit", "Hit_"),
        ("death", "Death_"),
    ):
        assert hero.play_action(action)
        hero.update(1 / 60)
        assert clip in hero.clip


def test_a_set_with_actions_of_its_own_gets_no_others(tmp_path):
    model = str(mannequin.glb("Idle", "Walk", "Wave"))
    assert mm.bake(model).actions == ("wave",)
    prepared = pipeline.prepare(
        write_json(tmp_path / "a.json", {"model": model, "animations": {"actions": {}}})
    )
    assert (prepared.actions, len(locomotion(prepared)), len(prepared.left_out)) == ((), 2, 1)


def test_a_trial_that_fails_is_a_doubt(tmp_path):
    model = str(mannequin.glb("Idle", "Walk"))
    clips = ["Idle", {"clip": "Walk", "no_entry": [[0, 2]]}]
    profile = {"model": model, "animations": {"clips": clips, "made_loops": False}}
    (doubt,) = mm.bake(write_json(tmp_path / "a.json", profile)).doubts
    assert doubt.message.startswith('asked to walk at 1.40 m/s, a character plays "Idle"')
