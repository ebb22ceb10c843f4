"""Animations that come with no skeleton, and finding them one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from motion_match.assets import limits, quaternions
from motion_match.assets.model import Asset, Poses, Skeleton
from motion_match.assets.resources.animations import moved_by, read_clip, with_bones_scaled
from motion_match.assets.resources.humanoid import humanoid
from motion_match.assets.resources.values import Resource

_ENOUGH = 0.6
"""Of a library's bones, for a skeleton to be the one that it was made for."""
_TELLING_BONES = ("LeftUpperLeg", "LeftLowerLeg", "LeftLowerArm", "RightUpperLeg", "RightLowerLeg")


def read_library(path: Path, animations: Mapping[str, Resource]) -> Asset:
    """Its skeleton is only a list of what the tracks name. The hash is left empty."""
    moved = [(node, bone) for animation in animations.values() for _, node, bone in moved_by(animation)]
    holder = max(counts := Counter(node for node, bone in moved if bone), key=counts.__getitem__, default="")
    ours = [
        (node, bone)
        for node, bone in moved
        if (node == holder if bone else f"{holder}/".startswith(f"{node}/"))
    ]
    numbers = {target: number for number, target in enumerate(dict.fromkeys(ours))}
    limits.check(path, count := len(numbers), limits.BONES, "bones")
    skeleton = Skeleton(
        names=tuple(bone or node.rpartition("/")[2] for node, bone in numbers),
        parents=np.full(count, -1, np.int32),
        rest=Poses(np.zeros((count, 3)), np.tile(quaternions.IDENTITY, (count, 1)), np.ones((count, 3))),
        joints=np.array([bool(bone) for _, bone in numbers], np.bool_),
    )
    clips = (
        read_clip(path, name, each, lambda *target: numbers.get(target)) for name, each in animations.items()
    )
    return Asset(path, skeleton, tuple(clip for clip in clips if clip.tracks), True, False, "", bare=True)


def on_a_skeleton(library: Asset, others: Sequence[Asset]) -> Asset | None:
    """The library on the skeleton of the first of `others` that fits it best, or on Godot's humanoid one."""
    standard = humanoid()
    is_standard = _share(library, standard) >= _ENOUGH and {*_TELLING_BONES} <= {*library.skeleton.names}
    # A model may have the profile's names without its axes.
    fitting = [
        other
        for other in others
        if not other.bare
        and _share(library, other.skeleton) >= _ENOUGH
        and (
            not is_standard
            or _has_axes_of(other.skeleton, standard)
            or _is_posed_like(library, other.skeleton)
        )
    ]
    if model := max(fitting, key=lambda other: _share(library, other.skeleton), default=None):
        return _moved_to(library, model.skeleton, _unit(model.skeleton, model.motion_scale))
    if not is_standard:
        return None
    note = "It has no skeleton, and is played on one of ordinary proportions with Godot's humanoid bones."
    return replace(_moved_to(library, standard, 1.0), notes=(*library.notes, note))


def _numbers(skeleton: Skeleton) -> dict[tuple[str, bool], int]:
    """By the name that Godot gives each bone or node, and whether it is a bone."""
    names = (name.replace(":", "_").replace("/", "_") for name in skeleton.names)
    return {key: bone for bone, key in enumerate(zip(names, skeleton.joints.tolist(), strict=True))}


def _share(library: Asset, skeleton: Skeleton) -> float:
    """A model may lack a library's fingers, and a library a model's tail."""
    ours, theirs = ({key for key in _numbers(each) if key[1]} for each in (library.skeleton, skeleton))
    return len(ours & theirs) / max(min(len(ours), max(len(theirs), len(ours) / 3)), 1)


def _has_axes_of(skeleton: Skeleton, standard: Skeleton) -> bool:
    if not {*_TELLING_BONES} <= {*skeleton.names}:
        return False
    ours, theirs = (
        s.rest.rotations[[s.names.index(name) for name in _TELLING_BONES]] for s in (skeleton, standard)
    )
    return bool(quaternions.angle_between(ours, theirs).max() < np.radians(45))


def _is_posed_like(library: Asset, skeleton: Skeleton) -> bool:
    """Whether the clips' legs and arms keep nearer to its rest than to that of Godot's humanoid."""

    def distance(other: Skeleton) -> float:
        moved = _moved_to(library, other, 1.0)
        tracks = [t for c in moved.clips for t in c.tracks if other.names[t.bone] in _TELLING_BONES]
        turns = (t for t in tracks if t.target == "rotations")
        return sum(quaternions.angle_between(t.values, other.rest.rotations[t.bone]).mean() for t in turns)

    return distance(skeleton) < distance(humanoid())


def _unit(skeleton: Skeleton, motion_scale: float | None) -> float:
    """What the library's positions are multiplied by. A retargeted one counts in the height of the hips."""
    if motion_scale is not None:
        return motion_scale
    if "Hips" in skeleton.names and _has_axes_of(skeleton, humanoid()):
        rest, hips = skeleton.rest_matrices(), skeleton.names.index("Hips")
        holder = skeleton.parents[skeleton.joints.argmax()]
        return float(abs((np.linalg.pinv(rest[holder]) @ rest[hips] if holder >= 0 else rest[hips])[1, 3]))
    return 1.0


def _moved_to(library: Asset, skeleton: Skeleton, unit: float) -> Asset:
    theirs = _numbers(skeleton)
    numbers = {bone: theirs[key] for key, bone in _numbers(library.skeleton).items() if key in theirs}
    joints, clips = set(np.flatnonzero(skeleton.joints).tolist()), []
    for clip in library.clips:
        tracks = tuple(
            replace(track, bone=numbers[track.bone]) for track in clip.tracks if track.bone in numbers
        )
        clips.append(with_bones_scaled(replace(clip, tracks=tracks), joints, unit))
    return replace(library, skeleton=skeleton, clips=tuple(clips))
