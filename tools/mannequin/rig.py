"""The mannequin's skeleton: a T-pose facing +Z, in the world's axes, with Godot's humanoid names."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.model import Poses, Skeleton
from motion_match.assets.quaternions import Floats

SIDES = ("Left", "Right")
SIGNS = (1.0, -1.0)
"""Which way along X each side lies."""

_TRUNK = [
    ("Root", "", (0.0, 0.0, 0.0)),
    ("Hips", "Root", (0.0, 0.97, 0.0)),
    ("Spine", "Hips", (0.0, 1.06, -0.005)),
    ("Chest", "Spine", (0.0, 1.17, -0.005)),
    ("UpperChest", "Chest", (0.0, 1.30, -0.015)),
    ("Neck", "UpperChest", (0.0, 1.48, -0.025)),
    ("Head", "Neck", (0.0, 1.575, -0.005)),
]
_LEFT_LIMBS = [
    ("Shoulder", "UpperChest", (0.035, 1.43, -0.01)),
    ("UpperArm", "Shoulder", (0.185, 1.42, -0.02)),
    ("LowerArm", "UpperArm", (0.47, 1.42, -0.02)),
    ("Hand", "LowerArm", (0.72, 1.42, -0.02)),
    ("UpperLeg", "Hips", (0.088, 0.92, 0.0)),
    ("LowerLeg", "UpperLeg", (0.088, 0.50, 0.012)),
    ("Foot", "LowerLeg", (0.088, 0.08, 0.0)),
    ("Toes", "Foot", (0.088, 0.025, 0.14)),
]
_BONES = _TRUNK + [
    (side + name, parent if parent in ("UpperChest", "Hips") else side + parent, (sign * x, y, z))
    for side, sign in zip(SIDES, SIGNS, strict=True)
    for name, parent, (x, y, z) in _LEFT_LIMBS
]

NAMES = tuple(name for name, _, _ in _BONES)
INDEX = {name: bone for bone, name in enumerate(NAMES)}
PARENTS = np.array([INDEX.get(parent, -1) for _, parent, _ in _BONES], np.int32)
JOINTS: dict[str, Floats] = {name: np.array(position) for name, _, position in _BONES}
"""Where each bone starts, in the world, at rest."""
OFFSETS = np.array([JOINTS[name] - JOINTS.get(parent, 0.0) for name, parent, _ in _BONES])
TWINS = [
    INDEX[name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")]
    for name in NAMES
]
"""The bone that each one mirrors."""

SKELETON = Skeleton(
    NAMES,
    PARENTS,
    Poses(OFFSETS, np.tile(quaternions.IDENTITY, (len(NAMES), 1)), np.ones((len(NAMES), 3))),
    np.ones(len(NAMES), np.bool_),
)

THIGH = OFFSETS[INDEX["LeftLowerLeg"]]
SHIN = OFFSETS[INDEX["LeftFoot"]]
ANKLE_HEIGHT = float(JOINTS["LeftFoot"][1])
BALL = OFFSETS[INDEX["LeftToes"]]
"""From the ankle to the toe joint, about which the heel rises."""
HEEL_RADIUS = 0.03
HEEL = np.array([0.0, HEEL_RADIUS - ANKLE_HEIGHT, -0.035])
"""From the ankle to the centre of the heel's curve, about which the foot rocks."""
TOE_LENGTH = 0.06


def forward_kinematics(translations: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """World positions and rotations, from those in parent space, shaped [frames, bones, 3 or 4]."""
    positions, turns = translations.copy(), rotations.copy()
    for bone, parent in enumerate(PARENTS[1:], start=1):
        positions[:, bone] = positions[:, parent] + quaternions.rotate(
            turns[:, parent], translations[:, bone]
        )
        turns[:, bone] = quaternions.multiply(turns[:, parent], rotations[:, bone])
    return positions, turns
