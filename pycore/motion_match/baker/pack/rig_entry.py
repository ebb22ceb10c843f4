"""Describes a rig for the manifest, with the chains that IK and warping work on."""

from itertools import pairwise

import numpy as np

from motion_match._native.database import MAX_SPINE
from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import ancestors, shared_ancestors
from motion_match.baker.pack.manifest import StoredRig
from motion_match.baker.takes.take import Rig
from motion_match.runtime.limbs import arms_of, legs_of, limb_names
from motion_match.runtime.skeleton import Bone


def _rest_position(rig: Rig, bone: int) -> Floats:
    position: Floats = np.zeros(3)
    for link in reversed(ancestors(rig.parents, bone)):
        position = rig.translations[link] + quaternions.rotate(rig.rotations[link], position)
    return position


def rig_entry(rig: Rig) -> StoredRig:
    roles = {f"{leg}_toe": rig.roles[f"{leg}_foot"] for leg in limb_names(rig.roles, "foot")} | rig.roles
    roles = {role: int(bone) for role, bone in roles.items()}
    legs, arms = legs_of(roles, rig.parents.tolist()), arms_of(roles, rig.parents.tolist())
    chains = [leg.bones[:3] for leg in legs] if all(leg.bones[0] >= 0 for leg in legs) else []
    pelvis = shared_ancestors(rig.parents, [roles["hips"], *(chain[0] for chain in chains)])[-1]
    upper = [roles[role] for role in ("head", "left_hand", "right_hand") if role in roles]
    trunk = shared_ancestors(rig.parents, upper) if upper else []
    spine = [bone for bone in trunk if bone > pelvis and bone != roles.get("head")] if pelvis in trunk else []
    joints = [_rest_position(rig, bone) for bone in (chains[0] if chains else [pelvis, roles["left_foot"]])]
    rest = zip(rig.names, rig.parents, quaternions.normalize(rig.rotations), rig.translations, strict=True)
    return StoredRig(
        bones=[
            Bone(name, int(parent), tuple(rotation.tolist()), tuple(offset.tolist()))
            for name, parent, rotation, offset in rest
        ],
        roles=roles,
        pelvis=pelvis,
        spine=spine[:MAX_SPINE],
        head=roles.get("head", -1),
        legs=legs,
        arms=arms,
        leg_length=max(sum(float(np.linalg.norm(b - a)) for a, b in pairwise(joints)), 1e-3),
        model_yaw=float(rig.model_yaw),
        model_scale=float(rig.model_scale),
    )
