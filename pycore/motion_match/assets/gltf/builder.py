"""A GLB under construction: its JSON, and the binary chunk behind its accessors."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.gltf.accessors import COMPONENT_TYPES, WIDTHS
from motion_match.assets.gltf.document import BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK, Json
from motion_match.assets.model import Clip, Track
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, write_atomically

PATHS = {"translations": "translation", "rotations": "rotation", "scales": "scale"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
_CODES = {dtype: code for code, dtype in COMPONENT_TYPES.items()}
_TYPES = {width: name for name, width in WIDTHS.items()}


class Builder:
    def __init__(self, start: Json) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "Motion Match"}} | start
        self._data = bytearray()
        self._known: dict[tuple[object, ...], int] = {}

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def add_view(self, data: bytes | memoryview, **fields: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(data), **fields}
        self._data += data
        self._data += bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def add_accessor(
        self, rows: NDArray[Any], dtype: str = "<f4", *, target: int = 0, bounds: bool = False
    ) -> int:
        """Equal arrays, such as the key times of a clip, are stored once."""
        rows = np.asarray(rows, dtype).reshape(len(rows), -1)
        data = rows.tobytes()
        key = (data, dtype, rows.shape, target, bounds)
        if key not in self._known:
            accessor: Json = {
                "bufferView": self.add_view(data, target=target) if target else self.add_view(data),
                "componentType": _CODES[rows.dtype],
                "count": len(rows),
                "type": _TYPES[rows.shape[1]],
            }
            if bounds:
                accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
            self._known[key] = self.add("accessors", accessor)
        return self._known[key]

    def add_clip(self, clip: Clip, nodes: Sequence[int]) -> None:
        """`nodes` holds the node of each bone."""
        samplers: list[Json] = []
        channels: list[Json] = []
        for track in clip.tracks or [self._still_track(clip, nodes[0])]:
            target = {"node": nodes[track.bone], "path": PATHS[track.target]}
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append(
                {
                    "input": self.add_accessor(track.times, bounds=True),
                    "output": self.add_accessor(track.values.reshape(-1, track.values.shape[-1])),
                    "interpolation": track.interpolation,
                }
            )
        extras = {"extras": {"loop": True}} if clip.marked_as_loop else {}
        self.add("animations", {"name": clip.name, "samplers": samplers, "channels": channels, **extras})

    def save(self, path: StrPath) -> None:
        """Writes the file atomically."""
        document = self.json | {"buffers": [{"byteLength": len(self._data)}] if self._data else []}
        # glTF forbids empty arrays.
        text = json.dumps({key: part for key, part in document.items() if part != []}, separators=(",", ":"))
        chunks = [(JSON_CHUNK, text.encode() + b" " * (-len(text) % 4)), (BINARY_CHUNK, bytes(self._data))]
        size = 12 + sum(8 + len(data) for _, data in chunks if data)
        if size >= 2**32:
            raise MotionMatchError(
                f"{path}: a GLB holds 4 GB, and this needs {size:,} bytes. Write fewer clips."
            )
        parts = [struct.pack("<4sII", GLB_MAGIC, 2, size)]
        for kind, data in chunks:
            if data:
                parts += [struct.pack("<I4s", len(data), kind), data]
        write_atomically(path, parts)

    def _still_track(self, clip: Clip, node: int) -> Track:
        """An animation needs a channel, and its last key gives its length."""
        times = np.unique([0.0, clip.duration])
        rest = self.json["nodes"][node].get("rotation", [0, 0, 0, 1])
        return Track(0, "rotations", times, np.tile(rest, (len(times), 1)))
