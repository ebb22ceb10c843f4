"""Writes takes as GLB files: in the mannequin's own form, and in the form that Mixamo's downloads have."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.glb_writer import write_glb
from motion_match.assets.model import Clip, Poses, Skeleton, Track
from motion_match.assets.quaternions import Floats
from tools.mannequin import mesh, rig
from tools.mannequin.curves import RATE, compose, pitched, rolled
from tools.mannequin.takes import Take, continuous

_MIXAMO_LIMBS = {
    "UpperArm": "Arm",
    "LowerArm": "ForeArm",
    "UpperLeg": "UpLeg",
    "LowerLeg": "Leg",
    "Toes": "ToeBase",
}
_MIXAMO_SPINE = {"Chest": "Spine1", "UpperChest": "Spine2"}
_MIXAMO_ENDS = [
    ("HeadTop_End", "Head", (0.0, 0.175, 0.0)),
    ("LeftToe_End", "LeftToes", (0.0, 0.0, rig.TOE_LENGTH)),
    ("RightToe_End", "RightToes", (0.0, 0.0, rig.TOE_LENGTH)),
]
_ARMATURE_TURN = pitched(np.pi / 2)
_ARMATURE_SCALE = 0.01


def write(path: Path, takes: Iterable[Take], *, with_mesh: bool = True) -> Path:
    write_glb(path, rig.SKELETON, [take.clip() for take in takes], mesh.build() if with_mesh else ())
    return path


def mixamo_name(bone: str, prefix: str = "mixamorig:") -> str:
    for ours, theirs in _MIXAMO_LIMBS.items():
        bone = bone.replace(ours, theirs)
    return prefix + _MIXAMO_SPINE.get(bone, bone)


def write_mixamo(folder: Path, takes: Iterable[Take], prefix: str = "mixamorig:") -> list[Path]:
    """Writes Character.glb, with the mesh and no clip, and then a file for each take, named after it.

    An armature, scaled 0.01 and turned 90 degrees, stands in the root bone's place, so the hips travel.
    Each bone's Y axis runs along it, and every clip is named `mixamo.com`. In the world, joints are where
    the takes have them.
    """
    rest = rig.SKELETON.rest
    translations, rotations = _in_mixamo_axes(rest.translations[None], rest.rotations[None])
    axes = _bone_axes()
    ends = [
        quaternions.rotate(quaternions.inverse(axes[rig.INDEX[on]]), np.array(at))
        for _, on, at in _MIXAMO_ENDS
    ]
    names = [
        *(mixamo_name(name, prefix) for name in rig.NAMES[1:]),
        *(prefix + end[0] for end in _MIXAMO_ENDS),
    ]
    scales = np.ones((len(names) + 1, 3))
    scales[0] = _ARMATURE_SCALE
    skeleton = Skeleton(
        ("Armature", *names),
        np.array([*rig.PARENTS, *(rig.INDEX[on] for _, on, _ in _MIXAMO_ENDS)], np.int32),
        Poses(
            np.concatenate([translations[0], np.array(ends) / _ARMATURE_SCALE]),
            np.concatenate([rotations[0], [quaternions.IDENTITY] * len(ends)]),
            scales,
        ),
        np.arange(len(scales)) > 0,
    )
    paths = [folder / "Character.glb"]
    write_glb(paths[0], skeleton, [], mesh.build())
    for take in takes:
        translations, rotations = _in_mixamo_axes(take.translations, take.rotations)
        tracks = [Track(1, "translations", take.times, translations[:, 1])]
        tracks += [
            Track(bone, "rotations", take.times, continuous(rotations[:, bone]))
            for bone in range(1, len(rig.NAMES))
        ]
        paths.append(folder / f"{take.name}.glb")
        write_glb(paths[-1], skeleton, [Clip("mixamo.com", take.duration, RATE, tuple(tracks))])
    return paths


def _bone_axes() -> Floats:
    """Each bone's world rotation at rest."""
    axes = np.tile(quaternions.IDENTITY, (len(rig.NAMES), 1))
    axes[0] = _ARMATURE_TURN
    for side, sign in zip(rig.SIDES, rig.SIGNS, strict=True):
        for part in ("Shoulder", "UpperArm", "LowerArm", "Hand"):
            axes[rig.INDEX[side + part]] = compose(pitched(np.pi / 2), rolled(-sign * np.pi / 2))
        for part, raised in (("UpperLeg", 0), ("LowerLeg", 0), ("Foot", 68), ("Toes", 90)):
            axes[rig.INDEX[side + part]] = compose(pitched(-np.radians(raised)), rolled(np.pi))
    return axes


def _in_mixamo_axes(translations: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    positions, turns = rig.forward_kinematics(translations, rotations)
    turns = compose(turns, _bone_axes())
    positions[:, 0], turns[:, 0] = 0, _ARMATURE_TURN
    parents = rig.PARENTS[1:]
    back = quaternions.inverse(turns[:, parents])
    positions[:, 1:] = quaternions.rotate(back, positions[:, 1:] - positions[:, parents]) / _ARMATURE_SCALE
    turns[:, 1:] = compose(back, turns[:, 1:])
    return positions, turns
