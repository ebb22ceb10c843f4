"""Unit quaternions as numpy arrays of XYZW, over any leading axes, which broadcast."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motion_match.base import geometry

Floats = NDArray[np.floating[Any]]

IDENTITY: Floats = np.array([0.0, 0.0, 0.0, 1.0])


def _by_parts(formula: Callable[..., Any], *arrays: Floats) -> Floats:
    return np.stack(formula(*(np.moveaxis(array, -1, 0) for array in arrays)), axis=-1)


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    return _by_parts(geometry.multiply, a, b)


def inverse(q: Floats) -> Floats:
    return _by_parts(geometry.inverse, q)


def rotate(q: Floats, vectors: Floats) -> Floats:
    return _by_parts(geometry.rotate, q, vectors)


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


def swing(start: Floats, end: Floats) -> Floats:
    """The shortest rotation from one direction to another."""
    start, end = np.broadcast_arrays(normalize(start), normalize(end))
    scalar = 1 + np.sum(start * end, axis=-1, keepdims=True)
    any_normal = np.cross(start, np.eye(3)[np.argmin(np.abs(start), axis=-1)])
    axis = np.where(scalar < 1e-9, any_normal, np.cross(start, end))
    return normalize(np.concatenate([axis, scalar], axis=-1))


def angle_between(a: Floats, b: Floats) -> Floats:
    """Of two rotations."""
    return np.asarray(2 * np.arccos(np.clip(np.abs(np.sum(a * b, axis=-1)), 0, 1)))


def mean_rotation(rotations: Floats) -> Floats:
    """Over the first axis, whatever the signs of the"""
    return np.asarray(np.linalg.eigh(np.einsum("f...i,f...j->...ij", rotations, rotations))[1][..., -1])


def from_matrix(matrix: Floats) -> Floats:
    """Of one 3 by 3 matrix, which multiplies column vectors."""
    q = np.array(geometry.from_axes(*matrix.T))
    return -q if q[3] < 0 else q


def from_scaled_matrix(basis: Floats) -> tuple[Floats, Floats]:
    """The rotation and the scale of one basis."""
    scale = np.linalg.norm(basis, axis=0) * (-1 if np.linalg.det(basis) < 0 else 1)
    return from_matrix(basis / scale) if scale.all() else IDENTITY, scale


def to_matrix(q: Floats) -> Floats:
    """[..., 3, 3], for column vectors."""
    return rotate(q[..., None, :], np.eye(3)).swapaxes(-1, -2)


def to_vector(q: Floats) -> Floats:
    """The axis times the angle, the shorter way round."""
    q = np.where(q[..., 3:] < 0, -q, q)
    half = np.arctan2(np.linalg.norm(q[..., :3], axis=-1, keepdims=True), q[..., 3:])
    return np.asarray(2 * q[..., :3] / np.sinc(half / np.pi))


def from_vector(vectors: Floats) -> Floats:
    half = np.linalg.norm(vectors, axis=-1, keepdims=True) / 2
    return np.concatenate([vectors * np.sinc(half / np.pi) / 2, np.cos(half)], axis=-1)
