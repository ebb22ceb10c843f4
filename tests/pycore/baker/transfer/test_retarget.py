"""Clips from other files, on the model's skeleton."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from tests import mannequin as files
from tests.pycore.baker.rigs import guesses, in_character, in_world, mocap, prepare_clips, record

TAKE = "WalkTurnLeft90"
JOINTS = ("LeftToes", "RightLowerLeg", "LeftHand", "RightLowerArm", "Head")


def on_the_mannequin(folder, path, **animations):
    return prepare_clips(folder, files.glb("Idle"), {"file": path}, animations=animations)


def assert_same_motion(prepared, truth, tolerance):
    (take,) = prepared.takes
    start = (truth.at("Hips") - in_world(prepared, take, "Hips"))[0] * [1, 0, 1]
    for joint in JOINTS:
        np.testing.assert_allclose(
            in_world(prepared, take, joint) + start, truth.at(joint), atol=tolerance, err_msg=joint
        )
    # What a skin shows is each bone's rotation, twist included.
    own = pipeline.prepare(files.glb(TAKE))
    bones = [own.rig.names.index(name) for name in ("LeftLowerLeg", "LeftFoot", "RightLowerArm", "Neck")]
    cosines = np.abs(np.sum(own.takes[0].rotations[:, bones] * take.rotations[:, bones], axis=-1))
    assert 2 * np.arccos(min(cosines.min(), 1)) < 0.005 + 12 * tolerance


def test_mixamos_clips_take_their_files_names_and_the_models_skeleton():
    prepared = pipeline.prepare(files.mixamo("Idle", "Walk", "Run", prefix="mixamorig7:")[::-1])
    assert prepared.model.path.name == "Character.glb"
    assert [(take.name, take.origin.clip) for take in prepared.takes] == [
        (name, "mixamo.com") for name in ("Run", "Walk", "Idle")
    ]
    assert not guesses(prepared, "skeletons")


def test_a_clip_file_with_another_prefix_is_the_same_rig():
    (model, _), (_, clip) = files.mixamo("Walk"), files.mixamo("Walk", prefix="mixamorig4:")
    prepared = pipeline.prepare([model, clip])
    assert not guesses(prepared, "skeletons")
    own = pipeline.prepare(files.mixamo("Walk"))
    np.testing.assert_allclose(prepared.takes[0].translations, own.takes[0].translations, atol=1e-4)


def test_a_clip_file_that_rests_in_mid_stride_is_played_as_it_is(tmp_path):
    walk = record(TAKE)
    prepared = on_the_mannequin(tmp_path, walk.resting_as(0).save_glb(tmp_path / "walk.glb"))
    assert not guesses(prepared, "skeletons")
    assert_same_motion(prepared, walk, 1e-3)


def test_the_same_names_with_other_rest_rotations_are_retargeted(tmp_path):
    walk = record(TAKE)
    prepared = on_the_mannequin(tmp_path, walk.with_other_bone_axes().save_glb(tmp_path / "walk.glb"))
    assert "retargeted" in guesses(prepared, "skeletons")[0].text
    assert_same_motion(prepared, walk, 0.012)


def test_other_names_units_axes_and_rest_pose(tmp_path):
    walk = mocap(TAKE)
    positions, rotations = walk.positions.copy(), walk.rotations.copy()
    for side, degrees in (("Left", -50), ("Right", 50)):
        arm = [walk.names.index(side + bone) for bone in ("UpperArm", "LowerArm", "Hand")]
        lowered, shoulder = Rotation.from_euler("z", degrees, degrees=True), positions[0, arm[0]].copy()
        positions[0, arm] = shoulder + lowered.apply(positions[0, arm] - shoulder)
        rotations[0, arm] = lowered.as_matrix() @ rotations[0, arm]
    other = replace(walk, positions=positions, rotations=rotations).transformed(
        Rotation.from_euler("x", 90, degrees=True), 100
    )
    other = other.renamed({name: f"bone{bone}" for bone, name in enumerate(walk.names)})
    assert_same_motion(on_the_mannequin(tmp_path, other.save_bvh(tmp_path / "walk.bvh")), walk, 0.015)


def test_planted_feet_stay_planted_on_other_proportions(tmp_path):
    lengths = {"LowerLeg": 0.4, "Foot": 0.7, "Toes": 1.3, "UpperLeg": 1.8}
    dwarf = record("Idle").stretched(
        {side + bone: by for side in ("Left", "Right") for bone, by in lengths.items()}
    )
    sole = dwarf.positions[0, dwarf.names.index("LeftToes"), 1] - 0.02
    dwarf.positions[:, 1:, 1] -= sole
    prepared = prepare_clips(
        tmp_path, dwarf.save_glb(tmp_path / "dwarf.glb", None), {"file": files.glb(TAKE), "clip": TAKE}
    )
    (take,), source = prepared.takes, record(TAKE)
    assert 0.5 < np.linalg.norm(take.path[-1]) / np.linalg.norm(source.at("Root")[-1]) < 0.6
    for foot, (role, bone) in enumerate((("left_toe", "LeftToes"), ("right_toe", "RightToes"))):
        still = np.linalg.norm(np.diff(source.at(bone), axis=0), axis=1) < 1e-5
        toe = in_world(prepared, take, role)
        assert np.linalg.norm(np.diff(toe, axis=0), axis=1)[still].mean() * 60 < 0.02
        assert np.median(toe[take.contacts[:, foot], 1]) == pytest.approx(0.02, abs=0.01)
    knee = prepared.rig.roles["left_knee"]
    np.testing.assert_allclose(take.translations[:, knee] - prepared.rig.translations[knee], 0, atol=1e-4)


def test_bones_with_no_track_or_missing_from_the_file_stay_at_rest(tmp_path):
    walk = record(TAKE).without("LeftHand", "RightHand").save_glb(tmp_path / "walk.glb", untracked=("Neck",))
    prepared = on_the_mannequin(tmp_path, walk)
    rig, (take,) = prepared.rig, prepared.takes
    for bone in map(rig.names.index, ("Neck", "LeftHand")):
        np.testing.assert_allclose(np.abs(take.rotations[:, bone] @ rig.rotations[bone]), 1, atol=1e-6)
    np.testing.assert_allclose(in_world(prepared, take, "left_toe"), record(TAKE).at("LeftToes"), atol=1e-3)


def test_another_skeleton_takes_settings_of_its_own(tmp_path):
    walk = mocap("WalkArcLeft").renamed({"LeftHand": "a", "RightHand": "b"})
    path = walk.save_bvh(tmp_path / "walk.bvh")
    settings = {"walk.bvh": {"units": "m", "bones": {"left_hand": "a", "right_hand": "b"}}}
    prepared = on_the_mannequin(tmp_path, path, skeletons=settings)
    assert not guesses(prepared, "units")
    np.testing.assert_allclose(
        in_character(prepared, prepared.takes[0], "left_hand")[:, 1], walk.at("a")[:, 1], atol=0.015
    )
    with pytest.raises(MotionMatchError, match=r'skeletons.walk.bvh.bones.head: walk.bvh has no bone "Haed"'):
        on_the_mannequin(tmp_path, path, skeletons={"walk.bvh": {"bones": {"head": "Haed"}}})


def test_a_clip_file_that_rests_in_a_crouch_is_still_seen_to_crouch(tmp_path):
    path = record("CrouchWalk").resting_as(5).save_glb(tmp_path / "a.glb", "A")
    (take,) = on_the_mannequin(tmp_path, path).takes
    assert {span.tag for span in take.tags} == {"walk", "crouch"}


@pytest.mark.parametrize(("neck", "extra"), [("首", "髪"), ("Neck", "scarf:Neck")])
def test_a_bone_that_a_clip_lacks_is_not_taken_for_another(neck, extra, tmp_path):
    walk = record("Walk").renamed({"Neck": neck})
    model = walk.with_bone(extra, "Head", like="Head").save_glb(tmp_path / "model.glb", None)
    prepared = prepare_clips(tmp_path, model, {"file": walk.save_glb(tmp_path / "walk.glb")})
    np.testing.assert_allclose(in_world(prepared, prepared.takes[0], extra), walk.at("Head"), atol=1e-3)


def test_bones_named_in_another_alphabet_are_mirrored_to_their_own_twins(tmp_path):
    walk = record("Walk")
    for side in ("Left", "Right"):
        for name, like in (("袖", "Hand"), ("肘当て", "LowerArm")):
            walk = walk.with_bone(f"{name}.{side[0]}", f"{side}LowerArm", like=side + like)
    prepared = prepare_clips(tmp_path, walk.save_glb(tmp_path / "a.glb"), {"clip": "Walk", "mirror": True})
    mirrored = in_world(prepared, prepared.takes[1], "肘当て.L")
    np.testing.assert_allclose(mirrored, walk.at("RightLowerArm") * [-1, 1, 1], atol=1e-3)
