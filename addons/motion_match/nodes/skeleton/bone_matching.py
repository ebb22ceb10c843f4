"""Finds the Godot bone for each bone of a database: by name, or by shape where a BoneMap renamed them."""

import collections
import itertools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from addons.motion_match.nodes.skeleton.rest_pose import RestPose
from motion_match.base import geometry as g
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime.skeleton import Quaternion, Vector

# With their names in Godot's humanoid profile.
_LANDMARKS = {"hips": "Hips", "left_foot": "LeftFoot", "right_foot": "RightFoot"}
_NOT_PLAIN = re.compile(r"^mixamorig\d*|[\W_]")
# Parts of the legs' length.
_SAME_LENGTH, _SIMILAR_LENGTH = 0.01, 0.1


@dataclass(frozen=True)
class Fit:
    """Takes a point of Godot's skeleton into the character's frame."""

    rotation: Quaternion
    scale: float
    shift: Vector = g.ZERO

    def __call__(self, point: Vector) -> Vector:
        return g.add(self.shift, g.rotate(self.rotation, point), self.scale)

    def through(self, point: Vector, goal: Vector) -> "Fit":
        """Shifted so that it takes `point` to `goal`."""
        return Fit(self.rotation, self.scale, g.add(self.shift, g.between(self(point), goal)))


def plain_name(name: str) -> str:
    """What is left of a name whatever an exporter or Godot's import has done to it."""
    return _NOT_PLAIN.sub("", name.casefold().rpartition("|")[2])


def match_by_name(ours: tuple[str, ...], theirs: tuple[str, ...]) -> dict[int, int]:
    """Stricter spellings are tried first. Import adds `_2` to a name that a node also has."""
    found: dict[int, int] = {}
    for spell in (str, plain_name, lambda name: plain_name(re.sub(r"_\d+$", "", name))):
        if len(found) == len(ours):
            break
        taken = set(found.values())
        free = {spell(name): bone for bone, name in reversed(list(enumerate(theirs))) if bone not in taken}
        for bone, name in enumerate(ours):
            for key in (spell(name), plain_name(name) if spell is not str else name):
                if bone not in found and key in free:
                    found[bone] = free.pop(key)
    return found


def find_bone(wanted: str, bones: Mapping[str, int]) -> int:
    """For a role or a name that a game gives, which may be spelt as before import or after."""
    if wanted in bones:
        return bones[wanted]
    if alike := match_by_name((wanted,), tuple(bones)):
        return list(bones.values())[alike[0]]
    raise MotionMatchError(f'The skeleton has no bone or role "{wanted}". {suggestion(wanted, bones)}')


def match_bones(
    ours: RestPose, roles: Mapping[str, int], theirs: RestPose, unit: float
) -> tuple[dict[int, int], Fit]:
    """Godot's bone for each of ours that it has. Raises if it is not the same skeleton."""
    named = match_by_name(
        tuple(
            n if n in theirs.names or not n.endswith("+") else f"added {b}" for b, n in enumerate(ours.names)
        ),
        theirs.names,
    )
    roles = {
        **roles,
        **{f"{side}_foot": roles[f"{side}_shoe"] for side in ("left", "right") if f"{side}_shoe" in roles},
    }
    own = [bone for bone, name in enumerate(ours.names) if not name.endswith("+") or name in theirs.names]
    named = {bone: named[bone] for bone in own if bone in named}
    if any(roles[role] not in own for role in _LANDMARKS):
        if missing := [
            bone for bone in (roles["hips"], *(b for b in roles.values() if b in own)) if bone not in named
        ]:
            raise MotionMatchError(f'it has no bone "{ours.names[missing[0]]}"')
        return named, _fit_by_axes(ours, theirs, named, roles["hips"], unit)
    landmarks = {}
    for role, humanoid in _LANDMARKS.items():
        bone = roles[role]
        if bone not in named and humanoid not in theirs.names:
            raise MotionMatchError(f'it has no bone "{ours.names[bone]}"')
        landmarks[bone] = named[bone] if bone in named else theirs.names.index(humanoid)
    hips, left, right = (roles[role] for role in _LANDMARKS)
    leg = (ours.reach(hips, left) + ours.reach(hips, right)) / 2
    fit = _fit(ours, (hips, left, right), theirs, (landmarks[hips], landmarks[left], landmarks[right]))

    found = named
    if len(named) < len(own):
        found = _match_by_shape(ours, theirs, hips, landmarks[hips], named, fit, _SAME_LENGTH * leg)
        taken = set(found.values())
        found = {a: b for a, b in (named | landmarks).items() if b not in taken} | found
        found = {bone: other for bone, other in found.items() if bone in own}
    for foot in left, right:
        _check_leg(ours, theirs, found, fit, [foot, *ours.ancestors(foot)], hips, _SIMILAR_LENGTH * leg)
    return found, fit


def _fit_by_axes(ours: RestPose, theirs: RestPose, named: dict[int, int], hips: int, unit: float) -> Fit:
    """For a skeleton with no feet of its own. No BoneMap fits one, so its bones have the axes that they
    had."""
    here, there = ours.positions[hips], theirs.positions[named[hips]]
    size = sum(math.dist(ours.positions[bone], here) for bone in named)
    their_size = sum(math.dist(theirs.positions[bone], there) for bone in named.values())
    rotation = g.multiply(ours.rotations[hips], g.inverse(theirs.rotations[named[hips]]))
    return Fit(rotation, size / their_size if size > 1e-4 and their_size else unit).through(there, here)


def _fit(ours: RestPose, our_bones: tuple[int, ...], theirs: RestPose, their_bones: tuple[int, ...]) -> Fit:
    def measure(pose: RestPose, bones: tuple[int, ...]) -> tuple[Vector, Vector, float]:
        hips, left, right = (pose.positions[bone] for bone in bones)
        down = g.add(g.between(hips, left), g.between(hips, right))
        return down, g.between(right, left), sum(pose.reach(bones[0], foot) for foot in bones[1:])

    down, across, size = measure(ours, our_bones)
    their_down, their_across, their_size = measure(theirs, their_bones)
    if not (size > 0 and 0 < their_size < math.inf):
        raise MotionMatchError("its bones have no rest pose")
    fit = Fit(g.align(their_down, their_across, down, across), size / their_size)
    return fit.through(theirs.positions[their_bones[0]], ours.positions[our_bones[0]])


def _match_by_shape(
    ours: RestPose,
    theirs: RestPose,
    hips: int,
    their_hips: int,
    named: dict[int, int],
    fit: Fit,
    slack: float,
) -> dict[int, int]:
    """Spreads from the hips. A BoneMap may turn bones, but it keeps their lengths and the tree."""
    found = {hips: their_hips}
    for bone, other in zip(ours.ancestors(hips), theirs.ancestors(their_hips), strict=False):
        if math.dist(ours.positions[bone], fit(theirs.positions[other])) > 10 * slack:
            break
        found[bone] = other
    waiting = collections.deque(found.items())
    while waiting:
        parent, their_parent = waiting.popleft()
        pairs = []
        for bone in ours.children[parent]:
            for other in theirs.children[their_parent]:
                offset, wanted = (
                    g.scaled(g.rotate(fit.rotation, theirs.offset(other)), fit.scale),
                    ours.offset(bone),
                )
                if (error := abs(g.length(offset) - g.length(wanted))) < slack:
                    unlike = (len(ours.children[bone]) != len(theirs.children[other])) + (
                        named.get(bone) != other
                    )
                    pairs.append((math.dist(offset, wanted) + 100 * error + unlike * slack, bone, other))
        for _, bone, other in sorted(pairs):
            if bone not in found and other not in found.values():
                found[bone] = other
                waiting.append((bone, other))
    return found


def _check_leg(
    ours: RestPose,
    theirs: RestPose,
    found: dict[int, int],
    fit: Fit,
    chain: list[int],
    hips: int,
    slack: float,
) -> None:
    chain = chain[: chain.index(hips) + 1] if hips in chain else chain[:1]
    for bone in chain:
        if bone not in found:
            raise MotionMatchError(f'it has no bone "{ours.names[bone]}"')
    for bone, parent in itertools.pairwise(chain):
        size = math.dist(theirs.positions[found[bone]], theirs.positions[found[parent]]) * fit.scale
        if (
            found[parent] not in theirs.ancestors(found[bone])
            or abs(size - g.length(ours.offset(bone))) > slack
        ):
            raise MotionMatchError(f'its leg has another shape at "{theirs.names[found[bone]]}"')
