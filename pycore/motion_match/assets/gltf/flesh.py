"""The outline of the mesh that each bone carries. It shows where a limb ends, which a skeleton does not."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.gltf.accessors import Accessors
from motion_match.assets.gltf.document import Document
from motion_match.assets.gltf.skeleton import NodeTree, node_transform
from motion_match.assets.quaternions import Floats
from motion_match.base.errors import MotionMatchError

_DIRECTIONS = np.array([way for way in product((-1, 0, 1), repeat=3) if any(way)], float)
_MOST_VERTICES, _MOST_MESHES = 20_000, 300


def read_flesh(document: Document, names: dict[int, str]) -> dict[str, Floats]:
    """By the name of each of these nodes that has any: its furthest vertices in 26 directions, in its
    space."""
    found = defaultdict(list)
    try:
        with document.reading("meshes"):
            for node, points in _carried(document, set(names)):
                found[names[node]].append(points)
    except MotionMatchError:  # A bake can do without meshes.
        return {}
    clouds = {name: np.concatenate(parts) for name, parts in found.items()}
    return {name: cloud[np.argmax(cloud @ _DIRECTIONS.T, axis=0)] for name, cloud in clouds.items()}


def _carried(document: Document, bones: set[int]) -> Iterator[tuple[int, Floats]]:
    tree, accessors, nodes = NodeTree(document), Accessors(document), document.items("nodes")
    for node in [index for index, item in enumerate(nodes) if "mesh" in item][:_MOST_MESHES]:
        for primitive in document.item("meshes", nodes[node]["mesh"])["primitives"]:
            attributes = primitive["attributes"]
            points = accessors.floats(attributes["POSITION"])
            if not points.any():  # Draco keeps them elsewhere.
                continue
            every = 1 + len(points) // _MOST_VERTICES
            points = points[::every]
            if "skin" in nodes[node] and "JOINTS_0" in attributes:
                skin = document.item("skins", nodes[node]["skin"])
                joints, weights = (accessors.stored(attributes[f"{key}_0"]) for key in ("JOINTS", "WEIGHTS"))
                owners = joints[::every][np.arange(len(points)), weights[::every].argmax(axis=1)]
                binds: Floats = np.tile(np.eye(4), (len(skin["joints"]), 1, 1))
                if "inverseBindMatrices" in skin:
                    binds = accessors.floats(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                for owner in np.unique(owners).astype(int).tolist():
                    if (bone := skin["joints"][owner]) in bones:
                        yield bone, points[owners == owner] @ binds[owner, :3, :3] + binds[owner, 3, :3]
                continue
            for carrier in (node, *tree.ancestors(node)):
                if carrier in bones:
                    yield carrier, points
                    break
                translation, rotation, scale = node_transform(nodes[carrier])
                points = quaternions.rotate(rotation, points * scale) + translation
