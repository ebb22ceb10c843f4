"""Swaps a clip's left and right."""

from dataclasses import replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats, swing
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.clip_preparation import PreparedClip
from motion_match.baker.motion import GroundPath, Motion, length
from motion_match.runtime.bone_names import read_bone_name

_POINT: Floats = np.array([-1.0, 1.0, 1.0])
_ROTATION: Floats = np.array([1.0, -1.0, -1.0, 1.0])


class Mirror:
    """Each bone takes its twin's reflection, whatever the axes of the two bones."""

    def __init__(self, body: Body) -> None:
        self._body, self._twins = body, _twins(body)
        stance, twins = body.stance, self._twins
        # Where the stance is lopsided, each limb is first swung to where its twin's reflection points.
        reference = stance.rotations.copy()
        for bone in np.flatnonzero((twins >= 0) & (twins != np.arange(len(twins)))):
            children = [child for child in np.flatnonzero(body.parents == bone) if twins[child] >= 0]
            if len(children) == 1:
                own, twin = (
                    stance.positions[c] - stance.positions[b]
                    for c, b in ((children[0], bone), (twins[children[0]], twins[bone]))
                )
                if length(own) > 1e-4 * body.leg:
                    reference[bone] = quaternions.multiply(swing(own, twin * _POINT), reference[bone])
        self._axes = quaternions.multiply(quaternions.inverse(stance.rotations[twins] * _ROTATION), reference)

    def __call__(self, clip: PreparedClip) -> PreparedClip:
        motion, parents, legs = clip.motion, self._body.parents, self._body.legs
        positions = motion.positions[:, self._twins] * _POINT
        rotations = quaternions.multiply(motion.rotations[:, self._twins] * _ROTATION, self._axes)
        if len(lone := np.flatnonzero(self._twins < 0)):
            offsets, turns = motion.local(parents)
            for bone in lone:
                above = rotations[:, parents[bone]]
                positions[:, bone] = positions[:, parents[bone]] + quaternions.rotate(above, offsets[:, bone])
                rotations[:, bone] = quaternions.multiply(above, turns[:, bone])
        return replace(
            clip,
            motion=Motion(positions, rotations),
            path=GroundPath(clip.path.positions * _POINT, -clip.path.yaws),
            contacts=clip.contacts[
                :,
                [legs.index(_opposite(leg)) if _opposite(leg) in legs else at for at, leg in enumerate(legs)],
            ],
            as_authored=False,
        )


def _opposite(role: str) -> str:
    return "_".join({"left": "right", "right": "left"}.get(word, word) for word in role.split("_"))


def _twins(body: Body) -> np.ndarray:
    """Each bone's counterpart, by role, name or place: itself on the middle line, and -1 with none."""
    names = [read_bone_name(name) for name in body.names]
    by_name = {(name.side, name.parts): bone for bone, name in reversed(list(enumerate(names)))}
    twins = np.full(len(names), -1)
    for role, bone in body.roles.items():
        if _opposite(role) != role:
            twins[bone] = body.roles.get(_opposite(role), -1)
    for bone, (name, parent) in enumerate(zip(names, body.parents, strict=True)):
        if twins[bone] >= 0:
            continue
        siblings = np.flatnonzero(body.parents == (twins[parent] if parent >= 0 else -1))
        opposite = {"left": "right", "right": "left"}.get(name.side, "none")
        alike = [
            other for other in siblings if (names[other].side, names[other].parts) == (opposite, name.parts)
        ]
        if alike or (opposite, name.parts) in by_name:
            twins[bone] = alike[0] if alike else by_name[opposite, name.parts]
        elif parent < 0 or (twins[parent] >= 0 and len(siblings)):
            misses = length(body.stance.positions[siblings] - body.stance.positions[bone] * _POINT)
            misses -= 0.01 * body.leg * (siblings == bone)
            if parent < 0 or len(siblings) == 1 or misses.min() < 0.15 * body.leg:
                twins[bone] = siblings[np.argmin(misses)]
    return twins
