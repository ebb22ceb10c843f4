"""Relaxes the fingers that a clip leaves at rest, where they stand straight out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import length
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take
from motion_match.runtime.bone_names import read_bone_name

_CURLS = np.radians([16, 24, 14])
"""From the knuckle outward. The little finger curls half as much again as the first."""
_THUMB_CURL = np.radians(8)
_AT_REST = np.radians(0.5)


def _fingers(chains: Chains, hand: int) -> list[list[int]]:
    """Each from its knuckle to its last joint. A prop's bone, which has none below it, is no finger."""
    fingers, at = [], chains.rest.positions
    tips = [bone for bone in np.flatnonzero(chains.below(hand)) if bone not in chains.parents]
    for tip in tips:
        line = [int(tip)]
        while line[0] != hand and np.sum(chains.parents == chains.parents[line[0]]) == 1:
            line.insert(0, int(chains.parents[line[0]]))
        line = [bone for bone in line if bone != hand]
        # A bone in the palm is longer than those beyond it, and starts near the wrist.
        in_palm = len(line) > 3 and length(at[line[0]] - at[hand]) < length(at[line[1]] - at[line[0]])
        fingers += [line[1:] if in_palm else line] * (len(line) > 1)
    return fingers


def _relaxed(chains: Chains, hand: int, is_left: bool) -> dict[int, Floats]:
    """New rotations, in parent space."""
    fingers, at = _fingers(chains, hand), chains.rest.positions
    if len(fingers) < 2:
        return {}
    named = [finger for finger in fingers if read_bone_name(chains.rig.names[finger[0]]).says("thumb")]
    thumb = (named or sorted(fingers, key=lambda finger: float(length(at[finger[0]] - at[hand]))))[0]
    fingers = sorted(
        (f for f in fingers if f is not thumb), key=lambda f: float(length(at[f[0]] - at[thumb[-1]]))
    )
    along = quaternions.normalize(np.sum([at[finger[1]] - at[finger[0]] for finger in fingers], axis=0))
    across = at[fingers[0][0]] - at[fingers[-1][0]] if len(fingers) > 1 else at[thumb[-1]] - at[fingers[0][0]]
    palm = quaternions.normalize(np.cross(along, across)) * (1 if is_left else -1)
    relaxed = {}
    for place, finger in enumerate([*fingers, thumb]):
        bones = np.diff(at[finger], axis=0)
        bent = np.arcsin(np.clip(quaternions.normalize(bones) @ palm, -1, 1))
        curls = (
            _CURLS * (1 + 0.5 * place / max(len(fingers) - 1, 1)) * max(1 - 2 * max(bent[-1] - bent[0], 0), 0)
        )
        axis = quaternions.normalize(np.cross(bones[0], palm))
        for bone, curl in zip(
            finger, [0, _THUMB_CURL, _THUMB_CURL] if finger is thumb else curls, strict=False
        ):
            own_axis = quaternions.rotate(quaternions.inverse(chains.rest.rotations[bone]), axis)
            relaxed[bone] = quaternions.multiply(
                chains.rig.rotations[bone], quaternions.from_vector(curl * own_axis)
            )
    return relaxed


def with_natural_hands(chains: Chains, takes: Sequence[Take]) -> list[Take]:
    takes = list(takes)
    for arm in chains.arms:
        relaxed = _relaxed(chains, arm.bones[2], arm.name == "left")
        bones = list(relaxed)
        rest = quaternions.normalize(chains.rig.rotations[bones])
        for index, take in enumerate(takes if bones else ()):
            if (
                quaternions.angle_between(
                    quaternions.normalize(take.rotations[:, bones].astype(float)), rest
                ).max()
                < _AT_REST
            ):
                rotations = take.rotations.copy()
                rotations[:, bones] = list(relaxed.values())
                takes[index] = replace(
                    take, rotations=rotations, origin=replace(take.origin, as_authored=False)
                )
    return takes
