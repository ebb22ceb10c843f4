"""The character in a scene's nodes: its skeleton, and the clips of the players that move it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from motion_match.assets import limits, quaternions
from motion_match.assets.model import Asset, Clip, Poses, Skeleton
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats
from motion_match.assets.resources.animations import moved_by, read_clip, with_bones_scaled
from motion_match.assets.resources.scene_tree import Node
from motion_match.assets.resources.values import Numbers, Resource

Library = Callable[[Any], dict[str, Resource]]
"""Gives the animations of a player's library, by name."""
_Playable = tuple[str, Resource, Node]
"""A name as the player has it, the animation, and the node that its paths start from."""


def read_character(path: Path, root: Node, library: Library) -> Asset | None:
    """None if the scene has no skeleton. The hash is left empty."""
    skeletons = [
        node for node in root.below() if node.type == "Skeleton3D" and "bones/0/name" in node.properties
    ]
    if not skeletons:
        return None
    playable = list(_playable(root, library))
    targets = [
        {node: start.find(node) for node in {node for _, node, _ in moved_by(animation)}}
        for _, animation, start in playable
    ]
    chosen = max(
        skeletons,
        key=lambda node: (sum(node in found.values() for found in targets), len(node.properties)),
    )
    above = _up_to_the_model(chosen, {start for _, _, start in playable})
    skeleton = _skeleton(path, above)
    numbers = {(chosen, name): bone for bone, name in enumerate(skeleton.names) if skeleton.joints[bone]}
    joints, scale = set(numbers.values()), float(chosen.properties.get("motion_scale", 1))
    numbers |= {(node, ""): number for number, node in enumerate(above) if number}
    clips: dict[str, Clip] = {}
    for (name, animation, _), found in zip(playable, targets, strict=True):
        if any(node in above for node in found.values()):
            clip = read_clip(path, name, animation, lambda node, bone: numbers.get((found[node], bone)))  # type: ignore[arg-type]  # noqa: B023
            if clip.tracks:
                clips.setdefault(
                    name, replace(with_bones_scaled(clip, joints, scale), library=name.rpartition("/")[0])
                )
    notes = []
    if len(skeletons) > 1:
        place = "/".join(node.name for node in reversed(chosen.above()))
        notes.append(f"It has {len(skeletons)} skeletons; {place}, the most animated, was read.")
    has_mesh = any(node.type == "MeshInstance3D" for node in above[0].below())
    return Asset(path, skeleton, tuple(clips.values()), True, has_mesh, "", tuple(notes), motion_scale=scale)


def _playable(root: Node, library: Library) -> Iterator[_Playable]:
    for node in root.below():
        saved = node.properties
        plays = node.type == "AnimationPlayer" or (
            node.type == "AnimationTree" and not saved.get("anim_player")
        )
        if plays and (start := node.find(saved.get("root_node", ".."))):
            for key in sorted(key for key in saved if key.startswith("libraries/")):
                prefix = f"{key.removeprefix('libraries/')}/".lstrip("/")
                yield from ((prefix + name, clip, start) for name, clip in library(saved[key]).items())


def _up_to_the_model(skeleton: Node, starts: set[Node]) -> list[Node]:
    """From the model down to the skeleton. The model is what the editor's set-up would take for it."""
    chain = skeleton.above()
    bodies = [index - 1 for index, node in enumerate(chain) if index and node.type == "CharacterBody3D"]
    instances = [index for index, node in enumerate(chain) if node.is_instance]
    animated = [index for index, node in enumerate(chain) if node in starts]
    top = (bodies or instances[-1:] or animated or [len(chain) - 1])[0]
    return chain[top::-1]


def _skeleton(path: Path, above: list[Node]) -> Skeleton:
    saved, count = above[-1].properties, 0
    while f"bones/{count}/name" in saved:
        count += 1
    limits.check(path, count, limits.BONES, "bones")
    children: dict[int, list[int]] = {}
    for bone in range(count):
        children.setdefault(saved.get(f"bones/{bone}/parent", -1), []).append(bone)
    rests = [_transform(node.properties.get("transform")) for node in above]
    # The model's place and heading are the game's, but its size is the character's.
    rests[0] = np.zeros(3), quaternions.IDENTITY, rests[0][2].round(5)
    parents, names = list(range(-1, len(above) - 1)), []
    waiting = [(bone, len(above) - 1, 1) for bone in reversed(children.get(-1, []))]
    while waiting:
        bone, parent, depth = waiting.pop()
        limits.check(path, depth, limits.BONE_DEPTH, "bones inside one another")
        waiting += [(child, len(parents), depth + 1) for child in reversed(children.get(bone, []))]
        parents.append(parent)
        names.append(str(saved[f"bones/{bone}/name"]))
        rests.append(_transform(saved.get(f"bones/{bone}/rest")))
    if len(names) < count:
        raise ValueError("a bone's parent is missing, or is below it")
    names = unique_names(names, "_")
    return Skeleton(
        names=(*unique_names((node.name for node in above), "_", names), *names),
        parents=np.array(parents, np.int32),
        rest=Poses(*(np.array(part) for part in zip(*rests, strict=True))),
        joints=np.arange(len(parents)) >= len(above),
    )


def _transform(saved: Numbers | None) -> tuple[Floats, Floats, Floats]:
    if saved is None or saved.type != "Transform3D":
        return np.zeros(3), quaternions.IDENTITY, np.ones(3)
    numbers = saved.floats().reshape(4, 3)
    return numbers[3], *quaternions.from_scaled_matrix(numbers[:3])
