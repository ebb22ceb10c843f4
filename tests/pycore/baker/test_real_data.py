"""Other people's files, baked with no profile or with the shipped ones."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import motion_match as mm
from motion_match.baker import pipeline
from motion_match.baker.clips.context_tags import CONTEXTS
from tests import mannequin
from tests.pycore.baker.rigs import guesses, in_character, in_world, locomotion, prepare_clips, tagged
from tests.pycore.baker.walking import assert_walks

PROFILES = Path(__file__).parents[3] / "profiles"
prepared = cache(pipeline.prepare)


@pytest.mark.parametrize(
    ("source", "speed", "hips"),
    [
        ("o3de_locomotion_bvh", 1.3, 0.99),
        ("accad_male1", 1.2, 1.0),
        ("100style", 1.3, 0.95),
        ("kaykit_adventurers/Knight.glb", 0.75, 0.39),
        ("kaykit_adventurers/Barbarian.glb", 0.75, 0.39),
        ("gltfpack/Knight_quantized.glb", 0.75, 0.39),
        ("gltfpack/Knight_meshopt.glb", 0.75, 0.39),
        ("quaternius_ual", 1.1, 0.9),
        ("khronos/CesiumMan.glb", 0.9, 0.66),
        ("bvh_dialects/cmu_131_01_3dsmax.bvh", 1.0, 0.9),
        ("bvh_dialects/cmu_131_01_metres.bvh", 1.0, 0.9),
        ("bvh_dialects/pymo_walk_inches_xyz.bvh", 0.9, 0.9),
        ("bvh_dialects/blender_zup_walk_yzx.bvh", 1.1, 0.9),
    ],
)
def test_a_character_walks_upright_and_forward_with_no_profile(data, source, speed, hips):
    assert_walks(prepared(data / source).assemble(), speed, hips)


@pytest.mark.parametrize(
    ("name", "dimensions", "speed", "hips"),
    [
        ("knight", 27, 0.75, 0.39),
        ("knight_hands", 33, 0.75, 0.39),
        ("barbarian", 27, 0.85, 0.45),
        ("fox", 27, 0.8, 0.42),
    ],
)
def test_the_shipped_profiles(data, name, dimensions, speed, hips):
    database = mm.bake(PROFILES / f"{name}.json", assets=data)
    assert database.schema.dimensions == dimensions
    assert_walks(database, speed, hips, biped=name != "fox")


def test_the_knights_declared_velocities_are_those_of_its_feet(data):
    declared = pipeline.prepare(PROFILES / "knight.json", assets=data)
    measured = {take.name: take for take in prepared(data / "kaykit_adventurers/Knight.glb").takes}
    for take in declared.takes:
        if take.loop and take.name in measured:
            assert np.linalg.norm(take.path[-1]) == pytest.approx(
                np.linalg.norm(measured[take.name].path[-1]), rel=0.03
            )


def test_a_packs_fights_and_deaths_stay_out_of_the_walk(data):
    knight = prepared(data / "kaykit_adventurers/Knight.glb")
    assert {take.name.split("_")[0] for take in locomotion(knight)} == {"Idle", "Jump", "Running", "Walking"}
    assert len(knight.takes) + len(knight.left_out) == 76
    tags = {
        take.name: {span.tag for span in take.tags} for take in locomotion(prepared(data / "quaternius_ual"))
    }
    assert tags == {
        "Idle_Loop": {"idle"},
        "Walk_Loop": {"walk"},
        "Jog_Fwd_Loop": {"run"},
        "Sprint_Loop": {"run"},
        "Crouch_Idle_Loop": {"idle", "crouch"},
        "Crouch_Fwd_Loop": {"walk", "crouch"},
        "Jump_Start": {"jump"},
        "Jump_Loop": {"fall"},
        "Jump_Land": {"land"},
    }


def test_all_of_o3de_is_kept_but_its_t_poses_and_a_plain_walk_neither_ducks_nor_jumps(data):
    o3de = prepared(data / "o3de_locomotion_bvh")
    assert sum(len(take.yaws) for take in o3de.takes) == 77_918 - 19 == 77_918 - len(guesses(o3de, "start"))
    plain_frames = 0
    for take in o3de.takes:
        plain = ~np.any([tagged(take, tag) for tag in CONTEXTS], axis=0)
        plain_frames += plain.sum()
        hips = in_character(o3de, take, "hips")
        assert (np.abs(hips[plain, 1] - 0.93) < 0.2).all(), take.name
        assert (hips[plain & tagged(take, "idle"), 1] > 0.92).all(), take.name
        assert np.percentile(np.linalg.norm(hips[:, [0, 2]], axis=1), 99) < 0.15, take.name
        assert np.percentile(np.linalg.norm(np.diff(take.path, 2, axis=0), axis=1), 99) * 3600 < 8, take.name
    assert plain_frames > 55_000


def test_planted_toes_in_mocap_are_still_and_do_not_flicker(data):
    o3de = prepared(data / "o3de_locomotion_bvh")
    for take in (take for take in o3de.takes if take.name in ("Walk1", "Jog1", "Run1")):
        for foot, toe in enumerate(("left_toe", "right_toe")):
            speeds = np.linalg.norm(np.gradient(in_world(o3de, take, toe)[:, [0, 2]], axis=0), axis=1) * 60
            planted = take.contacts[:, foot]
            assert speeds[planted].mean() < 0.17
            assert planted[speeds < 0.03].mean() > 0.97
            assert np.diff(np.flatnonzero(np.diff(planted))).min() >= 3
        assert take.contacts[tagged(take, "walk")].any(axis=1).mean() > 0.995


def test_one_take_in_two_dialects_gives_the_same_features(data):
    ours, theirs = (
        np.asarray(prepared(data / f"bvh_dialects/cmu_131_01_{form}.bvh").assemble().features)
        for form in ("3dsmax", "metres")
    )
    assert np.median(np.abs(ours[:300] - theirs[:300]), axis=0).max() < 0.03


@pytest.mark.parametrize("form", ["motionbuilder", "daz"])
def test_a_t_pose_is_dropped_even_where_a_filter_has_smeared_it(data, form):
    dance = prepared(data / f"bvh_dialects/cmu_05_20_{form}.bvh")
    assert guesses(dance, "start")
    assert (
        np.linalg.norm(np.diff(in_character(dance, dance.takes[0], "left_hand")[:5], axis=0), axis=1).max()
        < 0.05
    )


@pytest.mark.parametrize("model", ["knight", "mannequin"])
@pytest.mark.parametrize(
    "take", ["o3de_locomotion_bvh/WalkStopTurn1.bvh", "accad_male1/Male1_B1_StandToWalk.bvh"]
)
def test_mocap_drives_other_characters(data, tmp_path, model, take):
    path, size, hips = {
        "knight": (data / "kaykit_adventurers/Knight.glb", 0.44, 0.4),
        "mannequin": (mannequin.glb("Idle"), 1, 0.94),
    }[model]
    assert_walks(prepare_clips(tmp_path, path, {"file": data / take}).assemble(), 1.1 * size, hips)
