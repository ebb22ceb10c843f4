"""Plays one skeleton's clips on another, whatever their names, proportions, bone axes and rest poses."""

from dataclasses import replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats, angle_between, swing
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.clip_preparation import PreparedClip
from motion_match.baker.motion import GROUND, GroundPath, Motion, ancestors, length, subtree
from motion_match.baker.transfer.bone_map import map_bones, shares_names
from motion_match.baker.transfer.leg_fitting import fit_legs
from motion_match.runtime.limbs import ARM, LEG, SIDES


class Retarget:
    """Each mapped bone turns from the target's stance as its source bone does from that same stance."""

    def __init__(self, source: Body, target: Body) -> None:
        self._source, self._target = source, target
        self._map = map_bones(source, target)
        self._ratio = target.leg / source.leg
        posed = _posed_like(source, target)[self._map]
        self._axes = quaternions.multiply(quaternions.inverse(posed), target.stance.rotations)
        self.same_rig = shares_names(source, target) and self._has_same_axes()
        """Whether only the rest pose, the size or some bones differ, as with a model's clip files."""
        self._moving = ~np.isin(
            np.arange(len(target.names)), ancestors(target.parents, target.roles["hips"])[:-1]
        )
        if self.same_rig:
            self._axes[:] = quaternions.IDENTITY

    def _has_same_axes(self) -> bool:
        """Offsets to children pin down a bone's axes but for its roll, which shows once both stand alike."""
        source, target = self._source, self._target
        bones = [bone for bone in target.landmarks if bone != target.roles["hips"] and self._map[bone] >= 0]
        ours = target.stance.local(target.parents)[0][bones]
        theirs = source.stance.local(source.parents)[0][self._map[bones]] * self._ratio
        if length(ours - theirs).max() > 0.02 * target.leg:
            return False
        rolls = angle_between(self._axes, quaternions.IDENTITY)
        spread = [b.stance.positions - b.stance.positions[b.roles["hips"]] for b in (target, source)]
        if length(spread[0][bones] - spread[1][self._map[bones]] * self._ratio).max() < 0.02 * target.leg:
            return bool(rolls[bones].max() < np.radians(10))
        legs = [bone for part in LEG[:2] if target.has(part) for bone in target.pair(part)]
        return bool(rolls[legs].max(initial=0) < np.radians(40))

    def source_in_the_targets_stance(self) -> Body:
        """For the same rig. A file of one clip may rest in a crouch, and never show how it stands."""
        source, target, mapped = self._source, self._target, self._map >= 0
        positions, rotations = source.stance.positions.copy(), source.stance.rotations.copy()
        positions[self._map[mapped]] = target.stance.positions[mapped] / self._ratio
        rotations[self._map[mapped]] = target.stance.rotations[mapped]
        toe_height = target.toe_height / self._ratio if source.authored else source.toe_height
        return replace(source, stance=Motion(positions, rotations), toe_height=toe_height)

    def __call__(self, clip: PreparedClip) -> PreparedClip:
        path = GroundPath(clip.path.positions * self._ratio, clip.path.yaws)
        motion = self._turn_bones(clip.motion)
        if not self.same_rig:
            motion = fit_legs(self._source, self._target, clip, motion, path)
            # The fit stands one body's soles where the other's are, wherever the source's floor is.
            motion.positions[:, self._moving, 1] += self._source.hover * self._ratio
        source, target = self._source, self._target
        for leg in (leg for leg in target.legs if f"{leg}_shoe" in target.roles and not self.same_rig):
            shoe, foot = target.roles[f"{leg}_shoe"], target.roles[f"{leg}_foot"]
            below, ankle = subtree(target.parents, shoe), motion[:, [foot]]
            turn = quaternions.multiply(ankle.rotations, quaternions.inverse(motion.rotations[:, [shoe]]))
            carried = motion[:, below].moved(-motion.positions[:, [shoe]]).turned(turn).moved(ankle.positions)
            motion.positions[:, below], motion.rotations[:, below] = carried.positions, carried.rotations
        # A leg that the source lacks is never planted.
        contacts = np.stack(
            [
                clip.contacts[:, source.legs.index(leg) if leg in source.legs else 0] & (leg in source.legs)
                for leg in target.legs
            ],
            axis=1,
        )
        return replace(
            clip,
            contacts=contacts,
            motion=motion,
            path=path,
            loop_gap=clip.loop_gap * self._ratio,
            as_authored=False,
        )

    def _turn_bones(self, given: Motion) -> Motion:
        source, target, frames = self._source, self._target, len(given)
        offsets, turns = target.stance.local(target.parents)
        positions = np.repeat(target.rest.positions[None], frames, axis=0)
        rotations = np.repeat(target.rest.rotations[None], frames, axis=0)
        hips = target.roles["hips"]
        trunk, body = ancestors(target.parents, hips), subtree(target.parents, hips)
        for bone, (parent, driver) in enumerate(zip(target.parents, self._map, strict=True)):
            loose = driver >= 0 and not body[bone] and bone in target.landmarks  # a foot under the root
            if parent >= 0 and bone not in trunk:
                positions[:, bone] = positions[:, parent] + quaternions.rotate(
                    rotations[:, parent], offsets[bone]
                )
                rotations[:, bone] = quaternions.multiply(rotations[:, parent], turns[bone])
            if driver >= 0 and (self.same_rig or body[bone] or loose):
                rotations[:, bone] = quaternions.multiply(given.rotations[:, driver], self._axes[bone])
                if self.same_rig:
                    positions[:, bone] = given.positions[:, driver] * self._ratio
                elif bone == hips or (loose and self._map[parent] < 0):
                    moved = given.positions[:, driver] - source.stance.positions[driver]
                    positions[:, bone] = target.stance.positions[bone] + moved * self._ratio
        if not self.same_rig and source.has("thigh") and target.has("thigh"):
            # Rigs put the hips bone at different heights, so it is the hip joints that are made to agree.
            wanted = _hip_joints(source, given) - _hip_joints(source, _on_straight_legs(source))
            wanted = wanted * self._ratio + _hip_joints(target, _on_straight_legs(target))
            positions[:, body] += (wanted - _hip_joints(target, Motion(positions, rotations)))[:, None]
        return Motion(positions, rotations)


def _hip_joints(body: Body, motion: Motion) -> Floats:
    return np.asarray(motion.positions[..., body.pair("thigh"), :].mean(axis=-2))


def _on_straight_legs(body: Body) -> Motion:
    """The stance, raised as if its knees were straight and centred on its hip joints."""
    joints, ankles = _hip_joints(body, body.stance), body.stance.positions[body.pair("foot"), 1].mean()
    return body.stance.moved(np.array([0, ankles + body.leg - joints[1], 0]) - joints * GROUND)


def _posed_like(source: Body, target: Body) -> Floats:
    """The source's rotations once its arms and legs point as the target's do. Feet stay flat."""
    rotations = source.stance.rotations.copy()
    for side in SIDES:
        for limb in (LEG[:3], ARM):
            roles = [f"{side}_{part}" for part in limb]
            if not all(role in source.roles and role in target.roles for role in roles):
                continue
            turn = quaternions.IDENTITY
            for top, end in (roles[:2], roles[1:]):
                theirs, ours = (
                    body.stance.positions[body.roles[end]] - body.stance.positions[body.roles[top]]
                    for body in (source, target)
                )
                turn = quaternions.multiply(swing(quaternions.rotate(turn, theirs), ours), turn)
                moved = subtree(source.parents, source.roles[top])
                if limb is not ARM:
                    moved &= ~subtree(source.parents, source.roles[roles[2]])
                rotations[moved] = quaternions.multiply(turn, source.stance.rotations[moved])
    return rotations
