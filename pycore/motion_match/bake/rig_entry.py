"""Describes a rig for the manifest, with the chains that IK and warping work on."""

from itertools import pairwise
from typing import Any

import numpy as np

from motion_match._native.database import MAX_SPINE
from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.bake.bodies.roles import LEG, SIDES
from motion_match.bake.motion import ancestors
from motion_match.bake.takes import Rig


def _shared(rig: Rig, bones: list[int]) -> list[int]:
    """The ancestors that all the bones have, from the top."""
    return sorted(set.intersection(*(set(ancestors(rig.parents, bone)) for bone in bones)))


def _rest_position(rig: Rig, bone: int) -> Floats:
    position: Floats = np.zeros(3)
    for link in reversed(ancestors(rig.parents, bone)):
        position = rig.translations[link] + quaternions.rotate(rig.rotations[link], position)
    return position


def _legs(rig: Rig, roles: dict[str, int]) -> list[list[int]]:
    """Thigh, knee, foot and toe of both legs; nothing unless both are chains that hang from one bone."""
    legs = [[roles.get(f"{side}_{part}", -1) for part in LEG] for side in SIDES]
    for leg in legs:
        if len(set(leg[:3]) - {-1}) < 3 or not all(
            a in ancestors(rig.parents, b) for a, b in pairwise(leg[:3])
        ):
            return []
        if leg[2] not in ancestors(rig.parents, leg[3]):
            leg[3] = leg[2]
    return legs if _shared(rig, [roles["hips"], legs[0][0], legs[1][0]]) else []


def rig_entry(rig: Rig) -> dict[str, Any]:
    roles = {f"{side}_toe": rig.roles[f"{side}_foot"] for side in SIDES} | rig.roles
    roles = {role: int(bone) for role, bone in roles.items()}
    legs = _legs(rig, roles)
    pelvis = _shared(rig, [roles["hips"], *(leg[0] for leg in legs)])[-1]
    upper = [roles[role] for role in ("head", "left_hand", "right_hand") if role in roles]
    trunk = _shared(rig, upper) if upper else []
    spine = [bone for bone in trunk if bone > pelvis and bone != roles.get("head")] if pelvis in trunk else []
    joints = [_rest_position(rig, bone) for bone in (legs[0][:3] if legs else [pelvis, roles["left_foot"]])]
    return {
        "bones": [
            {
                "name": name,
                "parent": int(parent),
                "rotation": rotation.tolist(),
                "translation": offset.tolist(),
            }
            for name, parent, rotation, offset in zip(
                rig.names, rig.parents, quaternions.normalize(rig.rotations), rig.translations, strict=True
            )
        ],
        "roles": roles,
        "pelvis": pelvis,
        "spine": spine[:MAX_SPINE],
        "head": roles.get("head", -1),
        "legs": legs,
        "leg_length": max(sum(float(np.linalg.norm(b - a)) for a, b in pairwise(joints)), 1e-3),
        "model_yaw": float(rig.model_yaw),
        "model_scale": float(rig.model_scale),
    }
