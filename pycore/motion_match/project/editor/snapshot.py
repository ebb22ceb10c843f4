"""Writes a scene's skeleton and animations, as the editor dumped them, as GLB files that any bake reads.

The dump is a line of JSON and then float32 keys, laid out as an Animation holds them. snapshot.gd writes it.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.glb_writer import Material, Mesh, write_glb
from motion_match.assets.model import Clip, Poses, Skeleton, Track
from motion_match.base.files import write_atomically

RECORD = "snapshot.json"
_TARGETS: dict[int, Any] = {1: "translations", 2: "rotations", 3: "scales"}  # By Animation.TrackType.


def write_snapshot(dump: Path, folder: Path) -> list[Path]:
    """Returns a file for each animation library. The first is the model."""
    line, _, data = dump.read_bytes().partition(b"\n")
    header, keys = json.loads(line), np.frombuffer(data, "<f4")
    skeleton = _skeleton(header["bones"])
    write_atomically(folder / ".gdignore", [])
    files: list[Path] = []
    for library in header["libraries"]:
        stem = re.sub(r"[^\w .-]", "_", library["name"] or header["name"]).strip(". ") or "library"
        while any(file.stem.casefold() == stem.casefold() for file in files):
            stem += "_"
        clips = [_clip(clip, keys) for clip in library["clips"]]
        meshes = [_stand_in(skeleton, header["flesh"])] if header["has_mesh"] and not files else []
        files.append(folder / f"{stem}.glb")
        write_glb(files[-1], skeleton, clips, meshes, header.get("motion_scale"))
    write_atomically(folder / RECORD, [json.dumps(header["record"]).encode(), b"\n"])
    return files


def _skeleton(bones: list[dict[str, Any]]) -> Skeleton:
    rest = np.array([bone["rest"] for bone in bones], float)
    return Skeleton(
        names=tuple(bone["name"] for bone in bones),
        parents=np.array([bone["parent"] for bone in bones], np.int32),
        rest=Poses(rest[:, :3], rest[:, 3:7], rest[:, 7:]),
        joints=np.array([bone["joint"] for bone in bones]),
    )


def _clip(clip: dict[str, Any], keys: NDArray[np.float32]) -> Clip:
    duration, tracks = float(np.float32(clip["length"])), []
    for bone, kind, first, count, steps, unit in clip["tracks"]:
        rows = keys[first : first + count].reshape(-1, 6 if kind == 2 else 5).astype(float)
        track = Track(bone, _TARGETS[kind], rows[:, 0], rows[:, 2:] * unit, "STEP" if steps else "LINEAR")
        # glTF has no length but that of the keys.
        times = track.times[(track.times >= 0) & (track.times < duration - 1e-4)]
        times = np.append(times, duration)
        tracks.append(Track(bone, track.target, times, track.sample(times), track.interpolation))
    return Clip(clip["name"], duration, 30, tuple(tracks), clip["loops"])


def _stand_in(skeleton: Skeleton, flesh: list[list[float]]) -> Mesh:
    """A bake reads where a mesh's vertices are and which bones carry them, and nothing else of it."""
    rows = np.array(
        [row for row in flesh if skeleton.joints[int(row[0])]]
        or [[int(skeleton.joints.argmax()), 0, 0, 0]] * 3
    )
    bones = rows[:, 0].astype(int)
    rests = skeleton.rest_matrices()[bones]
    points = (rests[:, :3, :3] @ rows[:, 1:, None])[..., 0] + rests[:, :3, 3] if flesh else np.zeros((3, 3))
    normals, weights = np.tile([0.0, 1, 0], (len(rows), 1)), np.tile([1.0, 0, 0, 0], (len(rows), 1))
    corners = np.arange(3)[None] % len(rows)
    return Mesh(points, normals, corners, np.tile(bones[:, None], 4), weights, Material("none", (0, 0, 0)))
