"""Which bone fills each role: as declared, else by its name, else by the skeleton's shape."""

from collections.abc import Mapping

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.shape import Limb, Shape
from motion_match.baker.guesses import Notes
from motion_match.baker.motion import Parents, ancestors, length, shared_ancestors, subtree
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import find_name
from motion_match.runtime.bone_names import bones_called, read_bone_name
from motion_match.runtime.limbs import ARM, LEG, SIDES

SIDED = tuple(f"{side}_{part}" for part in LEG + ARM for side in SIDES)
ROLES = ("root", "hips", "spine", "chest", "head", *SIDED)


def find_roles(
    names: tuple[str, ...],
    parents: Parents,
    positions: Floats,
    up: Floats | None,
    declared: Mapping[str, str],
    place: str,
    notes: Notes,
) -> dict[str, int]:
    """`positions` is a sample of poses, the rest pose first; `up` is given where the format fixes it.

    `place` starts an error about the settings.
    """
    finder = _Finder(names, parents, positions)
    for role, name in declared.items():
        finder.roles[role] = find_bone(names, name, f"{place}bones.{role}: {notes.subject}")
    finder.feet_by_name()
    by_shape = not finder.has_both("foot")
    if by_shape:
        finder.legs_by_shape(up)
    if not finder.has_both("foot"):
        raise MotionMatchError(
            f"{place}bones: no pair of legs was found. "
            'Name its "hips", "left_foot" and "right_foot" under "bones" in a profile.'
        )
    if finder.roles["left_foot"] == finder.roles["right_foot"]:
        raise MotionMatchError(f"{place}bones: left_foot and right_foot are the same bone. Change one.")
    finder.complete()
    if "hips" not in finder.roles:
        raise MotionMatchError(
            f'{place}bones: the feet of {notes.subject} hang from no common bone. Name its "hips".'
        )
    swapped = not by_shape and declared.keys().isdisjoint(SIDED) and finder.is_left_handed()
    if swapped:
        finder.swap_sides()
    roles = {role: finder.roles[role] for role in (*ROLES, *declared) if role in finder.roles}
    keep = {"Keep these bones": {"bones": {role: names[bone] for role, bone in roles.items()}}}
    if swapped:
        text = "the bones that are called left are on its right, so the two sides are swapped"
        notes.doubt("bones", text, keep)
    main = [role for role in ("hips", "left_foot", "right_foot") if role not in declared]
    text = ", ".join(f'{role} is "{names[roles[role]]}"' for role in main)
    if by_shape:
        notes.doubt("bones", f"the names of the bones do not tell, so by the skeleton's shape {text}", keep)
    elif main:
        notes.guess("bones", text)
    if not finder.has_both("knee"):
        notes.guess("bones", "no thigh and knee were found above each foot, so the legs get no IK")
    return roles


def find_bone(names: tuple[str, ...], wanted: str, owner: str) -> int:
    """By its name in the file, or as Godot shows it. `owner` starts the error."""
    in_godot = [name.replace(":", "_").replace("/", "_") for name in names]
    if (bone := find_name(wanted, names, in_godot)) is not None:
        return bone
    alike = [name for name in names if read_bone_name(name) == read_bone_name(wanted)]
    hint = f'Did you mean "{alike[0]}"?' if alike else suggestion(wanted, names)
    raise MotionMatchError(f'{owner} has no bone "{wanted}". {hint}')


class _Finder:
    """Fills `roles` step by step, and never changes a role that is set."""

    def __init__(self, names: tuple[str, ...], parents: Parents, positions: Floats) -> None:
        self.names = [read_bone_name(name) for name in names]
        self.parents = parents
        usable = np.array([not name.is_control for name in self.names])
        self.shape = Shape(parents, positions, usable)
        self.roles: dict[str, int] = {}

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

    def complete(self) -> None:
        for side in SIDES:
            self.offer(f"{side}_hand", self.limb_end("hand", side))
        self.offer("head", self.first_named("head", ""))
        self._limbs(LEG[:3])
        self._toes()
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
            if len(chain) < 3:
                continue
            by_shape = self._joints_of(chain)
            bend = self.first_named(middle, None, chain[1:-1])
            bend = self.roles.setdefault(f"{side}_{middle}", by_shape[1] if bend is None else bend)
            above = [bone for bone in chain if bone < bend]
            self.offer(f"{side}_{upper}", self.first_named(upper, None, above))
            if above:
                lower = self.shape.distance(bend, tip)
                misfit = {bone: abs(self.shape.distance(bone, bend) - lower) for bone in reversed(above)}
                self.offer(f"{side}_{upper}", min(misfit, key=misfit.__getitem__))

    def _joints_of(self, chain: Limb) -> Limb:
        usable = [bone for bone in chain if self.shape.usable[bone]]
        return self.shape.long_bones(usable if len(usable) >= 3 else chain)

    def _toes(self) -> None:
        for side in SIDES:
            foot = self.roles[f"{side}_foot"]
            below = [int(bone) for bone in np.flatnonzero(subtree(self.parents, foot))[1:]]
            self.offer(f"{side}_toe", self.first_named("toe", None, below))
            children = [bone for bone in self.shape.children(foot) if self.shape.distance(bone, foot) > 0]
            self.offer(f"{side}_toe", max(children, key=lambda b: self.shape.distance(b, foot), default=None))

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
        self.offer("hips", named[-1] if named else body if body in near else fork)

    def _hands_by_shape(self) -> None:
        body = subtree(self.parents, self.roles["hips"])
        legs = {*ancestors(self.parents, self.roles["left_foot"])}
        arms = [
            pair
            for pair in self.shape.twin_limbs()
            if body[pair[0][0]] and legs.isdisjoint(pair[0] + pair[1])
        ]
        if not arms or not self.has_both("thigh"):
            return
        chains = [self.shape.long_bones(chain) for chain in arms[0]]
        positions = self.shape.positions
        left = positions[:, self.roles["left_thigh"]] - positions[:, self.roles["right_thigh"]]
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
