"""Which bone of one skeleton drives each bone of another."""

import numpy as np
from numpy.typing import NDArray

from motion_match.baker.bodies.mapped_skeleton import MappedSkeleton
from motion_match.baker.bodies.roles import ROLES
from motion_match.baker.motion import ancestors, subtree
from motion_match.runtime.bone_names import read_bone_name
from motion_match.runtime.limbs import SIDES

_CHAINS = [("hips", "chest"), ("chest", "head"), *(("chest", f"{side}_arm") for side in SIDES)]
_FINGERS = [("thumb",), ("index", "pointer"), ("middle", "mid"), ("ring",), ("pinky", "pinkie", "little")]


def map_by_name(source: MappedSkeleton, target: MappedSkeleton) -> NDArray[np.intp]:
    """For each target bone, the source bone of that name, whatever its prefix; else -1."""
    exact = {name: bone for bone, name in enumerate(source.names)}
    spare = exact.keys() - target.names
    alike = {read_bone_name(name): bone for name, bone in reversed(exact.items()) if name in spare}
    return np.array([exact.get(name, alike.get(read_bone_name(name), -1)) for name in target.names], np.intp)


def shares_names(source: MappedSkeleton, target: MappedSkeleton) -> bool:
    """Whether the bones that have a role are named alike, and so are the bones that they hang from."""
    by_name = map_by_name(source, target)
    shared = [role for role in ROLES if role != "root" and role in source.roles and role in target.roles]
    for role in shared:
        bone, other = target.roles[role], source.roles[role]
        if by_name[bone] != other or (
            role != "hips" and by_name[target.parents[bone]] != source.parents[other]
        ):
            return False
    return True


def map_bones(source: MappedSkeleton, target: MappedSkeleton) -> NDArray[np.intp]:
    """By role; in the spine, neck, collar and fingers by how far along a bone is; the rest by name."""
    by_name = map_by_name(source, target)
    if shares_names(source, target):
        return by_name
    mapped = np.full(len(target.names), -1, np.intp)
    roles = [role for role in target.roles if role != "root" and role in source.roles]
    for top, end in _CHAINS:
        if top in roles and end in roles:
            ours, theirs = (_between(a, top, end) for a in (target, source))
            for step, bone in enumerate(ours if theirs else []):
                mapped[bone] = theirs[int((step + 0.5) * len(theirs) / len(ours))]
    mapped[[target.roles[role] for role in roles]] = [source.roles[role] for role in roles]
    for hand in (f"{side}_hand" for side in SIDES if f"{side}_hand" in roles):
        for finger in _FINGERS:
            ours, theirs = (_finger(a, hand, finger) for a in (target, source))
            if (count := min(len(ours), len(theirs))) > 1:  # One bone alone is a capture's marker.
                mapped[ours[:count]] = theirs[:count]
    limbs = {bone for role in roles for bone in ancestors(target.parents, target.roles[role])}
    for bone, parent in enumerate(target.parents):
        named = by_name[bone]
        if bone not in limbs and named >= 0 and parent >= 0 and 0 <= mapped[parent] == source.parents[named]:
            mapped[bone] = named
    return mapped


def _finger(skeleton: MappedSkeleton, hand: str, words: tuple[str, ...]) -> list[int]:
    """Its first three joints. Only the thumb's metacarpal is one of them."""
    joints: list[int] = []
    for bone in np.flatnonzero(subtree(skeleton.parents, skeleton.roles[hand])).tolist():
        name = read_bone_name(skeleton.names[bone])
        in_the_palm = name.says("metacarpal", "carpal", "palm", "0", "00") and "thumb" not in words
        follows = not joints or skeleton.parents[bone] == joints[-1]
        if name.says(*words) and follows and not in_the_palm and not name.is_control:
            joints.append(bone)
    return joints[:3]


def _between(skeleton: MappedSkeleton, top: str, end: str) -> list[int]:
    chain = ancestors(skeleton.parents, skeleton.roles[end])[:-1]
    return chain[chain.index(skeleton.roles[top]) + 1 :] if skeleton.roles[top] in chain else []
