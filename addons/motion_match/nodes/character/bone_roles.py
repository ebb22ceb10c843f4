"""Guesses roles from bone names, for a skeleton that has no database to say."""

import re
from collections.abc import Sequence

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_IGNORED = re.compile(r"mixamorig|def|jnt|joint|bone|bip|b|c|cc|base|\d+")
_CENTRAL = {"hips": ("hips", "pelvis", "hip"), "head": ("head",)}
_SIDED = {
    "foot": ("foot", "ankle"),
    "toe": ("toe", "toes", "ball"),
    "hand": ("hand", "wrist"),
    "thigh": ("thigh", "upleg", "upperleg", "femur", "hip"),
    "knee": ("knee", "shin", "calf", "lowerleg", "tibia", "leg"),
}


def guess_roles(names: Sequence[str]) -> dict[str, int]:
    """A name must say nothing but the side and the part, which leaves out control bones."""
    bones: dict[str, int] = {}
    for bone, name in enumerate(names):
        words = [word.lower() for word in _WORD.findall(name)]
        bones.setdefault("".join(word for word in words if not _IGNORED.fullmatch(word)), bone)
    spellings = {role: list(parts) for role, parts in _CENTRAL.items()}
    for side in "left", "right":
        for role, parts in _SIDED.items():
            marks = side, side[0]
            spellings[f"{side}_{role}"] = [s for p in parts for m in marks for s in (m + p, p + m)]
    found = {role: [bones[name] for name in choices if name in bones] for role, choices in spellings.items()}
    return {role: choices[0] for role, choices in found.items() if choices}
