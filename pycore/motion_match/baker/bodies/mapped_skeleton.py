"""A skeleton's bones and roles, and the measures that roles make possible."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import UP, Flags, Motion, Parents, length, yaw_of
from motion_match.runtime.limbs import limb_names

HUMAN_LEG = 0.85
"""Metres from hip to ankle. Thresholds are set for such a leg, and scaled to the character's."""


@dataclass(frozen=True)
class MappedSkeleton:
    names: tuple[str, ...]
    parents: Parents
    roles: dict[str, int]
    legless: bool
    """Its feet are then two points under its body, which are never planted."""

    def has(self, part: str) -> bool:
        return f"left_{part}" in self.roles and f"right_{part}" in self.roles

    def pair(self, *parts: str) -> list[int]:
        """The left and right bones of the first of these parts that the skeleton has."""
        part = next(part for part in parts if self.has(part))
        return [self.roles[f"left_{part}"], self.roles[f"right_{part}"]]

    @cached_property
    def legs(self) -> list[str]:
        return limb_names(self.roles, "foot")

    def of_legs(self, *parts: str) -> list[int]:
        """For each leg, the first of these parts that it has."""
        roles = self.roles
        return [
            next(roles[f"{leg}_{part}"] for part in parts if f"{leg}_{part}" in roles) for leg in self.legs
        ]

    @property
    def toes(self) -> list[int]:
        """The joints that are planted."""
        return self.of_legs("toe", "foot")

    @property
    def landmarks(self) -> list[int]:
        """The joints by which two poses are compared."""
        return sorted({bone for role, bone in self.roles.items() if role != "root"})

    def leg_length(self, poses: Motion) -> float:
        at = poses.positions
        if self.has("thigh") and self.has("knee"):
            thighs, knees, feet = (at[:, self.pair(part)] for part in ("thigh", "knee", "foot"))
            return float(np.median(length(thighs - knees) + length(knees - feet)))
        tops = self.pair("thigh") if self.has("thigh") else [self.roles["hips"]]
        return float(np.percentile(length(at[:, tops] - at[:, self.pair("foot")]), 90))

    def facing(self, motion: Motion) -> Floats:
        """The yaw of the body, unwrapped. Hips and shoulders swing against each other, so both count."""

        def across(pair: list[int]) -> Floats:
            return quaternions.normalize(motion.positions[:, pair[0]] - motion.positions[:, pair[1]])

        left = across(self.pair("flank", "thigh", "foot"))
        if self.has("arm"):
            left = left + across(self.pair("arm"))
        return np.unwrap(yaw_of(np.cross(left, UP)))

    def upright(self, poses: Motion) -> Flags:
        """The frames in which the hips are well above the feet."""
        heights = self.hip_heights(poses)
        return np.asarray(heights > 0.5 * min(self.leg_length(poses), float(np.percentile(heights, 90))))

    def hip_heights(self, poses: Motion) -> Floats:
        """Above the lower foot."""
        feet = poses.positions[:, self.pair("foot"), 1].min(axis=1)
        return np.asarray(poses.positions[:, self.roles["hips"], 1] - feet)

    def planted_height(self, poses: Motion) -> float:
        """How high a planted toe is: the commonest of the lower heights that the lower toe has."""
        upright = self.upright(poses)
        lowest = poses.positions[:, self.toes, 1].min(axis=1)
        lowest = lowest[upright] if upright.any() else lowest
        tried = np.percentile(lowest, np.linspace(2, 60, 30))
        nearness = np.exp(-(((lowest - tried[:, None]) / (0.015 * self.leg_length(poses))) ** 2))
        return float(np.average(lowest, weights=nearness[np.argmax(nearness.sum(axis=1))] + 1e-12))
