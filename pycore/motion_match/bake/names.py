"""Reading the names of bones and clips as words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_ACCENTS = re.compile("[\x80-\u036f]")
"""And the few Latin letters that do not come apart into a plain one and an accent."""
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


def as_typed(name: str) -> str:
    """Without what people and systems vary: case, spaces around it, and how accents are encoded."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def find_name(wanted: str, *spellings: Sequence[str]) -> int | None:
    """The place of the one name that matches, exactly or else as typed. Each list spells the same things."""
    for fold in (str, as_typed):
        for names in spellings:
            folded = [fold(name) for name in names]
            if folded.count(fold(wanted)) == 1:
                return folded.index(fold(wanted))
    return None


def words(name: str) -> list[str]:
    """`mixamorig:LeftUpLeg` and `left_up_leg` both hold left, up and leg."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    return [word.lower() for word in _WORD.findall(plain)]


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
