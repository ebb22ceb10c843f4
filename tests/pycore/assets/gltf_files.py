"""Small glTF files written straight from the specification, with none of our own writer."""

import base64
import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
_WIDTHS = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, nodes, *skins):
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in children]
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": roots}], "nodes": nodes}
        if skins:
            self.json["skins"] = [{"joints": joints} for joints in skins]

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data, **fields):
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **fields}
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, rows, dtype="f4", **fields):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        accessor = {"componentType": _TYPES[dtype], "count": len(rows), "type": _WIDTHS[rows.shape[1]]}
        return self.add("accessors", {"bufferView": self.view(rows.tobytes()), **accessor, **fields})

    def clip(self, name, *channels):
        """Each channel is a node, a path, times, values or their accessor, and perhaps an interpolation."""
        animation = {"samplers": [], "channels": []} | ({"name": name} if name else {})
        for index, (node, path, times, values, *interpolation) in enumerate(channels):
            output = values if isinstance(values, int) else self.accessor(values)
            keys = self.accessor(times, min=[min(times)], max=[max(times)])
            kind = {"interpolation": interpolation[0]} if interpolation else {}
            animation["samplers"].append({"input": keys, "output": output, **kind})
            animation["channels"].append({"sampler": index, "target": {"node": node, "path": path}})
        self.add("animations", animation)
        return self

    def save(self, path, uri=None):
        buffer = {"byteLength": len(self.data)}
        if path.suffix == ".gltf":
            buffer["uri"] = (
                uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
            )
        text = json.dumps(self.json | {"buffers": [buffer]}).encode()
        if path.suffix == ".glb":
            text += b" " * (-len(text) % 4)
            body = struct.pack("<I4s", len(text), b"JSON") + text
            body += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
            text = struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
        path.write_bytes(text)
        return path


def leg(*, skinned=True):
    """An armature, turned and scaled as Mixamo's is, over a hip, a knee and a foot."""
    turned = Rotation.from_euler("x", 90, degrees=True).as_quat().tolist()
    nodes = [
        {"name": "Armature", "children": [1], "rotation": turned, "scale": [0.01] * 3},
        {"name": "rig:Hip", "children": [2], "translation": [0, 0, -100]},
        {"name": "rig:Knee", "children": [3], "translation": [0, 0, 50]},
        {"name": "rig:Foot", "translation": [0, 0, 45]},
    ]
    return Gltf(nodes, [1, 2, 3]) if skinned else Gltf(nodes)


def swinging_leg(**options):
    turns = Rotation.from_euler("x", [[0], [40], [-20]], degrees=True).as_quat()
    return leg(**options).clip(
        "Swing", (1, "rotation", [0, 0.5, 1], turns), (2, "rotation", [0, 0.5, 1], turns)
    )


def world_positions(skeleton, poses):
    """[..., bones, 3], by 4 x 4 matrices."""
    matrices = np.tile(np.eye(4), (*poses.translations.shape[:-1], 1, 1))
    turns = Rotation.from_quat(poses.rotations.reshape(-1, 4)).as_matrix()
    matrices[..., :3, :3] = turns.reshape(*matrices.shape[:-2], 3, 3) * poses.scales[..., None, :]
    matrices[..., :3, 3] = poses.translations
    for bone, parent in enumerate(skeleton.parents):
        if parent >= 0:
            matrices[..., bone, :, :] = matrices[..., parent, :, :] @ matrices[..., bone, :, :]
    return matrices[..., :3, 3]


def played(asset, times, clip=0):
    """Each bone's world positions at the times, by name."""
    poses = asset.clips[clip].sample(asset.skeleton, np.array(times, float))
    return dict(zip(asset.skeleton.names, world_positions(asset.skeleton, poses).swapaxes(0, 1), strict=True))
