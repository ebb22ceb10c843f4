"""The same take in other units, axes or formats gives the same features."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motion_match.baker import pipeline
from tests import mannequin
from tests.pycore.baker.rigs import features, guesses, in_character, in_world, mocap, prepare_clips, record

TAKE = "WalkTurnLeft90"
UNITS = {"m": 1, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}
RIGHT_ANGLES = Rotation.create_group("O")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return features(mocap(TAKE).save_glb(tmp_path_factory.mktemp("plain") / "take.glb", TAKE))


@settings(max_examples=12)
@given(axes=st.integers(0, 23), unit=st.sampled_from(sorted(UNITS)), yaw=st.floats(-3, 3), x=st.floats(-9, 9))
def test_mocap_in_any_units_and_axes_anywhere_in_the_room(expected, tmp_path_factory, axes, unit, yaw, x):
    take = mocap(TAKE).placed(yaw, (x, 0, 2)).transformed(RIGHT_ANGLES[axes], 1 / UNITS[unit])
    path = take.save_bvh(tmp_path_factory.mktemp("moved") / f"{TAKE}.bvh")
    np.testing.assert_allclose(features(path), expected, atol=0.01)


def test_other_bone_axes_change_nothing(expected, tmp_path):
    path = mocap(TAKE).with_other_bone_axes().save_glb(tmp_path / "take.glb", TAKE)
    np.testing.assert_allclose(features(path), expected, atol=0.01)


def test_an_armature_turned_and_scaled_as_mixamos_changes_nothing(expected):
    np.testing.assert_allclose(features(mannequin.mixamo(TAKE)), expected, atol=0.01)


def test_six_channels_and_mixed_rotation_orders_give_the_right_joints(tmp_path):
    take = mocap(TAKE)
    path = take.save_bvh(tmp_path / "take.bvh", ("XYZ", "ZYX", "YXZ", "XZY", "YZX"), six_channels=True)
    prepared = pipeline.prepare(path)
    start = (take.at("Hips") - in_world(prepared, prepared.takes[0], "Hips"))[0]
    assert start[1] == pytest.approx(0, abs=1e-5)
    for bone in take.names:
        np.testing.assert_allclose(
            in_world(prepared, prepared.takes[0], bone) + start, take.at(bone), atol=1e-4
        )


@pytest.mark.parametrize("floor", [-0.95, 0.4])
def test_a_floor_away_from_zero_is_found_and_reported(floor, expected, tmp_path):
    path = mocap(TAKE).transformed(offset=(0, floor, 0)).save_bvh(tmp_path / f"{TAKE}.bvh")
    prepared = pipeline.prepare(path)
    assert guesses(prepared, "floor")[0].doubtful
    np.testing.assert_allclose(np.asarray(prepared.assemble().features), expected, atol=0.015)


@pytest.mark.parametrize("degrees", [90, 180, -90])
def test_a_model_that_faces_another_way_walks_forward(degrees, tmp_path):
    turned = record("Walk", in_place=True).transformed(Rotation.from_euler("y", degrees, degrees=True))
    prepared = pipeline.prepare(turned.save_glb(tmp_path / "hero.glb"))
    (take,) = prepared.takes
    assert prepared.rig.model_yaw == pytest.approx(np.radians(degrees))
    np.testing.assert_allclose(take.path[-1] / take.duration, [0, 0, 1.4], atol=0.02)


def test_a_gltf_that_lies_on_its_back_is_stood_up_with_a_doubt(tmp_path):
    z_up = record("Walk").transformed(Rotation.from_euler("x", 90, degrees=True))
    prepared = pipeline.prepare(z_up.save_glb(tmp_path / "hero.glb"))
    assert guesses(prepared, "up")[0].doubtful
    np.testing.assert_allclose(
        in_character(prepared, prepared.takes[0], "head")[:, 1], record("Walk").at("Head")[:, 1], atol=1e-4
    )


def test_a_gltf_keeps_its_size_and_a_giant_is_doubted(tmp_path):
    giant = record("Walk", in_place=True).transformed(scale=100).save_glb(tmp_path / "giant.glb")
    prepared = pipeline.prepare(giant)
    assert prepared.takes[0].path[-1, 2] / prepared.takes[0].duration == pytest.approx(140, rel=0.01)
    assert '"scale"' in str(prepared.assemble().doubts[0])
    scaled = prepare_clips(tmp_path, giant, "Walk", scale=0.01)
    assert scaled.rig.model_scale == 0.01
    plain = features(mannequin.glb("Walk", in_place=True))
    np.testing.assert_allclose(np.asarray(scaled.assemble().features), plain, atol=0.01)


def test_declared_units_overrule_the_guess(tmp_path):
    path = mocap("Walk").transformed(scale=100).save_bvh(tmp_path / "walk.bvh")
    for units, speed in (("Inches", 1.4 * 2.54), (0.005, 0.7)):
        (take,) = prepare_clips(tmp_path, path, {"file": path}, units=units).takes
        assert take.path[-1, 2] / take.duration == pytest.approx(speed, rel=0.01)
