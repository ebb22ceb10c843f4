"""Gives bones their roles step by step: by their names, else by the skeleton's shape."""

from collections.abc import Mapping

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.figure import AddedBone, Figure
from motion_match.baker.bodies.legs import Leg
from motion_match.baker.bodies.shape import Limb, Shape
from motion_match.baker.motion import UP, ancestors, length, shared_ancestors, subtree
from motion_match.runtime.bone_names import bones_called
from motion_match.runtime.limbs import ARM, LEG, SIDES

SIDED = tuple(f"{side}_{part}" for part in LEG + ARM for side in SIDES)


class RoleFinder:
    """Fills `roles` step by step, and never changes a role that is set."""

    def __init__(self, figure: Figure, roles: Mapping[str, int]) -> None:
        self.roles = dict(roles)
        self._look_at(figure)

    def _look_at(self, figure: Figure) -> None:
        self.figure, self.names, self.parents = figure, figure.words, figure.parents
        usable = np.array([not name.is_control for name in self.names])
        self.shape = Shape(
            figure.parents, np.concatenate([figure.rest.positions[None], figure.poses.positions]), usable
        )

    def _add(self, bone: AddedBone) -> int:
        self._look_at(self.figure.with_bone(bone))
        return len(self.parents) - 1

    def stands_along(self, up: Floats) -> bool:
        """Unless a pair of long legs lies another way, both at rest and in the clips."""
        if not (self.has_both("thigh") and self.has_both("knee") and self.named("foot", None)):
            return True
        at = self.shape.positions
        legs = quaternions.normalize(
            np.sum([at[:, self.roles[f"{s}_thigh"]] - at[:, self.roles[f"{s}_foot"]] for s in SIDES], axis=0)
        )
        return bool(max(legs[0] @ up, np.median(legs @ up)) > 0.3 or len(self.named("foot", None)) > 2)

    def joints_of_leg(self, leg: Leg, declared: list[int]) -> list[int]:
        """Thigh, knee, foot and toe, with -1 for any that it lacks. A leg with no foot is given one."""
        chain, figure = list(leg.chain), self.figure
        if (
            leg.shoe < 0
            and (
                bare := self.first_named(
                    "foot", None, np.flatnonzero(subtree(self.parents, chain[-1]))[1:].tolist()
                )
            )
            and not self.named("foot", None, chain)
        ):
            chain = [bone for bone in ancestors(self.parents, bare) if bone >= chain[0]]
        heights = np.median(figure.poses.positions[:, chain] @ UP, axis=0)
        last = figure.poses[:, chain[-1]]
        floor = np.median((last.positions + quaternions.rotate(last.rotations, leg.sole)) @ UP)
        low = [
            b
            for b, height in zip(chain[2:], heights[2:], strict=True)
            if height - floor < 0.3 * (heights.max() - floor)
        ]
        named = [
            bone
            for bone in chain[2:]
            if bone in declared and bone in self.named("foot", None) + low and bone not in self.roles.values()
        ]
        foot = next(iter(named or self.named("foot", None, chain[2:]) or low), None)
        if leg.shoe >= 0:
            foot = self._add(AddedBone(figure.names[leg.shoe], chain[-1], np.zeros(3), leg.shoe))
        elif foot is None:
            foot = self._add(AddedBone(figure.names[chain[-1]], chain[-1], leg.sole))
        chain = [bone for bone in chain if bone < foot] + [foot]
        if len(chain) < 3 or not leg.bends:
            return [chain[0], -1, foot, self._toe_of(foot)]
        return [*self._upper_joints(chain, "thigh", "knee"), foot, self._toe_of(foot)]

    def mark_flanks(self, left: Floats) -> None:
        """The line between the hip joints shows which way a body faces. If they are not side by
        side, two points beside its hips do."""
        if "hips" not in self.roles:
            return
        rest, hips = self.figure.rest, self.roles["hips"]
        if self.has_both("thigh"):
            line = rest.positions[self.roles["left_thigh"]] - rest.positions[self.roles["right_thigh"]]
            if line @ left > max(0.9 * length(line), 0.01 * self.figure.extent):
                return
        offset = quaternions.rotate(
            quaternions.inverse(rest.rotations[hips]), 0.1 * self.figure.extent * left
        )
        for side, sign in zip(SIDES, (1, -1), strict=True):
            self.offer(f"{side}_flank", self._add(AddedBone(f"{side}_flank", hips, sign * offset)))

    def float_on(self, left: Floats) -> None:
        """For a body with no legs: its hips are its bulkiest bone, and its feet two points under them."""
        figure = self.figure
        bulks = np.prod(np.ptp(figure.flesh, axis=1), axis=1) + 1e-12 * self.shape.usable
        self.offer(
            "hips",
            int(np.argmax(bulks))
            if figure.has_flesh
            else self._common_ancestor(*np.flatnonzero(figure.solid)) or 0,
        )
        hips, size = self.roles["hips"], 0.5 * (figure.extent or 1.0)
        undo = quaternions.inverse(figure.rest.rotations[hips])
        for side, sign in zip(SIDES, (1, -1), strict=True):
            offset = quaternions.rotate(undo, size * (0.2 * sign * left - 0.98 * UP))
            self.offer(f"{side}_foot", self._add(AddedBone(side, hips, offset)))
        self.offer("head", self.first_named("head", ""))
        above = ancestors(self.parents, hips)[:-1]
        self.offer("root", max(self.named("root", "", above), default=None))

    def has_both(self, part: str) -> bool:
        return all(f"{side}_{part}" in self.roles for side in SIDES)

    def offer(self, role: str, bone: int | None) -> None:
        if bone is not None:
            self.roles.setdefault(role, bone)

    def named(self, part: str, side: str | None, among: list[int] | None = None) -> list[int]:
        """The bones that are called so, in the order of the hierarchy. A side of None is any side."""
        return bones_called(self.names, part, side, range(len(self.names)) if among is None else among)

    def first_named(self, part: str, side: str | None, among: list[int] | None = None) -> int | None:
        return next(iter(self.named(part, side, among)), None)

    def limb_end(self, part: str, side: str) -> int | None:
        """Of the bones with that name, one at the end of a limb rather than one that floats beside it."""
        found = self.named(part, side)
        on_limb = [b for b in found if self.parents[b] >= 0 and self.names[self.parents[b]].side == side]
        # A quadruped's front feet hang deeper in the hierarchy than its hind feet.
        return min(on_limb or found, key=lambda bone: len(ancestors(self.parents, bone)), default=None)

    def feet_by_name(self) -> None:
        for side in SIDES:
            self.offer(f"{side}_foot", self.limb_end("foot", side))

    def legs_by_shape(self, up: Floats | None) -> None:
        if not (chains := self.shape.legs(up)):
            return
        legs = []
        for chain in chains:
            leg = self.shape.long_bones(chain)
            legs.append(chain[chain.index(leg[0]) :][:4])
        first_is_left = {"left": True, "right": False}.get(self.names[legs[0][0]].side)
        for side, leg in zip(SIDES, legs, strict=True):
            if self.roles.get("left_foot") in leg or self.roles.get("right_foot") in leg:
                first_is_left = (self.roles.get("left_foot") in leg) == (side == "left")
        if first_is_left is None:
            first_is_left = self.shape.leftness(*legs) >= 0
        for side, leg in zip(SIDES, legs if first_is_left else legs[::-1], strict=True):
            self.offer(f"{side}_foot", leg[2])

    def complete(self, arms_swapped: bool = False, legs_are_known: bool = False) -> None:
        legs = [top for role, top in self.roles.items() if role.endswith("_thigh")]
        self._in_legs = np.any([subtree(self.parents, top) for top in legs] or [self.parents < -1], axis=0)
        for side, called in zip(SIDES, SIDES[::-1] if arms_swapped else SIDES, strict=True):
            hand = self.limb_end("hand", called)
            self.offer(f"{side}_hand", None if hand is None or self._in_legs[hand] else hand)
        self.offer("head", self.first_named("head", ""))
        if not legs_are_known:
            self._limbs(LEG[:3])
        for side in SIDES:
            if (toe := self._toe_of(self.roles[f"{side}_foot"])) >= 0:
                self.offer(f"{side}_toe", toe)
        self._hips()
        if "hips" not in self.roles:
            return
        if not self.has_both("hand"):
            self._hands_by_shape()
        self._limbs(ARM)
        if self.has_both("hand"):
            self.offer("chest", self._common_ancestor(self.roles["left_hand"], self.roles["right_hand"]))
        self._head_by_shape()
        trunk = ancestors(self.parents, self.roles.get("chest", self.roles.get("head", self.roles["hips"])))
        self.offer("spine", next((bone for bone in trunk if bone > self.roles["hips"]), None))
        self._root()

    def is_left_handed(self) -> bool:
        """A file from a left-handed tool is a mirror image: by its names, its knees would bend backward."""
        if not (self.has_both("thigh") and self.has_both("knee")):
            return False
        parts = LEG if self.has_both("toe") else LEG[:3]
        return (
            self.shape.leftness(*([self.roles[f"{side}_{part}"] for part in parts] for side in SIDES)) < -0.05
        )

    def swap_sides(self) -> None:
        other = dict(zip(SIDED[::2] + SIDED[1::2], SIDED[1::2] + SIDED[::2], strict=True))
        self.roles = {other.get(role, role): bone for role, bone in self.roles.items()}

    def _common_ancestor(self, *bones: int) -> int | None:
        return max(shared_ancestors(self.parents, bones), default=None)

    def _limbs(self, parts: tuple[str, ...]) -> None:
        """Finds the upper and middle joints of both legs or both arms from their ends."""
        upper, middle, end = parts
        if not self.has_both(end):
            return
        ends = [self.roles[f"{side}_{end}"] for side in SIDES]
        fork = self._common_ancestor(*ends)
        for side, tip in zip(SIDES, ends, strict=True):
            chain = [bone for bone in ancestors(self.parents, tip) if fork is None or bone > fork]
            if len(chain) >= 3:
                joints = self._upper_joints(chain, upper, middle, self.roles.get(f"{side}_{middle}"))
                for part, bone in zip((upper, middle), joints, strict=True):
                    self.offer(f"{side}_{part}", bone)

    def _upper_joints(self, chain: Limb, upper: str, middle: str, bend: int | None = None) -> list[int]:
        bend = self.first_named(middle, None, chain[1:-1]) if bend is None else bend
        bend = self._joints_of(chain)[1] if bend is None else bend
        above, lower = (
            [bone for bone in chain if bone < bend] or chain[:1],
            self.shape.distance(bend, chain[-1]),
        )
        top = self.first_named(upper, None, above)
        if top is None:
            top = min(reversed(above), key=lambda bone: abs(self.shape.distance(bone, bend) - lower))
        return [top, bend]

    def _joints_of(self, chain: Limb) -> Limb:
        usable = [bone for bone in chain if self.shape.usable[bone]]
        return self.shape.long_bones(usable if len(usable) >= 3 else chain)

    def _toe_of(self, foot: int) -> int:
        named = self.first_named("toe", None, np.flatnonzero(subtree(self.parents, foot))[1:].tolist())
        children = [bone for bone in self.shape.children(foot) if self.shape.distance(bone, foot) > 0]
        return (
            max(children, key=lambda b: self.shape.distance(b, foot), default=-1) if named is None else named
        )

    def _hips(self) -> None:
        if not self.has_both("thigh"):
            self.offer("hips", self.first_named("hips", ""))
        tops = [self.roles.get(f"{side}_thigh", self.roles[f"{side}_foot"]) for side in SIDES]
        fork = self._common_ancestor(*tops)
        if fork is None:
            return
        # Some rigs hang the legs from a pelvis below the hips, and some from the first bone of the spine.
        reach = 0.5 * self.shape.distance(fork, self.roles["left_foot"])
        near = [bone for bone in ancestors(self.parents, fork) if self.shape.distance(bone, fork) <= reach]
        body = self._common_ancestor(fork, self.roles.get("head", fork))
        named = self.named("hips", "", [bone for bone in near if body not in near or bone <= (body or 0)])
        hips = named[-1] if named else body if body in near else fork
        at = self.shape.positions[0]
        joints, feet = at[tops].mean(axis=0), at[[self.roles[f"{side}_foot"] for side in SIDES]].mean(axis=0)
        if (at[hips] - feet) @ (joints - feet) < 0.4 * (joints - feet) @ (
            joints - feet
        ):  # They hang from a root.
            trunk = [
                b
                for b in range(len(at))
                if self.shape.usable[b] and not (self._in_legs[b] or self.names[b].side)
            ]
            hips = min(trunk or [hips], key=lambda bone: length(at[bone] - joints))
        self.offer("hips", hips)

    def _hands_by_shape(self) -> None:
        body = subtree(self.parents, self.roles["hips"])
        legs = {*ancestors(self.parents, self.roles["left_foot"]), *np.flatnonzero(self._in_legs).tolist()}
        arms = [
            pair
            for pair in self.shape.twin_limbs()
            if body[pair[0][0]] and legs.isdisjoint(pair[0] + pair[1])
        ]
        if not arms or not self.has_both("thigh"):
            return
        chains = [self.shape.long_bones(chain) for chain in arms[0]]
        positions = self.shape.positions
        parts = [part for part in LEG[:2] if self.has_both(part)]
        left = sum(
            positions[:, self.roles[f"left_{part}"]] - positions[:, self.roles[f"right_{part}"]]
            for part in parts
        )
        if np.sum(left * (positions[:, chains[0][0]] - positions[:, chains[1][0]])) < 0:
            chains.reverse()
        for side, chain in zip(SIDES, chains, strict=True):
            self.offer(f"{side}_hand", chain[2])

    def _head_by_shape(self) -> None:
        if "head" in self.roles or "chest" not in self.roles:
            return
        arms = {bone for side in SIDES for bone in ancestors(self.parents, self.roles[f"{side}_hand"])}
        legs = {bone for side in SIDES for bone in ancestors(self.parents, self.roles[f"{side}_foot"])}
        necks = [bone for bone in self.shape.children(self.roles["chest"]) if bone not in arms | legs]
        if necks:
            chains = self.shape.longest_chains()
            neck = max((chains[bone][1] for bone in necks), key=len)
            self.offer("head", neck[min(len(neck), 3) - 1])

    def _root(self) -> None:
        """The last bone above the hips that rests well below them, or else one that is called a root."""
        hips = self.roles["hips"]
        above = ancestors(self.parents, hips)[:-1]
        rest = self.shape.positions[0]
        reach = 0.6 * self.shape.distance(hips, self.roles["left_foot"])
        low = [bone for bone in above if length(rest[bone] - rest[hips]) > reach]
        self.offer("root", max(low or self.named("root", "", above), default=None))
