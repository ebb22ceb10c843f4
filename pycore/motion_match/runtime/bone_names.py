"""What a bone's name says about it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from motion_match.base.names import word_set, words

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


@dataclass(frozen=True)
class BoneName:
    side: str
    """left, right or empty."""
    parts: tuple[str, ...]
    """The other words, without the rig's prefix."""
    is_control: bool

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
    return BoneName(side, parts, not _CONTROL_WORDS.isdisjoint(parts))
