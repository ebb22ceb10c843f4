"""Describes a rig for the manifest."""

from collections.abc import Sequence

import numpy as np

from motion_match.assets import quaternions
from motion_match.baker.motion import compose
from motion_match.baker.pack.manifest import StoredRig
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Rig, Take
from motion_match.runtime.skeleton import Bone

_SURVEY_FRAMES = 3000


def _planted_heights(chains: Chains, takes: Sequence[Take]) -> list[list[float]]:
    """For each leg, how low its toe and its ankle usually go, but no lower than the floor."""
    every = 1 + sum(len(take.yaws) for take in takes) // _SURVEY_FRAMES
    parts = [(take.translations[::every], take.rotations[::every], take.contacts[::every]) for take in takes]
    translations, rotations, contacts = map(np.concatenate, zip(*parts, strict=True))
    heights = compose(chains.parents, translations, rotations).positions[..., 1]
    return [
        np.maximum(np.percentile(heights[planted][:, [toe, foot]], 10, axis=0), 0).tolist()
        if planted.any()
        else [0, 0]
        for planted, toe, foot in zip(contacts.T, chains.toes, chains.feet, strict=True)
    ]


def rig_entry(rig: Rig, takes: Sequence[Take]) -> StoredRig:
    chains = Chains(rig)
    rest = zip(rig.names, rig.parents, quaternions.normalize(rig.rotations), rig.translations, strict=True)
    return StoredRig(
        bones=[
            Bone(name, int(parent), tuple(rotation.tolist()), tuple(offset.tolist()))
            for name, parent, rotation, offset in rest
        ],
        roles=chains.roles,
        pelvis=chains.pelvis,
        spine=chains.spine,
        head=chains.head,
        legs=chains.legs,
        arms=chains.arms,
        planted_heights=_planted_heights(chains, takes),
        leg_length=chains.leg,
        unit_speed=rig.unit_speed or float(np.sqrt(9.81 * chains.leg)),
        model_yaw=float(rig.model_yaw),
        model_scale=float(rig.model_scale),
        bone_unit=rig.bone_unit,
    )
