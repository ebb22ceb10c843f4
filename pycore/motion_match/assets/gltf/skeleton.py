"""Finding the skeleton among a glTF file's nodes, as Godot's import does."""

from collections.abc import Iterator

import numpy as np

from motion_match.assets import limits, quaternions
from motion_match.assets.gltf.document import Document, Json, checked_index
from motion_match.assets.model import Poses, Skeleton
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats
from motion_match.base.errors import MotionMatchError


class NodeTree:
    def __init__(self, document: Document) -> None:
        nodes = document.items("nodes")
        limits.check(document.path, len(nodes), limits.NODES, "nodes")
        self.parents = [-1] * len(nodes)
        self.children: list[list[int]] = []
        with document.reading("nodes"):
            for index, node in enumerate(nodes):
                children = {checked_index(child, len(nodes), "nodes") for child in node.get("children", [])}
                self.children.append(sorted(children))
                for child in children:
                    if self.parents[child] >= 0:
                        raise ValueError(f"nodes[{child}] has two parents")
                    self.parents[child] = index
            self.order: list[int] = []
            """Depth first."""
            self.depths = [0] * len(nodes)
            stack = [index for index in reversed(range(len(nodes))) if self.parents[index] < 0]
            while stack:
                self.order.append(index := stack.pop())
                self.depths[index] = self.depths[self.parents[index]] + 1 if self.parents[index] >= 0 else 1
                stack += reversed(self.children[index])
            if len(self.order) < len(nodes):
                raise ValueError("a node is its own ancestor")
        limits.check(
            document.path, max(self.depths, default=0), limits.BONE_DEPTH, "nodes inside one another"
        )

    def ancestors(self, node: int) -> Iterator[int]:
        while (node := self.parents[node]) >= 0:
            yield node

    def spanning(self, nodes: set[int]) -> set[int]:
        """The nodes, with what joins them into subtrees whose roots are siblings."""
        nodes = set(nodes)
        while True:
            roots = [node for node in nodes if self.parents[node] not in nodes]
            if len({self.parents[root] for root in roots}) <= 1:
                return nodes
            deepest = max(self.depths[root] for root in roots)
            nodes.update(self.parents[root] for root in roots if self.depths[root] == deepest)


def find_skeleton(document: Document, animated: set[int]) -> tuple[Skeleton, list[int], list[str]]:
    """The skeleton, the node of each of its bones, and notes for the user."""
    tree, nodes = NodeTree(document), document.items("nodes")
    groups = _skinned_groups(document, tree) or [_unskinned_group(document, tree, animated)]
    joints = max(groups, key=lambda group: (len(group & animated), len(group)))
    if not joints:
        raise MotionMatchError(f"{document.path}: it has no nodes. Export it with its armature.")
    limits.check(document.path, len(joints), limits.BONES, "bones")
    kept = joints.union(*(tree.ancestors(joint) for joint in joints))
    order = [node for node in tree.order if node in kept]
    bone_of = {node: bone for bone, node in enumerate(order)}
    transforms = []
    for node in order:
        with document.reading(f"nodes[{node}]"):
            transforms.append(node_transform(nodes[node]))
    skeleton = Skeleton(
        names=_bone_names(nodes, order, joints),
        parents=np.array([bone_of.get(tree.parents[node], -1) for node in order], np.int32),
        rest=Poses(*(np.array(part) for part in zip(*transforms, strict=True))),
        joints=np.array([node in joints for node in order]),
    )
    notes = []
    if len(groups) > 1:
        root = skeleton.names[int(skeleton.joints.argmax())]
        notes.append(f'It has {len(groups)} skeletons; the one under "{root}", the most animated, was read.')
    return skeleton, order, notes


def _skinned_groups(document: Document, tree: NodeTree) -> list[set[int]]:
    """The joints of each skeleton. Skins that overlap, touch or stand side by side share one."""
    groups: list[set[int]] = []
    limits.check(document.path, len(document.items("skins")), limits.SKINS, "skins")
    for index, skin in enumerate(document.items("skins")):
        with document.reading(f"skins[{index}]"):
            joints = {checked_index(joint, len(tree.parents), "nodes") for joint in skin["joints"]}
        limits.check(document.path, len(joints), limits.BONES, "bones")
        if not joints or any(joints <= group for group in groups):
            continue
        joints = tree.spanning(joints)
        parents = {tree.parents[joint] for joint in joints}
        apart = []
        for group in groups:
            reach = group | {tree.parents[joint] for joint in group}
            if (reach & (joints | parents)) - {-1}:
                joints |= group
            else:
                apart.append(group)
        groups = [*apart, tree.spanning(joints)]
    return groups


def _unskinned_group(document: Document, tree: NodeTree, animated: set[int]) -> set[int]:
    """With no skin, as in a file of clips alone, the bones are what moves and whatever hangs from it."""
    nodes, joints = document.items("nodes"), set[int]()
    for node in tree.order:
        is_prop = not tree.children[node] and ("mesh" in nodes[node] or "camera" in nodes[node])
        if node in animated or not animated or (tree.parents[node] in joints and not is_prop):
            joints.add(node)
    limits.check(document.path, len(joints), limits.BONES, "bones")
    return tree.spanning(joints)


def _bone_names(nodes: list[Json], order: list[int], joints: set[int]) -> tuple[str, ...]:
    """The file's own names. Joints choose first, and those with none get Godot's: bone, bone_2 and so on."""
    ranked = sorted(order, key=lambda node: node not in joints)
    wanted = (str(nodes[node].get("name") or ("bone" if node in joints else "Node")) for node in ranked)
    names = dict(zip(ranked, unique_names(wanted, "_"), strict=True))
    return tuple(names[node] for node in order)


def node_transform(node: Json) -> tuple[Floats, Floats, Floats]:
    def numbers(key: str, default: list[float]) -> Floats:
        values = np.array(node.get(key, default), np.float64)
        if values.shape != (len(default),) or not (np.abs(values) < 1e30).all():
            raise ValueError(f"{key} should be {len(default)} finite numbers")
        return values

    if "matrix" in node:
        matrix = numbers("matrix", [0] * 16).reshape(4, 4).T
        return matrix[:3, 3], *quaternions.from_scaled_matrix(matrix[:3, :3])
    rotation = numbers("rotation", [0, 0, 0, 1])
    rotation = quaternions.normalize(rotation) if rotation.any() else quaternions.IDENTITY
    return numbers("translation", [0, 0, 0]), rotation, numbers("scale", [1, 1, 1])
