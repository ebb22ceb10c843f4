"""Unit quaternions as numpy arrays of XYZW, over any leading axes, which broadcast."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]

IDENTITY: Floats = np.array([0.0, 0.0, 0.0, 1.0])


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    ax, ay, az, aw = np.moveaxis(a, -1, 0)
    bx, by, bz, bw = np.moveaxis(b, -1, 0)
    return np.stack(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ],
        axis=-1,
    )


def inverse(q: Floats) -> Floats:
    return np.concatenate([-q[..., :3], q[..., 3:]], axis=-1)


def rotate(q: Floats, vectors: Floats) -> Floats:
    twice = 2 * np.cross(q[..., :3], vectors)
    return np.asarray(vectors + q[..., 3:] * twice + np.cross(q[..., :3], twice))


def normalize(vectors: Floats) -> Floats:
    """Quaternions or vectors at unit length. Zero stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20))


def unflipped(rotations: Floats, reference: Floats) -> Floats:
    """Each of a sequence on the side of the one before it, and the first on that of `reference`."""
    before = np.concatenate([reference[None], rotations[:-1]])
    flips = np.cumsum(np.sum(rotations * before, axis=-1, keepdims=True) < 0, axis=0)
    return np.where(flips % 2, -rotations, rotations)


def from_axis_angle(axis: ArrayLike, angles: ArrayLike) -> Floats:
    half = np.asarray(angles)[..., None] / 2
    vector = np.asarray(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def from_yaw(yaws: ArrayLike) -> Floats:
    """Positive yaw turns +Z toward +X."""
    return from_axis_angle([0, 1, 0], yaws)


def slerp(a: Floats, b: Floats, fractions: ArrayLike) -> Floats:
    """Along the shorter arc. `fractions` has the leading axes of `a` and `b`."""
    t = np.asarray(fractions)[..., None]
    cosine = np.sum(a * b, axis=-1, keepdims=True)
    angle = np.arccos(np.clip(np.abs(cosine), 0, 1)) / np.pi
    # sin(t x) / x is t sinc(t x), which stays finite as the angle vanishes.
    return normalize(
        a * (1 - t) * np.sinc((1 - t) * angle) + np.where(cosine < 0, -b, b) * t * np.sinc(t * angle)
    )


def from_matrix(matrices: Floats) -> Floats:
    """The rotation nearest to each [..., 3, 3] matrix, which multiplies column vectors."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrices, (-2, -1), (0, 1))
    # For an exact rotation this is 4 q q^T - 1, whose leading eigenvector is q.
    products = np.array(
        [
            [xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, yy - xx - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, zz - xx - yy, yx - xy],
            [zy - yz, xz - zx, yx - xy, xx + yy + zz],
        ]
    )
    q = np.linalg.eigh(np.moveaxis(products, (0, 1), (-2, -1))).eigenvectors[..., -1]
    return np.where(q[..., 3:] < 0, -q, q)


def to_matrix(q: Floats) -> Floats:
    """[..., 3, 3], for column vectors."""
    return rotate(q[..., None, :], np.eye(3)).swapaxes(-1, -2)
