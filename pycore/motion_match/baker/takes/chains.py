"""The chains of a rig that IK and warping work on."""

from functools import cached_property

import numpy as np

from motion_match._native.database import MAX_SPINE
from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.ik import reach
from motion_match.baker.motion import FRONT, Flags, Motion, compose, length, shared_ancestors, subtree
from motion_match.baker.takes.take import Rig, Take
from motion_match.runtime.limbs import arms_of, legs_of, limb_names


class Chains:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.parents = rig, rig.parents
        toes = {f"{leg}_toe": rig.roles[f"{leg}_foot"] for leg in limb_names(rig.roles, "foot")}
        self.roles = roles = {role: int(bone) for role, bone in (toes | rig.roles).items()}
        self.legs, self.arms = legs_of(roles, rig.parents.tolist()), arms_of(roles, rig.parents.tolist())
        self.legs *= not rig.legless
        self.leg_bones = np.array([leg.bones for leg in self.legs], int).reshape(-1, 4)
        self.thighs, self.knees, self.feet, self.toes = self.leg_bones.T
        self.bends = bool(self.legs and (self.thighs >= 0).all())
        """Whether IK can bend every leg."""
        tops = [roles[f"{leg.name}_thigh"] for leg in self.legs if f"{leg.name}_thigh" in roles]
        tops = [top for top in tops if shared_ancestors(rig.parents, [roles["hips"], top])]
        self.pelvis = shared_ancestors(rig.parents, [roles["hips"], *tops])[-1]
        self.head = roles.get("head", -1)
        upper = [roles[role] for role in ("head", "left_hand", "right_hand") if role in roles]
        trunk = shared_ancestors(rig.parents, upper) if upper else []
        spine = [bone for bone in trunk if bone > self.pelvis and bone != self.head]
        self.spine = spine[:MAX_SPINE] if self.pelvis in trunk else []
        self.rest = compose(rig.parents, rig.translations, rig.rotations)
        joints = self.rest.positions[
            self.leg_bones[0, :3] if self.bends else [(tops or [self.pelvis])[0], roles["left_foot"]]
        ]
        self.leg = max(float(length(np.diff(joints, axis=0)).sum()), 1e-3)
        """The length of a leg."""
        self._below: dict[int, Flags] = {}

    def below(self, bone: int) -> Flags:
        """The bone, and all that hang from it."""
        if bone not in self._below:
            self._below[bone] = subtree(self.parents, bone)
        return self._below[bone]

    @cached_property
    def upright(self) -> bool:
        """Whether it has two legs, and its trunk stands on them rather than lying along the ground."""
        return len(self.legs) == 2 and (self.head < 0 or bool(self.trunk(self.rest)[1] > 0.6))

    def trunk(self, motion: Motion) -> Floats:
        """The direction from the pelvis to the head."""
        at = motion.positions
        return quaternions.normalize(at[..., self.head, :] - at[..., self.pelvis, :])

    def posed(self, take: Take, frames: slice | np.ndarray = slice(None)) -> Motion:
        return compose(self.parents, take.translations[frames], take.rotations[frames])

    def turn(self, motion: Motion, bone: int, rotation: Floats) -> None:
        """Turns a bone and all below it about its joint, in place."""
        below, joint = self.below(bone), motion.positions[:, [bone]]
        turned = motion[:, below].moved(-joint).turned(rotation).moved(joint)
        motion.positions[:, below], motion.rotations[:, below] = turned.positions, turned.rotations

    def with_shoes(self, motion: Motion) -> Motion:
        """With each foot that hangs from elsewhere put where its leg ends."""
        motion = Motion(motion.positions.copy(), motion.rotations.copy())
        for leg, foot in zip(self.legs, self.feet, strict=True):
            if (shoe := self.roles.get(f"{leg.name}_shoe")) is not None:
                turn = quaternions.multiply(
                    motion.rotations[:, foot], quaternions.inverse(motion.rotations[:, shoe])
                )
                self.turn(motion, shoe, turn[:, None])
                motion.positions[:, self.below(shoe)] += (
                    motion.positions[:, [foot]] - motion.positions[:, [shoe]]
                )
        return motion

    def place_foot(self, motion: Motion, leg: int, ankles: Floats, rotations: Floats) -> None:
        """Bends a leg so that its foot has these positions and rotations, in place."""
        joints = self.leg_bones[leg, :3].tolist()
        hip, knee, ankle = self.rest.positions[joints]
        # A knee points the way that it is bent at rest, or if it is straight, forward.
        front = FRONT * (-1 if (knee - (hip + ankle) / 2) @ FRONT < -0.1 * self.leg else 1)
        turned = quaternions.multiply(
            motion.rotations[:, joints[0]], quaternions.inverse(self.rest.rotations[joints[0]])
        )
        reach(self.parents, motion, joints, ankles, quaternions.rotate(turned, front))
        self.turn(
            motion,
            joints[2],
            quaternions.multiply(rotations, quaternions.inverse(motion.rotations[:, joints[2]]))[:, None],
        )
