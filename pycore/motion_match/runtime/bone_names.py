"""What a bone's name says about it: its side, and the role that it may fill."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

from motion_match.base.names import word_set, words
from motion_match.runtime.limbs import ARM, LEG, SIDES

_SIDES = {"l": "left", "left": "left", "lf": "left", "r": "right", "right": "right", "rt": "right"}
_GLUED_SIDE = re.compile(
    r"(left|right|l|r)(foot|ankle|toes?(?:base)?|hand|wrist|femur|tibia|humerus|radius|thigh|shin|knee|calf"
    r"|hip(?:joint)?|(?:up|upper|lower|fore)?(?:leg|arm)|elbow|shoulder|clavicle)"
)
_CONTROL_WORDS = word_set(
    "ik fk ctrl ctl con control controller pole target mch vis wgt tweak twist roll helper socket slot "
    "attach effector pivot end nub site goal"
)
_FILLER_WORDS = word_set("mixamorig def jnt joint bone bn bip b cc base")

# Each role's names, the surest first.
_STEMS: dict[str, list[tuple[str, ...]]] = {
    "root": [("root", "reference", "armature", "master", "trajectory")],
    "hips": [("hips", "pelvis", "hip")],
    "head": [("head",)],
    "thigh": [("thigh", "upleg", "upperleg", "femur", "legupper")],
    "knee": [("knee", "shin", "calf", "lowerleg", "tibia", "leglower", "lowleg")],
    "foot": [("ankle",), ("foot", "paw", "hoof")],
    "toe": [("ball", "toe", "toes", "toebase")],
    "arm": [("upperarm", "uparm", "humerus", "shldr", "armupper")],
    "elbow": [("elbow", "forearm", "lowerarm", "radius", "armlower", "lowarm")],
    "hand": [("hand",), ("wrist",), ("palm",)],
}
_VAGUE = {"thigh": ("hip",), "knee": ("leg",), "arm": ("arm",)}
"""Rigs differ on these, so a bake goes by the skeleton's shape instead."""
_FINGERS = ("thumb", "index", "middle", "ring", "pinky", "little", "finger", "fingers")


@dataclass(frozen=True)
class BoneName:
    side: str
    """left, right or empty."""
    parts: tuple[str, ...]
    """The other words, without the rig's prefix."""
    is_control: bool
    deforms: bool = field(compare=False)
    """Rigify keeps an ORG- twin of each bone that does."""

    def says(self, *stems: str) -> bool:
        """Whether one word, or two in a row, is one of the stems."""
        pairs = (a + b for a, b in zip(self.parts, self.parts[1:], strict=False))
        return any(word in stems for word in (*self.parts, *pairs))


@lru_cache(maxsize=4096)
def read_bone_name(name: str) -> BoneName:
    found: list[str] = []
    for word in words(re.sub(r"^.*[:|]|^mixamorig\d*", "", name)):
        glued = _GLUED_SIDE.fullmatch(word)
        found += glued.groups() if glued else [word]
    # A letter may belong to the rig's prefix, as in R2_LeftFoot.
    sides = [word for word in found if word in _SIDES.values()] or [word for word in found if word in _SIDES]
    side = _SIDES[sides[0]] if sides else ""
    parts = tuple(word for word in found if word not in _SIDES and word not in _FILLER_WORDS)
    return BoneName(side, parts, not _CONTROL_WORDS.isdisjoint(parts), name.upper().startswith("DEF"))


def bones_called(names: Sequence[BoneName], part: str, side: str | None, among: Sequence[int]) -> list[int]:
    """Those of `among` that are named for a part, such as `foot`. A side of None is any side."""
    among = [
        b
        for b in among
        if side in (None, names[b].side) and not (names[b].is_control or names[b].says(*_FINGERS))
    ]
    for stems in _STEMS[part]:
        if found := [bone for bone in among if names[bone].says(*stems)]:
            return [bone for bone in found if names[bone].deforms] or found
    return []


def guess_roles(names: Sequence[str]) -> dict[str, int]:
    """By names alone, for a skeleton that has no database to say. The plainest name wins."""
    read, roles = [read_bone_name(name) for name in names], {}
    for side, part in [("", "hips"), ("", "head"), *product(SIDES, LEG + ARM)]:
        found = bones_called(read, part, side, range(len(read)))
        found = found or [
            b for b, name in enumerate(read) if (name.side, name.parts) == (side, _VAGUE.get(part))
        ]
        if found:
            roles[f"{side}_{part}".lstrip("_")] = min(found, key=lambda bone: len(read[bone].parts))
    return roles
