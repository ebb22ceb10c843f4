"""What every animation file is read to, in the file's own units and axes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats


@dataclass(frozen=True)
class Poses:
    """Bone transforms in parent space, shaped [..., bones, 3 or 4]."""

    translations: Floats
    rotations: Floats
    scales: Floats


@dataclass(frozen=True)
class Skeleton:
    """Bones with unique names, each after its parent.

    The nodes above a skin's joints (an armature, an axis conversion) are included, so that composing from the
    top gives the file's world space. `joints` tells them apart.
    """

    names: tuple[str, ...]
    parents: NDArray[np.int32]
    """-1 for a bone with no parent."""
    rest: Poses
    joints: NDArray[np.bool_]
    """True for what Godot imports as a bone of the Skeleton3D; with no skin, for the nodes that move."""

    def rest_matrices(self) -> Floats:
        """[bones, 4, 4]: from each bone's space to the file's, for column vectors."""
        world = np.tile(np.eye(4), (len(self.names), 1, 1))
        world[:, :3, :3] = quaternions.to_matrix(self.rest.rotations) * self.rest.scales[:, None, :]
        world[:, :3, 3] = self.rest.translations
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                world[bone] = world[parent] @ world[bone]
        return world


@dataclass(frozen=True)
class Track:
    """The keys of one property of one bone, as glTF defines them."""

    bone: int
    target: Literal["translations", "rotations", "scales"]
    times: Floats
    values: Floats
    """[keys, 3 or 4]; for CUBICSPLINE, [keys, 3, 3 or 4]: in-tangent, value, out-tangent."""
    interpolation: Literal["STEP", "LINEAR", "CUBICSPLINE"] = "LINEAR"

    def sample(self, times: Floats) -> Floats:
        """Before the first key and after the last, the value holds."""
        last = len(self.times) - 1
        # Keys are often float32, so one may lie a hair after the time that it was authored at.
        slack = 1e-5 if self.interpolation == "STEP" else 0.0
        before = np.clip(np.searchsorted(self.times, times + slack, side="right") - 1, 0, last)
        if self.interpolation == "STEP":
            return self.values[before]
        after = np.minimum(before + 1, last)
        span = self.times[after] - self.times[before]
        t = np.clip((times - self.times[before]) / np.where(span > 0, span, np.inf), 0, 1)[:, None]
        a, b = self.values[before], self.values[after]
        if self.interpolation == "LINEAR":
            return quaternions.slerp(a, b, t[:, 0]) if self.target == "rotations" else a + (b - a) * t
        ease = t * t * (3 - 2 * t)
        slopes = span[:, None] * t * (1 - t) * ((1 - t) * a[:, 2] - t * b[:, 0])
        value: Floats = a[:, 1] + (b[:, 1] - a[:, 1]) * ease + slopes
        return quaternions.normalize(value) if self.target == "rotations" else value


@dataclass(frozen=True)
class Clip:
    name: str
    duration: float
    frame_rate: float
    """Keys a second, as authored."""
    tracks: tuple[Track, ...]
    marked_as_loop: bool = False
    """By its file, apart from its name."""
    library: str = ""
    """In a scene, the animation library that its name starts with."""

    def sample(self, skeleton: Skeleton, times: Floats) -> Poses:
        """One pose a time. What has no track stays at rest."""
        arrays = {
            target: np.repeat(getattr(skeleton.rest, target)[None], len(times), axis=0)
            for target in ("translations", "rotations", "scales")
        }
        for track in self.tracks:
            arrays[track.target][:, track.bone] = track.sample(times)
        return Poses(**arrays)


@dataclass(frozen=True)
class Asset:
    path: Path
    skeleton: Skeleton
    clips: tuple[Clip, ...]
    """With unique names. A BVH file's one clip is named after the file."""
    in_metres: bool
    """Whether the format fixes units and up axis (metres, +Y), as glTF and Godot's FBX import do."""
    has_mesh: bool
    sha256: str
    """Of the file and of those that it refers to, as `assets.source_hash` gives it."""
    notes: tuple[str, ...] = ()
    """What was odd about the file and how it was read, as sentences for the user."""
    bare: bool = False
    """Whether the file has animations alone. Until `on_a_skeleton` finds it one, its bones are only names."""
    motion_scale: float | None = None
    """What its Skeleton3D multiplies position tracks by, if it came from one. Its own clips have been."""
    flesh: Mapping[str, Floats] = field(default_factory=dict)
    """By bone: 26 points on the outline of the mesh that it carries, in its own space."""


def frame_rate(times: Iterable[Floats]) -> float:
    """From the track with the most keys. Exporters drop some keys and add others, so the usual gap tells."""
    gaps = np.diff(max(times, key=len, default=np.zeros(0)))
    gaps = gaps[gaps > 1e-4]
    if len(gaps) < 2:
        return 30.0
    usual = np.percentile(gaps, 50, method="lower")
    rate = float(1 / gaps[np.abs(gaps - usual) < 0.1 * usual].mean())
    if rate < 10:  # A few hand-set keys, with curves between them: no frames at all.
        return 30.0
    return float(round(rate)) if abs(rate - round(rate)) < 5e-4 * rate else rate
