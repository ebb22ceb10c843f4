"""Writes a skeleton, its clips and any skinned meshes as a binary glTF 2.0 file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.gltf.builder import INDEX_BUFFER, PATHS, VERTEX_BUFFER, Builder
from motion_match.assets.gltf.document import Json
from motion_match.assets.model import Clip, Skeleton
from motion_match.assets.quaternions import Floats
from motion_match.base.files import StrPath


@dataclass(frozen=True)
class Material:
    name: str
    color: tuple[float, float, float]
    """Linear RGB."""
    roughness: float = 0.5
    metallic: float = 0.0


@dataclass(frozen=True)
class Mesh:
    """Skinned triangles of one material, in the file's world space with the skeleton at rest."""

    positions: Floats
    normals: Floats
    triangles: NDArray[np.integer[Any]]
    """[triangles, 3], counter-clockwise from outside."""
    bones: NDArray[np.integer[Any]]
    """[vertices, 4] indices into the skeleton, each a joint unless its weight is zero."""
    weights: Floats
    material: Material


def write_glb(
    path: StrPath,
    skeleton: Skeleton,
    clips: Sequence[Clip],
    meshes: Sequence[Mesh] = (),
    motion_scale: float | None = None,
) -> None:
    """Writes the file atomically. The same arguments give the same bytes.

    The skeleton's joints become a skin even with no mesh, so that Godot imports them as a Skeleton3D.
    """
    builder = Builder({"nodes": _nodes(skeleton)})
    if motion_scale is not None:
        builder.json["extras"] = {"motion_scale": motion_scale}
    roots = np.flatnonzero(skeleton.parents < 0).tolist()
    if skeleton.joints.any():
        builder.add("skins", _skin(builder, skeleton))
    if meshes:
        primitives = [_primitive(builder, skeleton, mesh) for mesh in meshes]
        builder.add("meshes", {"name": "Body", "primitives": primitives})
        roots.append(builder.add("nodes", {"name": "Body", "mesh": 0, "skin": 0}))
    builder.json |= {"scene": 0, "scenes": [{"nodes": roots}]}
    for clip in clips:
        builder.add_clip(clip, range(len(skeleton.names)))
    builder.save(path)


def _nodes(skeleton: Skeleton) -> list[Json]:
    nodes: list[Json] = []
    for bone, name in enumerate(skeleton.names):
        rest = {path: getattr(skeleton.rest, target)[bone].tolist() for target, path in PATHS.items()}
        nodes.append({"name": name, **rest})
        if (parent := skeleton.parents[bone]) >= 0:
            nodes[parent].setdefault("children", []).append(bone)
    return nodes


def _skin(builder: Builder, skeleton: Skeleton) -> Json:
    # Each matrix is held transposed, which is glTF's column-major order.
    world = skeleton.rest_matrices()[skeleton.joints].swapaxes(1, 2)
    # A bone scaled to nothing has no inverse.
    inverses = np.tile(np.eye(4), (len(world), 1, 1))
    inverses[:, :3, :3] = np.linalg.pinv(world[:, :3, :3])
    inverses[:, 3:, :3] = -world[:, 3:, :3] @ inverses[:, :3, :3]
    return {
        "joints": np.flatnonzero(skeleton.joints).tolist(),
        "inverseBindMatrices": builder.add_accessor(inverses),
    }


def _material(material: Material) -> Json:
    return {
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": [*material.color, 1.0],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    }


def _primitive(builder: Builder, skeleton: Skeleton, mesh: Mesh) -> Json:
    joints = np.where(mesh.weights > 0, (np.cumsum(skeleton.joints) - 1)[mesh.bones], 0)
    return {
        "attributes": {
            "POSITION": builder.add_accessor(mesh.positions, target=VERTEX_BUFFER, bounds=True),
            "NORMAL": builder.add_accessor(mesh.normals, target=VERTEX_BUFFER),
            "JOINTS_0": builder.add_accessor(joints, "<u2", target=VERTEX_BUFFER),
            "WEIGHTS_0": builder.add_accessor(mesh.weights, target=VERTEX_BUFFER),
        },
        "indices": builder.add_accessor(mesh.triangles.ravel(), "<u4", target=INDEX_BUFFER),
        "material": builder.add("materials", _material(mesh.material)),
    }
