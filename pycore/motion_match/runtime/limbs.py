"""A skeleton's legs and arms, as its roles give them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

SIDES = ("left", "right")
LEG = ("thigh", "knee", "foot", "toe")
ARM = ("arm", "elbow", "hand")


@dataclass(frozen=True)
class Limb:
    name: str
    """What its roles start with, such as `left` or `front_left`."""
    bones: tuple[int, int, int, int]
    """Thigh, knee, foot and toe, or arm, elbow and the hand twice. The first two are -1 if it has no IK."""


def _line(parents: Sequence[int], bone: int) -> list[int]:
    """A bone and its ancestors."""
    line: list[int] = []
    while bone >= 0 and len(line) < len(parents):
        line.append(bone)
        bone = parents[bone]
    return line


def limb_names(roles: Mapping[str, object], end: str) -> list[str]:
    """Each role such as `left_foot` or `front_left_foot` ends a limb. Left and right come first."""
    names = [role.removesuffix(f"_{end}") for role in roles if role.endswith(f"_{end}")]
    return [*(side for side in SIDES if side in names), *sorted(set(names) - {*SIDES})]


def _limb(name: str, parts: Sequence[str], roles: Mapping[str, int], parents: Sequence[int]) -> Limb:
    upper, middle, end, tip = (roles.get(f"{name}_{part}", -1) for part in (*parts[:3], parts[-1]))
    bends = upper >= 0 and all(a in _line(parents, b)[1:] for a, b in pairwise((upper, middle, end)))
    bends = bends and _line(parents, upper)[-1] == _line(parents, roles.get("hips", upper))[-1]
    tip = tip if end in _line(parents, tip) else end
    return Limb(name, (upper, middle, end, tip) if bends else (-1, -1, end, tip))


def legs_of(roles: Mapping[str, int], parents: Sequence[int]) -> list[Limb]:
    return [_limb(name, LEG, roles, parents) for name in limb_names(roles, "foot")]


def arms_of(roles: Mapping[str, int], parents: Sequence[int]) -> list[Limb]:
    return [_limb(name, ARM, roles, parents) for name in limb_names(roles, "hand") if name in SIDES]
