"""Writes a skeleton, its clips and any skinned meshes as a binary glTF 2.0 file."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets import quaternions
from motion_match.assets.model import Clip, Skeleton
from motion_match.assets.quaternions import Floats
from motion_match.errors import MotionMatchError
from motion_match.files import StrPath, write_atomically

_COMPONENT_TYPES = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_PATHS = {"translations": "translation", "rotations": "rotation", "scales": "scale"}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963

Json = dict[str, Any]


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


def write_glb(path: StrPath, skeleton: Skeleton, clips: Sequence[Clip], meshes: Sequence[Mesh] = ()) -> None:
    """Writes the file atomically. The same arguments give the same bytes.

    The skeleton's joints become a skin even with no mesh, so that Godot imports them as a Skeleton3D.
    """
    buffer = _Buffer()
    nodes = _nodes(skeleton)
    roots = np.flatnonzero(skeleton.parents < 0).tolist()
    document: Json = {"asset": {"version": "2.0", "generator": "Motion Match"}, "nodes": nodes}
    if skeleton.joints.any():
        document["skins"] = [_skin(buffer, skeleton)]
    if meshes:
        document["materials"] = [_material(mesh.material) for mesh in meshes]
        primitives = [_primitive(buffer, skeleton, mesh, index) for index, mesh in enumerate(meshes)]
        document["meshes"] = [{"name": "Body", "primitives": primitives}]
        roots.append(len(nodes))
        nodes.append({"name": "Body", "mesh": 0, "skin": 0})
    document |= {
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "animations": [_animation(buffer, skeleton, clip) for clip in clips],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}] if buffer.data else [],
    }
    # glTF forbids empty arrays.
    text = json.dumps({key: value for key, value in document.items() if value != []}, separators=(",", ":"))
    chunks = [(b"JSON", text.encode() + b" " * (-len(text) % 4)), (b"BIN\0", bytes(buffer.data))]
    size = 12 + sum(8 + len(data) for _, data in chunks if data)
    if size >= 2**32:
        raise MotionMatchError(f"{path}: a GLB holds 4 GB, and this needs {size:,} bytes. Write fewer clips.")
    parts = [struct.pack("<4sII", b"glTF", 2, size)]
    for kind, data in chunks:
        if data:
            parts += [struct.pack("<I4s", len(data), kind), data]
    write_atomically(path, parts)


class _Buffer:
    """The binary chunk and its accessors. Equal arrays, such as the key times of a clip, are stored once."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self._known: dict[tuple[object, ...], int] = {}

    def add(self, rows: NDArray[Any], dtype: str = "<f4", *, target: int = 0, bounds: bool = False) -> int:
        rows = np.asarray(rows, dtype).reshape(len(rows), -1)
        data = rows.tobytes()
        key = (data, dtype, rows.shape, target, bounds)
        if key not in self._known:
            self._known[key] = len(self.accessors)
            view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
            accessor = {
                "bufferView": len(self.views),
                "componentType": _COMPONENT_TYPES[dtype],
                "count": len(rows),
                "type": _ELEMENT_TYPES[rows.shape[1]],
            }
            if bounds:
                accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self.accessors.append(accessor)
            self.views.append(view | {"target": target} if target else view)
            self.data += data + bytes(-len(data) % 4)
        return self._known[key]


def _nodes(skeleton: Skeleton) -> list[Json]:
    nodes: list[Json] = []
    for bone, name in enumerate(skeleton.names):
        rest = {path: getattr(skeleton.rest, target)[bone].tolist() for target, path in _PATHS.items()}
        nodes.append({"name": name, **rest})
        if (parent := skeleton.parents[bone]) >= 0:
            nodes[parent].setdefault("children", []).append(bone)
    return nodes


def _skin(buffer: _Buffer, skeleton: Skeleton) -> Json:
    rest = skeleton.rest
    # Each matrix is held transposed, which is glTF's column-major order.
    world = np.tile(np.eye(4), (len(skeleton.names), 1, 1))
    world[:, :3, :3] = quaternions.rotate(rest.rotations[:, None], np.eye(3)) * rest.scales[:, :, None]
    world[:, 3, :3] = rest.translations
    for bone, parent in enumerate(skeleton.parents):
        if parent >= 0:
            world[bone] = world[bone] @ world[parent]
    world = world[skeleton.joints]
    # A bone scaled to nothing has no inverse.
    inverses = np.tile(np.eye(4), (len(world), 1, 1))
    inverses[:, :3, :3] = np.linalg.pinv(world[:, :3, :3])
    inverses[:, 3:, :3] = -world[:, 3:, :3] @ inverses[:, :3, :3]
    return {"joints": np.flatnonzero(skeleton.joints).tolist(), "inverseBindMatrices": buffer.add(inverses)}


def _material(material: Material) -> Json:
    return {
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": [*material.color, 1.0],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    }


def _primitive(buffer: _Buffer, skeleton: Skeleton, mesh: Mesh, material: int) -> Json:
    joints = np.where(mesh.weights > 0, (np.cumsum(skeleton.joints) - 1)[mesh.bones], 0)
    return {
        "attributes": {
            "POSITION": buffer.add(mesh.positions, target=_VERTEX_BUFFER, bounds=True),
            "NORMAL": buffer.add(mesh.normals, target=_VERTEX_BUFFER),
            "JOINTS_0": buffer.add(joints, "<u2", target=_VERTEX_BUFFER),
            "WEIGHTS_0": buffer.add(mesh.weights, target=_VERTEX_BUFFER),
        },
        "indices": buffer.add(mesh.triangles.ravel(), "<u4", target=_INDEX_BUFFER),
        "material": material,
    }


def _animation(buffer: _Buffer, skeleton: Skeleton, clip: Clip) -> Json:
    samplers: list[Json] = []
    channels: list[Json] = []

    def add(bone: int, target: str, times: Floats, values: Floats, interpolation: str) -> None:
        channels.append({"sampler": len(samplers), "target": {"node": bone, "path": _PATHS[target]}})
        keys = {"input": buffer.add(times, bounds=True), "output": buffer.add(values)}
        samplers.append({**keys, "interpolation": interpolation})

    for track in clip.tracks:
        values = track.values.reshape(-1, track.values.shape[-1])
        add(track.bone, track.target, track.times, values, track.interpolation)
    if not clip.tracks:
        # An animation needs a channel, and its last key gives its length.
        times = np.unique([0.0, clip.duration])
        add(0, "rotations", times, np.tile(skeleton.rest.rotations[0], (len(times), 1)), "LINEAR")
    return {"name": clip.name, "samplers": samplers, "channels": channels}
