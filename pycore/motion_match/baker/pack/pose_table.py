"""Packs poses into 16 bits a number, and stores once what never changes."""

from collections.abc import Sequence

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.pack.manifest import StoredPoses
from motion_match.baker.takes.take import Take

_LARGEST = 32767
_STILL = 1e-5
"""Metres, or half-radians: a bone that changes by less is constant."""


def _keep_sign(rotations: Floats, reference: Floats) -> Floats:
    return quaternions.unflipped(
        quaternions.normalize(rotations.astype(np.float32)), reference.astype(np.float32)
    )


def pack_poses(takes: Sequence[Take]) -> tuple[StoredPoses, dict[str, bytes]]:
    """The manifest's `poses`, and the sections `constant_pose`, `poses` and `bone_scales`."""
    first = quaternions.normalize(takes[0].rotations[0])
    change = np.max([np.abs(_keep_sign(take.rotations, first) - first).max(axis=(0, 2)) for take in takes], 0)
    rotating = np.flatnonzero(change > _STILL)
    low = np.min([take.translations.min(axis=0) for take in takes], axis=0).astype(np.float64)
    high = np.max([take.translations.max(axis=0) for take in takes], axis=0).astype(np.float64)
    moving = np.flatnonzero((high - low).max(axis=1) > _STILL)
    middle, unit = (low + high) / 2, np.maximum(high - low, 1e-9) / (2 * _LARGEST)

    rows = []
    for take in takes:
        rotations = _keep_sign(take.rotations, first)[:, rotating] * _LARGEST
        translations = (take.translations[:, moving] - middle[moving]) / unit[moving]
        parts = [part.reshape(len(part), -1) for part in (rotations, translations) if part.size]
        rows += [np.rint(np.concatenate(parts, axis=1)).astype("<i2").tobytes()] if parts else []
    ranges = [(bone, middle[bone].tolist(), unit[bone].tolist()) for bone in moving.tolist()]
    scaling = sorted({bone for take in takes for bone in take.scales})
    scales = [
        np.stack([take.scales.get(bone, np.ones((len(take.yaws), 3))) for bone in scaling], axis=1)
        for take in takes
        if scaling
    ]
    layout = StoredPoses(rotating.tolist(), ranges, scaling)
    constant = np.concatenate([first, middle], axis=1).astype("<f4")
    return layout, {
        "constant_pose": constant.tobytes(),
        "poses": b"".join([*rows, bytes(2)]),
        "bone_scales": b"".join(each.astype("<f4").tobytes() for each in scales),
    }
