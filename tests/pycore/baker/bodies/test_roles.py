from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from tests import mannequin
from tests.databases import own_features
from tests.pycore.baker.rigs import guesses, prepare_clips, record

PARTS = {
    "thigh": "UpperLeg",
    "knee": "LowerLeg",
    "foot": "Foot",
    "toe": "Toes",
    "arm": "UpperArm",
    "elbow": "LowerArm",
    "hand": "Hand",
}
TRUTH = {"hips": "Hips", "head": "Head"} | {
    f"{side.lower()}_{part}": side + bone for side in ("Left", "Right") for part, bone in PARTS.items()
}

# The hips, the head, a pattern for a limb's bone, the two sides, and the limb's bones in the order of PARTS.
CONVENTIONS = {
    "mixamo": (
        "mixamorig9:Hips",
        "mixamorig9:Head",
        "mixamorig9:{side}{bone}",
        "Left Right",
        "UpLeg Leg Foot ToeBase Arm ForeArm Hand",
    ),
    "own prefix": (
        "L_Bot:Hips",
        "L_Bot:Head",
        "L_Bot:{side}{bone}",
        "Left Right",
        "UpLeg Leg Foot ToeBase Arm ForeArm Hand",
    ),
    "own prefix, as Godot converts it": (
        "R_Bot_Hips",
        "R_Bot_Head",
        "R_Bot_{side}{bone}",
        "Left Right",
        "UpLeg Leg Foot ToeBase Arm ForeArm Hand",
    ),
    "rigify": (
        "DEF-spine",
        "DEF-spine.006",
        "DEF-{bone}.{side}",
        "L R",
        "thigh shin foot toe upper_arm forearm hand",
    ),
    "unreal": ("pelvis", "head", "{bone}_{side}", "l r", "thigh calf foot ball upperarm lowerarm hand"),
    "biped": (
        "Bip01 Pelvis",
        "Bip01 Head",
        "Bip01 {side} {bone}",
        "L R",
        "Thigh Calf Foot Toe0 UpperArm Forearm Hand",
    ),
    "daz": ("hip", "head", "{side}{bone}", "l r", "ThighBend Shin Foot Toe ShldrBend ForearmBend Hand"),
    "cmu": ("root", "head", "{side}{bone}", "l r", "femur tibia foot toes humerus radius hand"),
    "xsens": ("Hips", "Head", "{side}{bone}", "Left Right", "Hip Knee Ankle Toe Shoulder Elbow Wrist"),
    "vroid": (
        "J_Bip_C_Hips",
        "J_Bip_C_Head",
        "J_Bip_{side}_{bone}",
        "L R",
        "UpperLeg LowerLeg Foot ToeBase UpperArm LowerArm Hand",
    ),
    "shouting": ("HIPS", "HEAD", "{side}{bone}", "LEFT RIGHT", "UPLEG LEG FOOT TOE ARM FOREARM HAND"),
    "french": ("bassin", "tête", "{bone}.{side}", "G D", "cuisse mollet pied orteils bras avant-bras main"),
}


def found_roles(path, names):
    """The roles, by the mannequin's own names for the bones."""
    prepared = pipeline.prepare(path)
    return {role: names[bone] for role, bone in prepared.rig.roles.items() if role in TRUTH}, prepared


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_roles_are_found_in_each_naming_convention(convention, tmp_path):
    hips, head, pattern, sides, bones = CONVENTIONS[convention]
    names = {
        "Hips": hips,
        "Head": head,
        "Root": "top",
        "LeftShoulder": "LeftCollar",
        "RightShoulder": "RightCollar",
    }
    for ours, side in zip(("Left", "Right"), sides.split(), strict=True):
        for part, bone in zip(PARTS.values(), bones.split(), strict=True):
            names[ours + part] = pattern.format(side=side, bone=bone)
    walk = record("Walk")
    roles, _ = found_roles(walk.renamed(names).save_glb(tmp_path / "walk.glb"), walk.names)
    assert roles == TRUTH


@pytest.mark.parametrize("turn", [(0, 0, 0), (90, 0, 0), (0, 90, 0), (0, 180, 0), (180, 0, 90)])
def test_unnamed_bones_are_found_by_shape_in_any_axes(turn, tmp_path):
    walk = record("Walk")
    unnamed = walk.renamed({name: f"joint{bone}" for bone, name in enumerate(walk.names)})
    unnamed = unnamed.transformed(Rotation.from_euler("xyz", turn, degrees=True), scale=100)
    prepared = pipeline.prepare(unnamed.save_bvh(tmp_path / "walk.bvh"))
    roles = {role: walk.names[int(prepared.rig.names[bone][5:])] for role, bone in prepared.rig.roles.items()}
    assert {role: roles[role] for role in TRUTH} == TRUTH
    assert guesses(prepared, "bones")[0].doubtful


@pytest.mark.parametrize("control", ["IK-foot.{}", "ik_foot_{}", "MCH-foot.{}", "foot_ctrl.{}", "foot.{}"])
def test_a_control_bone_never_fills_a_role(control, tmp_path):
    walk = record("Walk")
    for side, letter in (("Left", "l"), ("Right", "r")):
        walk = walk.with_bone(control.format(letter), "Root", like=f"{side}Foot")
    assert found_roles(walk.save_glb(tmp_path / "walk.glb"), walk.names)[0] == TRUTH


def test_feet_that_hang_from_the_root_are_carried_by_their_legs(tmp_path):
    walk = record("Walk")
    for side in ("Left", "Right"):
        walk = walk.with_bone(f"Foot.{side[0]}", "Root", like=f"{side}Foot").without(
            f"{side}Foot", f"{side}Toes"
        )
    prepared = pipeline.prepare(walk.save_glb(tmp_path / "walk.glb"))
    rig = prepared.rig
    assert [rig.names[rig.roles[role]] for role in ("hips", "left_knee", "left_shoe")] == [
        "Hips",
        "LeftLowerLeg",
        "Foot.L",
    ]
    assert own_features(prepared.assemble())[:, 14] == pytest.approx(1.4, abs=0.02)


def test_a_declared_role_wins_and_may_be_spelt_as_godot_shows_it(tmp_path):
    model, clip = mannequin.mixamo("Walk")
    rig = prepare_clips(tmp_path, model, {"file": clip}, bones={"head": "mixamorig_Neck"}).rig
    assert rig.names[rig.roles["head"]] == "mixamorig:Neck"


@pytest.mark.parametrize(
    ("bones", "message"),
    [
        (
            {"left_foot": "LeftFot"},
            r'hero.json: bones.left_foot: mannequin.glb has no bone "LeftFot". Did you mean "LeftFoot"\?',
        ),
        ({"left_foot": "foot_l"}, 'Did you mean "LeftFoot"'),
        ({"left_fot": "LeftFoot"}, 'bones.left_fot: .* Did you mean "left_foot"'),
        ({"left_foot": "RightFoot"}, "the same bone"),
    ],
)
def test_a_wrong_bone_or_role_gets_a_suggestion(bones, message, tmp_path):
    with pytest.raises(MotionMatchError, match=message):
        prepare_clips(tmp_path, mannequin.glb("Walk"), "Walk", bones=bones)


def test_motion_capture_with_no_legs_is_refused_with_the_way_out(tmp_path):
    walk = record("Walk")
    spine = walk.without(*(name for name in walk.names if name.startswith(("Left", "Right"))))
    with pytest.raises(MotionMatchError, match=r'snake.bvh.*no pair of legs.*"left_foot"'):
        pipeline.prepare(spine.save_bvh(tmp_path / "snake.bvh"))


def test_a_file_from_a_left_handed_tool_still_walks_forward(tmp_path):
    walk = record("Walk")
    flip = np.diag([-1.0, 1, 1])
    mirrored = replace(walk, positions=walk.positions @ flip, rotations=flip @ walk.rotations @ flip)
    prepared = pipeline.prepare(mirrored.save_bvh(tmp_path / "walk.bvh"))
    assert any("swapped" in guess.text for guess in guesses(prepared, "bones"))
    assert own_features(prepared.assemble())[:, 14] == pytest.approx(1.4, abs=0.02)
