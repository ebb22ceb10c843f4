"""A glTF file's skeleton and clips."""

import re
from pathlib import Path
from typing import Literal

import numpy as np

from motion_match.assets import limits
from motion_match.assets.gltf.accessors import WIDTHS, Accessors
from motion_match.assets.gltf.document import PACKING_EXTENSIONS, Document, Json, checked_index
from motion_match.assets.gltf.flesh import read_flesh
from motion_match.assets.gltf.skeleton import find_skeleton
from motion_match.assets.model import Asset, Clip, Skeleton, Track, frame_rate
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats

_TARGETS: dict[str, Literal["translations", "rotations", "scales"]] = {
    "translation": "translations",
    "rotation": "rotations",
    "scale": "scales",
}
_Target = tuple[int, str] | None
_POINTER = re.compile(r"/nodes/(\d{1,9})/(\w+)")


def read_gltf(path: Path) -> Asset:
    document = Document(path)
    targets = _targets(document)
    names = unique_names((str(item.get("name") or "Animation") for item in document.items("animations")), "")
    skeleton, nodes, notes = find_skeleton(document, _animated(targets))
    _check_size(document)
    if packed := [name for name in PACKING_EXTENSIONS if name in document.items("extensionsRequired")]:
        notes.append(f"Godot 4.6 cannot import {packed[0]}. `motion-match prepare` writes a copy without it.")
    reader = _ClipReader(document, {node: bone for bone, node in enumerate(nodes)})
    return Asset(
        path=path,
        skeleton=skeleton,
        clips=tuple(reader.clip(index, name, targets[index]) for index, name in enumerate(names)),
        in_metres=True,
        has_mesh=any("mesh" in node for node in document.items("nodes")),
        sha256=document.sha256(),
        notes=tuple(notes),
        motion_scale=_motion_scale(document),
        flesh=read_flesh(
            document, {node: skeleton.names[b] for b, node in enumerate(nodes) if skeleton.joints[b]}
        ),
    )


def read_skeleton(document: Document) -> tuple[Skeleton, list[int]]:
    """The skeleton that `read_gltf` gives, and the node of each of its bones."""
    return find_skeleton(document, _animated(_targets(document)))[:2]


def _motion_scale(document: Document) -> float | None:
    """The editor's snapshot of a scene says what its Skeleton3D had."""
    extras = document.json.get("extras")
    scale = extras.get("motion_scale") if isinstance(extras, dict) else None
    return float(scale) if isinstance(scale, int | float) and 0 < scale < 1e9 else None


def _targets(document: Document) -> list[list[_Target]]:
    """For each channel of each animation."""
    with document.reading("animations"):
        return [[_target(document, c) for c in item["channels"]] for item in document.items("animations")]


def _check_size(document: Document) -> None:
    """From the counts alone, before any key is decoded."""
    values = 0
    with document.reading("animations"):
        for animation in document.items("animations"):
            for channel in animation["channels"]:
                sampler = _sampler(animation, channel)
                keys, output = (document.item("accessors", sampler[end]) for end in ("input", "output"))
                limits.check(document.path, keys["count"], limits.KEYS, "keys in one track")
                values += max(output["count"], 0) * WIDTHS[output["type"]]
        limits.check(document.path, values, limits.VALUES, "numbers to decode")


def _sampler(animation: Json, channel: Json) -> Json:
    samplers: list[Json] = animation["samplers"]
    return samplers[checked_index(channel["sampler"], len(samplers), "samplers")]


def _animated(targets: list[list[_Target]]) -> set[int]:
    return {target[0] for channels in targets for target in channels if target}


def _target(document: Document, channel: Json) -> _Target:
    """The node and property that a channel moves; None for morph weights, materials and the like."""
    target = channel["target"]
    node, name = target.get("node"), target["path"]
    if name == "pointer" and (
        match := _POINTER.fullmatch(target["extensions"]["KHR_animation_pointer"]["pointer"])
    ):
        node, name = int(match[1]), match[2]
    if node is None or name not in _TARGETS:
        return None
    return checked_index(node, len(document.items("nodes")), "nodes"), name


class _ClipReader:
    def __init__(self, document: Document, bone_of: dict[int, int]) -> None:
        self._document, self._bone_of = document, bone_of
        self._accessors = Accessors(document)
        self._times: dict[int, Floats] = {}

    def clip(self, index: int, name: str, targets: list[_Target]) -> Clip:
        animation = self._document.item("animations", index)
        tracks, duration = [], 0.0
        with self._document.reading(f'animations[{index}] ("{name}")'):
            for channel, target in zip(animation["channels"], targets, strict=True):
                sampler = _sampler(animation, channel)
                times = self._key_times(sampler["input"])
                if not len(times):
                    continue
                duration = max(duration, float(times[-1]))
                if target and target[0] in self._bone_of:
                    tracks.append(self._track(self._bone_of[target[0]], target[1], times, sampler))
        limits.check(self._document.path, duration, limits.SECONDS, f'seconds in the clip "{name}"')
        extras = animation.get("extras")
        loops = isinstance(extras, dict) and extras.get("loop") is True
        return Clip(name, duration, frame_rate(track.times for track in tracks), tuple(tracks), loops)

    def _key_times(self, index: int) -> Floats:
        if index not in self._times:
            times = self._accessors.floats(index)
            if times.shape[1] != 1 or (times[1:] < times[:-1]).any():
                raise ValueError(f"the key times in accessors[{index}] do not rise")
            self._times[index] = times[:, 0]
        return self._times[index]

    def _track(self, bone: int, name: str, times: Floats, sampler: Json) -> Track:
        interpolation = sampler.get("interpolation", "LINEAR")
        rows_a_key = {"STEP": 1, "LINEAR": 1, "CUBICSPLINE": 3}[interpolation]
        values = self._accessors.floats(sampler["output"])
        if values.shape != (len(times) * rows_a_key, 4 if name == "rotation" else 3):
            raise ValueError(f"accessors[{sampler['output']}] does not hold a {name} for each key")
        if rows_a_key == 3:
            values = values.reshape(len(times), 3, -1)
        if name == "rotation":
            keys = values[:, 1] if rows_a_key == 3 else values
            lengths = np.sqrt((keys * keys).sum(axis=1, keepdims=True))
            if lengths.min() < 1e-6:
                raise ValueError(f"accessors[{sampler['output']}] holds a rotation of zero length")
            keys /= lengths
        return Track(bone, _TARGETS[name], times, values, interpolation)
