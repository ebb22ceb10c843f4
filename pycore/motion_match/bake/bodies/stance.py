"""How a skeleton stands: the reference pose for mirroring and retargeting."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.bake.bodies.anatomy import Anatomy
from motion_match.bake.motion import (
    GROUND,
    UP,
    GroundPath,
    Motion,
    ancestors,
    compose,
    mean_rotation,
    subtree,
    swing,
)


def find_stance(
    anatomy: Anatomy, rest: Motion, poses: Motion, in_metres: bool, has_mesh: bool
) -> tuple[Motion, Motion]:
    """The rest pose to keep, and the stance. Bare mocap has only a zero pose, which need not stand at all."""
    stands = _stands(anatomy, rest, poses)
    stance = _centred(anatomy, rest[None])[0] if stands else _mean_standing_pose(anatomy, poses)
    if not in_metres:
        rest = _grounded(anatomy, stance, poses)
    if not (has_mesh and stands):
        stance = _grounded(anatomy, _with_flat_feet(anatomy, stance, poses), poses)
    return rest, stance


def _stands(anatomy: Anatomy, pose: Motion, poses: Motion) -> bool:
    """On level feet, with its trunk held much as it is in the clips."""
    at, leg = pose.positions, anatomy.leg_length(pose[None])
    hips, feet = at[anatomy.roles["hips"]], at[anatomy.pair("foot")]
    if abs(feet[0, 1] - feet[1, 1]) > 0.1 * leg or (hips[1] - feet[:, 1] < 0.6 * leg).any():
        return False
    pairs = [anatomy.pair(part) for part in ("thigh", "arm") if anatomy.has(part)]
    lefts = [quaternions.normalize(at[left] - at[right]) for left, right in pairs]
    if any(abs(left[1]) > 0.3 or left @ lefts[0] < 0.9 for left in lefts):
        return False
    if "head" not in anatomy.roles:
        return True
    trunks = poses.positions[:, anatomy.roles["head"]] - poses.positions[:, anatomy.roles["hips"]]
    usual = np.arcsin(np.percentile(quaternions.normalize(trunks)[:, 1], 75))
    return bool(
        np.arcsin(quaternions.normalize(at[anatomy.roles["head"]] - hips)[1]) > usual - np.radians(30)
    )


def _centred(anatomy: Anatomy, poses: Motion) -> Motion:
    """Each pose at the origin, facing +Z."""
    hips = poses.positions[:, anatomy.roles["hips"]]
    return GroundPath(hips * GROUND, anatomy.facing(poses)).taken_out_of(poses)


def _grounded(anatomy: Anatomy, pose: Motion, poses: Motion) -> Motion:
    return pose.moved(UP * (anatomy.planted_height(poses) - pose.positions[anatomy.toes, 1].min()))


def _mean_standing_pose(anatomy: Anatomy, poses: Motion) -> Motion:
    """The mean of the tallest poses that have both feet down."""
    heights = poses.positions[..., 1]
    top = anatomy.roles.get("head", anatomy.roles["hips"])
    tallness = heights[:, top] - heights[:, anatomy.pair("foot")].max(axis=1)
    chosen = _centred(anatomy, poses[tallness >= np.percentile(tallness, 85)])
    translations, rotations = chosen.local(anatomy.parents)
    # The bones above the hips may be anywhere, so the hips' own place is averaged in the character's frame.
    parents = anatomy.parents.copy()
    trunk = ancestors(parents, anatomy.roles["hips"])
    parents[trunk] = -1
    translations[:, trunk], rotations[:, trunk] = chosen.positions[:, trunk], chosen.rotations[:, trunk]
    translations[:, trunk[:-1]] *= UP
    return compose(parents, translations.mean(axis=0), mean_rotation(rotations))


def _with_flat_feet(anatomy: Anatomy, pose: Motion, poses: Motion) -> Motion:
    """Tilts each foot to how it lies in the clips when its ankle and toe are both down."""
    positions, rotations = pose.positions.copy(), pose.rotations.copy()
    upright = anatomy.upright(poses)
    poses = poses[upright] if upright.any() else poses
    for foot, toe in zip(anatomy.pair("foot"), anatomy.toes, strict=True):
        height = poses.positions[:, [foot, toe], 1].sum(axis=1)
        flat = poses.rotations[height <= np.percentile(height, 20), foot]
        up_in_foot = quaternions.rotate(quaternions.inverse(flat), UP).mean(axis=0)
        tilt = swing(quaternions.rotate(pose.rotations[foot], up_in_foot), UP)
        below = subtree(anatomy.parents, foot)
        tilted = pose[below].moved(-pose.positions[foot]).turned(tilt).moved(pose.positions[foot])
        positions[below], rotations[below] = tilted.positions, tilted.rotations
    return Motion(positions, rotations)
