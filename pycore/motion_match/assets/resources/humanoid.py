"""A skeleton for animations that Godot's import retargeted to SkeletonProfileHumanoid.

The profile fixes the bones' names, parents and axes, so such a library says all but how long the bones are.
The lengths here are an ordinary adult's whose hips stand at 1 m, which is what the library's positions
count in.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.model import Poses, Skeleton

_Vector = tuple[float, float, float]
_Bone = tuple[str, str, _Vector, _Vector, _Vector]
_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_NOT_X, _NOT_Y, _NOT_Z = (-1, 0, 0), (0, -1, 0), (0, 0, -1)

# A name, its parent, and then in the model's space: its place, and where its own Y and Z point.
_MIDDLE: list[_Bone] = [
    ("Root", "", (0, 0, 0), _Y, _Z),
    ("Hips", "Root", (0, 1, 0), _Y, _Z),
    ("Spine", "Hips", (0, 1.1, 0), _Y, _Z),
    ("Chest", "Spine", (0, 1.22, 0), _Y, _Z),
    ("UpperChest", "Chest", (0, 1.35, 0), _Y, _Z),
    ("Neck", "UpperChest", (0, 1.5, 0), _Y, _Z),
    ("Head", "Neck", (0, 1.6, 0), _Y, _Z),
    ("Jaw", "Head", (0, 1.62, 0.04), _Z, _Y),
]
_THUMB = "Hand", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal"
_THUMB_AXES = (0.816, 0, 0.577), (0.577, 0, -0.816)
_KNUCKLES = ("Proximal", "", 0.82), ("Intermediate", "Proximal", 0.86), ("Distal", "Intermediate", 0.89)
_LEFT: list[_Bone] = [
    ("LeftEye", "Head", (0.03, 1.68, 0.08), _Z, _NOT_Y),
    ("LeftShoulder", "UpperChest", (0.06, 1.44, 0), _X, _Y),
    ("LeftUpperArm", "LeftShoulder", (0.18, 1.44, 0), _X, _NOT_Y),
    ("LeftLowerArm", "LeftUpperArm", (0.45, 1.44, 0), _X, _Z),
    ("LeftHand", "LeftLowerArm", (0.72, 1.44, 0), _X, _NOT_Y),
    *(
        (f"Left{name}", f"Left{parent}", (0.745 + 0.033 * n, 1.44, 0.025 + 0.023 * n), *_THUMB_AXES)
        for n, (parent, name) in enumerate(pairwise(_THUMB))
    ),
    *(
        (f"Left{finger}{name}", f"Left{finger}{parent}" if parent else "LeftHand", (x, 1.44, z), _X, _NOT_Y)
        for finger, z in (("Index", 0.025), ("Middle", 0), ("Ring", -0.02), ("Little", -0.04))
        for name, parent, x in _KNUCKLES
    ),
    ("LeftUpperLeg", "Hips", (0.09, 0.94, 0), _NOT_Y, _Z),
    ("LeftLowerLeg", "LeftUpperLeg", (0.09, 0.52, 0), _NOT_Y, _NOT_Z),
    ("LeftFoot", "LeftLowerLeg", (0.09, 0.1, 0), _Z, _Y),
    ("LeftToes", "LeftFoot", (0.09, 0.01, 0.13), _Z, _NOT_Y),
]  # fmt: skip


@cache
def humanoid() -> Skeleton:
    right = [
        (name.replace("Left", "Right"), parent.replace("Left", "Right"), *((-x, y, z) for x, y, z in vectors))
        for name, parent, *vectors in _LEFT
    ]
    names, above, *vectors = zip(*_MIDDLE, *_LEFT, *right, strict=True)
    places, ys, zs = (np.array(column, np.float64) for column in vectors)
    turns = np.array(
        [quaternions.from_matrix(axes) for axes in np.stack([np.cross(ys, zs), ys, zs], axis=-1)]
    )
    turns = quaternions.normalize(turns)
    parents = np.array([names.index(name) if name else -1 for name in above], np.int32)
    back = quaternions.inverse(turns[np.maximum(parents, 0)])
    translations = quaternions.rotate(back, places - places[np.maximum(parents, 0)])
    rest = Poses(translations, quaternions.multiply(back, turns), np.ones_like(places))
    return Skeleton(names, parents, rest, np.ones(len(names), np.bool_))
