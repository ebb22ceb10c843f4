"""How a skeleton stands: the reference pose for mirroring and retargeting."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import mean_rotation, swing
from motion_match.baker.bodies.mapped_skeleton import MappedSkeleton
from motion_match.baker.motion import GROUND, UP, GroundPath, Motion, ancestors, compose, subtree


def find_stance(
    skeleton: MappedSkeleton, rest: Motion, poses: Motion, in_metres: bool, has_mesh: bool
) -> tuple[Motion, Motion]:
    """The rest pose to keep, and the stance. Bare mocap has only a zero pose, which need not stand at all."""
    if skeleton.legless:
        return rest, rest
    stands = _stands(skeleton, rest, poses)
    stance = _centred(skeleton, rest[None])[0] if stands else _mean_standing_pose(skeleton, poses)
    if not in_metres:
        rest = _grounded(skeleton, stance, poses)
    if not (has_mesh and stands):
        stance = _grounded(skeleton, _with_flat_feet(skeleton, stance, poses), poses)
    return rest, stance


def _stands(skeleton: MappedSkeleton, pose: Motion, poses: Motion) -> bool:
    """On level feet, with its trunk held much as it is in the clips."""
    at, leg = pose.positions, skeleton.leg_length(pose[None])
    hips, feet = at[skeleton.roles["hips"]], at[skeleton.pair("foot")]
    tall = min(leg, float(np.percentile(skeleton.hip_heights(poses), 90)))
    if abs(feet[0, 1] - feet[1, 1]) > 0.1 * leg or (hips[1] - feet[:, 1] < 0.6 * tall).any():
        return False
    pairs = [skeleton.pair(part) for part in ("thigh", "arm") if skeleton.has(part)]
    lefts = [quaternions.normalize(at[left] - at[right]) for left, right in pairs]
    if any(abs(left[1]) > 0.3 or left @ lefts[0] < 0.9 for left in lefts):
        return False
    if "head" not in skeleton.roles:
        return True
    trunks = poses.positions[:, skeleton.roles["head"]] - poses.positions[:, skeleton.roles["hips"]]
    usual = np.arcsin(np.percentile(quaternions.normalize(trunks)[:, 1], 75))
    return bool(
        np.arcsin(quaternions.normalize(at[skeleton.roles["head"]] - hips)[1]) > usual - np.radians(30)
    )


def _centred(skeleton: MappedSkeleton, poses: Motion) -> Motion:
    """Each pose at the origin, facing +Z."""
    hips = poses.positions[:, skeleton.roles["hips"]]
    return GroundPath(hips * GROUND, skeleton.facing(poses)).taken_out_of(poses)


def _grounded(skeleton: MappedSkeleton, pose: Motion, poses: Motion) -> Motion:
    return pose.moved(UP * (skeleton.planted_height(poses) - pose.positions[skeleton.toes, 1].min()))


def _mean_standing_pose(skeleton: MappedSkeleton, poses: Motion) -> Motion:
    """The mean of the tallest poses that have both feet down."""
    heights = poses.positions[..., 1]
    top = skeleton.roles.get("head", skeleton.roles["hips"])
    tallness = heights[:, top] - heights[:, skeleton.pair("foot")].max(axis=1)
    chosen = _centred(skeleton, poses[tallness >= np.percentile(tallness, 85)])
    translations, rotations = chosen.local(skeleton.parents)
    # The bones above the hips may be anywhere, so the hips' own place is averaged in the character's frame.
    parents = skeleton.parents.copy()
    trunk = ancestors(parents, skeleton.roles["hips"])
    parents[trunk] = -1
    translations[:, trunk], rotations[:, trunk] = chosen.positions[:, trunk], chosen.rotations[:, trunk]
    translations[:, trunk[:-1]] *= UP
    return compose(parents, translations.mean(axis=0), mean_rotation(rotations))


def _with_flat_feet(skeleton: MappedSkeleton, pose: Motion, poses: Motion) -> Motion:
    """Tilts each foot to how it lies in the clips when its ankle and toe are both down."""
    positions, rotations = pose.positions.copy(), pose.rotations.copy()
    upright = skeleton.upright(poses)
    poses = poses[upright] if upright.any() else poses
    for foot, toe in zip(skeleton.of_legs("foot"), skeleton.toes, strict=True):
        height = poses.positions[:, [foot, toe], 1].sum(axis=1)
        flat = poses.rotations[height <= np.percentile(height, 20), foot]
        up_in_foot = quaternions.rotate(quaternions.inverse(flat), UP).mean(axis=0)
        tilt = swing(quaternions.rotate(pose.rotations[foot], up_in_foot), UP)
        below = subtree(skeleton.parents, foot)
        tilted = pose[below].moved(-pose.positions[foot]).turned(tilt).moved(pose.positions[foot])
        positions[below], rotations[below] = tilted.positions, tilted.rotations
    return Motion(positions, rotations)
