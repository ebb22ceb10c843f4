"""Roles from names alone, as a PoseReader with no matcher finds them."""

import pytest

from motion_match.runtime.bone_names import guess_roles


@pytest.mark.parametrize(
    "names",
    [
        "mixamorig_Hips mixamorig_LeftFoot mixamorig_RightToeBase",
        "hips foot.l toes.r",
        "DEF-hips DEF-foot.L DEF-toe.R",
        "C_pelvis_JNT L_foot_JNT R_toe_JNT",
        "pelvis foot_l ball_r",
        "Hips LeftAnkle RightToe",
        "hip lFoot rToe",
        "J_Bip_C_Hips J_Bip_L_Foot J_Bip_R_ToeBase",
        "Character1_Hips Character1_LeftFoot Character1_RightToeBase",
    ],
)
def test_a_reader_guesses_roles_from_the_names_of_common_rigs(names):
    roles = guess_roles(["IK-foot.l", "LeftFootIK", "HipsCtrl", "control-toe-roll.r", *names.split()])
    assert [roles[role] for role in ("hips", "left_foot", "right_toe")] == [4, 5, 6]


def test_a_limb_is_told_from_its_fingers_and_its_vague_names():
    names = ["LeftHandThumb1", "LeftUpLeg", "LeftLeg", "LeftArm", "LeftForeArm", "LeftHand"]
    assert guess_roles(names) == {
        "left_thigh": 1,
        "left_knee": 2,
        "left_arm": 3,
        "left_elbow": 4,
        "left_hand": 5,
    }


def test_a_palm_is_the_hand_only_where_nothing_else_is():
    assert guess_roles(["LowerArm.L", "Palm.L", "MiddleHand.L", "Fingers.L"])["left_hand"] == 1
    assert guess_roles(["forearm.L", "palm.01.L", "hand.L"])["left_hand"] == 2
