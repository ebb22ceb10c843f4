"""Which bone fills each role: as declared, else by its name, else by the skeleton's shape."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.figure import Figure
from motion_match.baker.bodies.front import frontness
from motion_match.baker.bodies.legs import Leg, LegFinder, find_across
from motion_match.baker.bodies.role_finder import SIDED, RoleFinder
from motion_match.baker.bodies.space import AXES
from motion_match.baker.documents.skeleton_settings import AxisName, SkeletonSettings
from motion_match.baker.guesses import Notes
from motion_match.baker.motion import UP, shared_ancestors
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import find_name
from motion_match.runtime.bone_names import read_bone_name
from motion_match.runtime.limbs import LEG, SIDES

ROLES = ("root", "hips", "spine", "chest", "head", *SIDED)
_PAIRS = ("", "middle_", "fore_")
"""What the roles of each pair of legs start with, from the back. The first pair is `front_`."""


@dataclass(frozen=True)
class Cast:
    figure: Figure
    """With the bones that it needed."""
    roles: dict[str, int]
    legless: bool
    """Its feet are then two points under its body, by which poses are compared."""


def find_roles(
    figure: Figure, settings: SkeletonSettings, in_metres: bool, walks: bool, place: str, notes: Notes
) -> Cast:
    """`in_metres`: the format has +Y up. `walks`: it may have legs. `place` starts an error about
    settings."""
    if (figure.parents < 0).sum() > 1 and in_metres and not _is_joined(figure):
        figure = figure.with_top()
    declared = {
        role: find_bone(figure.names, name, f"{place}bones.{role}: {notes.subject}")
        for role, name in settings.bones.items()
    }
    feet = [bone for role, bone in declared.items() if role.endswith("_foot")]
    finder = RoleFinder(figure, declared)
    finder.feet_by_name()
    if finder.roles.get("left_foot", -1) == finder.roles.get("right_foot"):
        raise MotionMatchError(f"{place}bones: left_foot and right_foot are the same bone. Change one.")
    by_shape = not finder.has_both("foot")
    if by_shape:
        finder.legs_by_shape(UP if in_metres else None)
    if finder.has_both("foot"):
        finder.complete()
    legless, swapped, unsure = False, False, False
    if in_metres and settings.up in (None, "+y") and finder.stands_along(UP):
        across = find_across(figure, UP)
        legs = LegFinder(figure, UP, across).legs(feet) if walks or feet else []
        if legs or not (walks and finder.has_both("foot") and not figure.has_flesh):
            finder, leftness = _stand_on(figure, legs, declared, across, settings.forward)
            legless, named = not legs, any(figure.words[leg.chain[0]].side for leg in legs)
            swapped, unsure, by_shape = named and leftness < 0, abs(leftness) < 0.5, False
    elif (
        finder.has_both("foot")
        and not by_shape
        and declared.keys().isdisjoint(SIDED)
        and finder.is_left_handed()
    ):
        swapped = True
        finder.swap_sides()
    if not finder.has_both("foot"):
        raise MotionMatchError(
            f"{place}bones: no pair of legs was found. "
            'Name its "hips", "left_foot" and "right_foot" under "bones" in a profile.'
        )
    if "hips" not in finder.roles:
        raise MotionMatchError(
            f'{place}bones: the feet of {notes.subject} hang from no common bone. Name its "hips".'
        )
    roles = {role: finder.roles[role] for role in (*ROLES, *finder.roles) if role in finder.roles}
    cast = Cast(finder.figure, roles, legless)
    _note(cast, declared, by_shape, swapped, unsure, notes)
    return cast


def _is_joined(figure: Figure) -> bool:
    """Whether one bone is above all that are a part of the body."""
    return bool(shared_ancestors(figure.parents, np.flatnonzero(figure.solid).tolist() or [0]))


def _note(
    cast: Cast, declared: Mapping[str, int], by_shape: bool, swapped: bool, unsure: bool, notes: Notes
) -> None:
    names, roles = cast.figure.names, cast.roles
    own = {role: names[bone] for role, bone in roles.items() if role in ROLES and not is_added(names[bone])}
    keep = {"Keep these bones": {"bones": own}}
    if swapped:
        notes.doubt(
            "bones", "the bones that are called left are on its right, so the two sides are swapped", keep
        )
    if unsure:
        choices = {f"It faces {axis}": {"forward": axis} for axis in ("+z", "-z", "+x", "-x")}
        notes.doubt("forward", "its names, shape and steps do not agree on which way it faces", choices)
    if cast.legless:
        notes.guess("bones", f'it walks on no legs, and its body is "{names[roles["hips"]]}"')
        return
    main = [role for role in roles if (role == "hips" or role.endswith("_foot")) and role not in declared]
    text = ", ".join(f'{role} is "{names[roles[role]]}"' for role in main)
    if by_shape:
        notes.doubt("bones", f"the names of the bones do not tell, so by the skeleton's shape {text}", keep)
    elif main:
        notes.guess("bones", text)
    if "left_knee" not in roles or "right_knee" not in roles:
        notes.guess("bones", "no thigh and knee were found above each foot, so the legs get no IK")


def _stand_on(
    figure: Figure, legs: list[Leg], declared: dict[str, int], across: Floats, forward: AxisName | None
) -> tuple[RoleFinder, float]:
    """Gives the legs their roles. Also says how sure it is that `across` points to the left."""
    finder = RoleFinder(figure, {role: bone for role, bone in declared.items() if not role.endswith("_foot")})
    joints = [finder.joints_of_leg(leg, list(declared.values())) for leg in legs]
    told = [(role, leg) for role, bone in declared.items() for leg in legs if bone in (*leg.chain, leg.shoe)]
    leftness = next(
        (
            9.0 * leg.side * (1 if "left" in role else -1)
            for role, leg in told
            if "left" in role or "right" in role
        ),
        0.0,
    ) or frontness(
        finder.figure,
        UP,
        across,
        [[bone for bone in each if bone >= 0] if each[1] >= 0 else each[::2] for each in joints],
    )
    if forward and not any(figure.words[leg.chain[0]].side for leg in legs):
        leftness = 9.0 * float(np.sign(np.cross(across, UP) @ AXES[forward])) or 9.0
    left = across if leftness >= 0 else -across
    if not legs:
        finder.float_on(np.cross(UP, AXES[forward]) if forward else left)
        return finder, leftness
    given = {leg.chain: role.removesuffix("_foot") for role, leg in told if role.endswith("_foot")}
    ahead = finder.figure.rest.positions @ np.cross(left, UP)
    for side, sign in zip(SIDES, (1, -1) if leftness >= 0 else (-1, 1), strict=True):
        own = [(leg, bones) for leg, bones in zip(legs, joints, strict=True) if leg.side == sign]
        own.sort(key=lambda each: (given.get(each[0].chain) != side, ahead[each[1][2]]))
        for (leg, bones), prefix in zip(
            own, (*_PAIRS[: len(own) - 1], "front_")[: len(own)] if own[1:] else ("",), strict=True
        ):
            name = given.get(leg.chain, prefix + side)
            for part, bone in zip((*LEG, "shoe"), (*bones, leg.shoe), strict=True):
                finder.offer(f"{name}_{part}", bone if bone >= 0 else None)
    finder.complete(arms_swapped=leftness < 0, legs_are_known=True)
    finder.mark_flanks(left)
    return finder, leftness


def is_added(name: str) -> bool:
    return name.endswith("+")


def find_bone(names: tuple[str, ...], wanted: str, owner: str) -> int:
    """By its name in the file, or as Godot shows it. `owner` starts the error."""
    in_godot = [name.replace(":", "_").replace("/", "_") for name in names]
    if (bone := find_name(wanted, names, in_godot)) is not None:
        return bone
    alike = [name for name in names if read_bone_name(name) == read_bone_name(wanted)]
    hint = f'Did you mean "{alike[0]}"?' if alike else suggestion(wanted, names)
    raise MotionMatchError(f'{owner} has no bone "{wanted}". {hint}')
