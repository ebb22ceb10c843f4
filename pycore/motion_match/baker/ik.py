"""Two-bone IK on any three joints, over all the frames of a clip."""

from collections.abc import Sequence

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats, swing
from motion_match.baker.motion import Motion, Parents, length, subtree


def upper_bone(
    line: Floats, pole: Floats, upper: Floats | float, lower: Floats | float, span: Floats
) -> Floats:
    """From the first joint to the middle one. The last is `span` along `line`; it bends toward `pole`."""
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    return np.asarray(along * line + np.sqrt(np.maximum(upper**2 - along**2, 0)) * pole)


def reach(parents: Parents, motion: Motion, joints: Sequence[int], goal: Floats, front: Floats) -> None:
    """Takes the last joint to `goal`, in place. It keeps its rotation, and the bend points where it did.

    A straight limb points nowhere, so `front`, the way that it should bend, has a say.
    """
    top, middle, end = (motion.positions[:, bone].copy() for bone in joints)
    upper, lower = length(middle - top)[:, None], length(end - middle)[:, None]
    was, line = quaternions.normalize(end - top), quaternions.normalize(goal - top)
    span = np.clip(length(goal - top)[:, None], np.abs(upper - lower) + 1e-6, (upper + lower) * 0.9999)
    pole: Floats = middle - top + 0.1 * upper * front
    pole = quaternions.normalize(pole - was * np.sum(pole * was, axis=1, keepdims=True))
    pole = quaternions.rotate(swing(was, line), pole)
    new_middle, new_end = top + upper_bone(line, pole, upper, lower, span), top + span * line

    uppers, lowers, ends = (subtree(parents, bone) for bone in joints)
    for bones, old, new, rotation in (
        (uppers & ~lowers, top, top, swing(middle - top, new_middle - top)),
        (lowers & ~ends, middle, new_middle, swing(end - middle, new_end - new_middle)),
    ):
        moved = motion[:, bones].moved(-old[:, None]).turned(rotation[:, None]).moved(new[:, None])
        motion.positions[:, bones], motion.rotations[:, bones] = moved.positions, moved.rotations
    motion.positions[:, ends] += (new_end - end)[:, None]
