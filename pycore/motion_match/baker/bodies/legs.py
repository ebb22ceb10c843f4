"""Finds what a figure stands on, from its names, its flesh, what reaches the floor and what takes steps."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motion_match._native.database import MAX_LEGS
from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.figure import Figure
from motion_match.baker.motion import ancestors, length, subtree

_LEG = r"leg|thigh|shin|calf|knee|foot|feet|paw|hoof|ankle|femur|toe"
_FOOT = r"foot|feet|paw|hoof|ankle"
_THIGH = r"thigh|up(per)?.?leg|femur|hip"
_ARM = r"arm(?!at)|hand|wrist|elbow|palm|fist|finger"
_NO_LEG = r"wing|fin(?!g)|flipper|tail|skirt|cloth|cape|coat|dress|hair|(?<!for)ear"
_NO_LEG += r"|antenna|wheel|sword|weapon|gun|shield"


@dataclass(frozen=True)
class Leg:
    chain: tuple[int, ...]
    """From the trunk down."""
    side: int
    """1 on the side that `across` points to, or -1."""
    sole: Floats
    """Where it meets the floor, along the axes of its last bone."""
    shoe: int = -1
    """A foot that hangs from elsewhere, as IK rigs export them."""
    bends: bool = True
    """False if another part of it hangs from elsewhere, and IK would tear it."""


def find_across(figure: Figure, up: Floats) -> Floats:
    """The level direction in which it is its own mirror image: toward the bones called left, if any are."""
    lefts = {name.parts: bone for bone, name in enumerate(figure.words) if name.side == "left"}
    pairs = [(lefts.get(name.parts), bone) for bone, name in enumerate(figure.words) if name.side == "right"]
    at = figure.rest.positions + figure.centres
    lines = [at[left] - at[right] for left, right in pairs if left is not None and figure.solid[left]]
    across = np.median(quaternions.normalize(np.array(lines)), axis=0) if lines else np.zeros(3)
    across = across - up * (across @ up)
    if length(across) > 0.3:
        return quaternions.normalize(across)
    degrees = np.arange(0, 180, 3)
    turns = quaternions.from_axis_angle(up, np.radians(degrees))
    tried = quaternions.rotate(turns, np.eye(3)[np.argmin(np.abs(up))])
    centres = figure.centres[figure.solid][:200]
    centres = centres - centres.mean(axis=0) if len(centres) else np.zeros((1, 3))
    mirrored = centres - 2 * (tried @ centres.T)[..., None] * tried[:, None]
    misfits = length(mirrored[:, :, None] - centres).min(axis=2).mean(axis=1)
    # Few bodies are turned by an odd angle, and many are not quite even.
    odd = degrees % 90 > 0
    return np.asarray(
        tried[np.argmin(misfits * (1 + 3 * odd) + 0.01 * figure.extent * ((degrees > 0) + 1.0 * odd))]
    )


class LegFinder:
    def __init__(self, figure: Figure, up: Floats, across: Floats) -> None:
        self._up, self._across = up, across
        self._figure = figure if figure.has_flesh else self._with_guessed_ends(figure)
        self._solid, self._has_mesh = figure.solid, figure.has_flesh

    def legs(self, feet: list[int]) -> list[Leg]:
        """`feet` are bones that are known to belong to legs."""
        if not self._solid.any() or not self._figure.extent:
            return []
        sided = np.flatnonzero(self._solid & (self._sides != 0))
        ends = [*feet, *(bone for bone in sided.tolist() if self._lows[bone] < 0.07 * self._tallness)]
        limbs: dict[int, tuple[int, ...]] = {}
        for bone in sorted(
            ends, key=lambda end: (end not in feet, -len(ancestors(self._figure.parents, end)))
        ):
            chain = self._limb_of(bone, ends)
            limbs.setdefault(chain[0], chain)
        found: dict[int, Leg] = {}
        for chain in limbs.values():
            leg = self._joined(chain)
            rival = found.setdefault(leg.chain[0], leg)
            if rival.shoe < 0 <= leg.shoe or leg.shoe < 0 <= rival.shoe:
                own, shod = (rival, leg) if rival.shoe < 0 else (leg, rival)
                has_a_foot = any(self._figure.says(bone, _FOOT) for bone in own.chain)
                is_a_shin = not self._figure.says(shod.shoe, _FOOT)
                found[leg.chain[0]] = replace(own, bends=False) if has_a_foot and is_a_shin else shod
        scores = {top: self._score(leg, feet, list(found.values())) for top, leg in found.items()}
        legs = [found[top] for top in sorted(found, key=lambda top: -scores[top]) if scores[top] > 0]
        # A limb on one side with none on the other is a prop.
        lefts, rights = ([leg for leg in legs if leg.side == side] for side in (1, -1))
        return [leg for pair in zip(lefts, rights, strict=False) for leg in pair][:MAX_LEGS]

    def _with_guessed_ends(self, figure: Figure) -> Figure:
        """With no mesh to show it, a last bone that is well up a leg goes down to the floor."""
        flesh, heights = figure.flesh.copy(), figure.rest.positions @ self._up
        floor = min(heights.min(), 0) if heights.min() < 0.5 * figure.extent else heights.min()
        for bone in set(range(len(flesh))) - set(figure.parents[figure.solid].tolist()):
            if figure.solid[bone] and figure.says(bone, _LEG) and not figure.says(bone, f"{_FOOT}|toe"):
                down = self._up * (floor - heights[bone])
                flesh[bone] = quaternions.rotate(quaternions.inverse(figure.rest.rotations[bone]), down)
        return replace(figure, flesh=flesh)

    @cached_property
    def _heights(self) -> Floats:
        """[poses, bones, points]"""
        return np.asarray(self._figure.points(self._figure.poses) @ self._up)

    @cached_property
    def _floors(self) -> Floats:
        return np.asarray(self._heights[:, self._solid].min(axis=(1, 2)))

    @cached_property
    def _tallness(self) -> float:
        return float(np.median(self._heights[:, self._solid].max(axis=(1, 2)) - self._floors))

    @cached_property
    def _lows(self) -> Floats:
        """How near each bone often comes to the floor, which is at the origin or under the lowest."""
        floors = np.maximum(self._floors, min(float(np.median(self._floors)) + 0.15 * self._tallness, 0))
        return np.asarray(np.percentile(self._heights.min(axis=2) - floors[:, None], 20, axis=0))

    def _joint_height(self, bone: int) -> float:
        return float(np.median(self._figure.poses.positions[:, bone] @ self._up - self._floors))

    @cached_property
    def _sides(self) -> np.ndarray:
        figure = self._figure
        sides = np.array([{"left": 1, "right": -1}.get(name.side, 0) for name in figure.words])
        if not (1 in sides and -1 in sides):
            aside = (figure.centres - figure.centres[self._solid].mean(axis=0)) @ self._across
            return np.asarray(np.sign(aside) * (np.abs(aside) > 0.015 * figure.extent), int)
        for bone, parent in enumerate(figure.parents):
            sides[bone] = sides[bone] or (sides[parent] if parent >= 0 else 0)
        return sides

    def _limb_of(self, bone: int, ends: list[int]) -> tuple[int, ...]:
        """Up from a bone for as long as it keeps to its side."""
        parents, side = self._figure.parents, self._sides[bone]
        shared = {above for end in ends if self._sides[end] != side for above in ancestors(parents, end)}
        chain = [bone]
        while (above := int(parents[chain[0]])) >= 0 and self._sides[above] == side and above not in shared:
            chain.insert(0, above)
        return tuple(chain)

    def _joined(self, chain: tuple[int, ...]) -> Leg:
        """A limb that starts at the floor is a foot, if the end of another limb goes wherever it goes."""
        figure, side = self._figure, int(self._sides[chain[-1]])
        poses, height = figure.poses, self._joint_height(chain[0])
        upper = chain[: 1 + next((at for at, bone in enumerate(chain) if self._solid[bone]), 0)]
        best = 0.4, chain, -1
        others = (self._sides == side) & self._solid & ~subtree(figure.parents, chain[0])
        for shin in (
            np.flatnonzero(others).tolist()
            if height < 0.25 * self._tallness and self._is_loose(chain[0])
            else ()
        ):
            leg = self._limb_of(shin, [])
            if self._joint_height(leg[0]) < max(2 * height, 0.05 * self._tallness) or figure.says(
                shin, _NO_LEG
            ):
                continue
            below = np.flatnonzero(subtree(figure.parents, leg[0])).tolist()
            shod = not self._has_mesh and any(figure.says(bone, _FOOT) for bone in below)
            is_an_arm = any(figure.says(bone, _ARM) for bone in below) and not figure.says(chain[0], _ARM)
            for shoe in () if shod or is_an_arm else upper:
                undo = quaternions.inverse(poses.rotations[:, shin])
                held = quaternions.rotate(undo, poses.positions[:, shoe] - poses.positions[:, shin])
                reach, gap = figure.distance(leg[0], shoe) + 1e-12, np.median(held, axis=0)
                apart = (
                    length(figure.flesh[shin] - gap).min() if figure.flesh[shin].any() else length(gap) / 2
                )
                misfit = float(np.percentile(length(held - gap), 70) + 0.25 * apart) / reach
                best = min(best, (misfit, leg, shoe))
        _, chain, shoe = best
        points = figure.flesh[chain[-1]]
        heights = np.percentile(self._heights[:, chain[-1]] - self._floors[:, None], 30, axis=0)
        lowest = points[heights <= heights.min() + 0.2 * np.ptp(heights)]
        return Leg(chain, side, (lowest.min(axis=0) + lowest.max(axis=0)) / 2, shoe)

    def _is_loose(self, bone: int) -> bool:
        """Whether it is named as a foot or strays from its parent, as a hip does not."""
        figure, parent = self._figure, self._figure.parents[bone]
        if figure.says(bone, _THIGH):
            return False
        places = figure.poses.positions[:, bone]
        if parent >= 0:
            undo = quaternions.inverse(figure.poses.rotations[:, parent])
            places = quaternions.rotate(undo, places - figure.poses.positions[:, parent])
        return bool(figure.says(bone, _FOOT) or length(np.ptp(places, axis=0)) > 0.03 * self._tallness)

    def _score(self, leg: Leg, feet: list[int], others: list[Leg]) -> float:
        figure, bones = self._figure, [*leg.chain, *[leg.shoe] * (leg.shoe >= 0)]
        if not set(bones).isdisjoint(feet):
            return 10
        named, arm, no_leg = (any(figure.says(b, words) for b in bones) for words in (_LEG, _ARM, _NO_LEG))
        height = self._joint_height(leg.chain[0])
        if height < 0.25 * max(self._joint_height(other.chain[0]) for other in others):  # A target for IK.
            return 0
        # Forelegs are ahead of the hind legs, and arms above them.
        tops = (
            figure.rest.positions[[other.chain[0] for other in others]] - figure.rest.positions[leg.chain[0]]
        )
        lower = [0.25 * height < self._joint_height(other.chain[0]) < 0.85 * height for other in others]
        towers = bool((np.abs(tops[lower] @ np.cross(self._across, self._up)) < 0.4 * height).any())
        on_the_floor = abs(np.median(self._floors)) < 0.15 * self._tallness
        long = len(leg.chain) > 1 and height > 0.25 * self._tallness
        hovers = (
            not (figure.gaits or on_the_floor or any(figure.says(b, _FOOT) for b in bones)) and self._has_mesh
        )
        score = (
            2 * (named and not hovers)
            - 3 * (no_leg and not named)
            - (2 + 2 * towers) * (arm and not named)
            - 1.2
        )
        return float(
            score
            + on_the_floor * (1 + 0.5 * long)
            + 2.3 * self._steps(bones[-1], leg.chain[0])
            - 3 * (towers and not named)
        )

    def _steps(self, end: int, top: int) -> bool:
        """Whether it swings to and fro in a walk."""
        figure = self._figure
        trunk, ahead = figure.parents[top], np.cross(self._across, self._up)
        for gait in figure.gaits:
            tip = gait.positions[:, end] + quaternions.rotate(
                gait.rotations[:, end], figure.flesh[end].mean(axis=0)
            )
            if np.ptp((tip - gait.positions[:, top if trunk < 0 else trunk]) @ ahead) > 0.03 * self._tallness:
                return True
        return False
