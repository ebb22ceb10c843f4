"""The mannequin's body: pale lofted shells over a dark core, with ball joints, like a lay figure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.glb_writer import Material, Mesh
from motion_match.assets.quaternions import Floats
from tools.mannequin import rig
from tools.mannequin.curves import ease, hermite

SHELL = Material("Shell", (0.70, 0.68, 0.63), roughness=0.42)
CORE = Material("Core", (0.022, 0.05, 0.085), roughness=0.36)

_AROUND = 24

Section = tuple[float, float, float, float, float]
"""A place along an axis, then the ellipse's centre and half-size there, on each of the other two axes."""


@dataclass(frozen=True)
class _Part:
    material: Material
    grid: Floats
    """[rings, around, 3], closed at both ends."""
    bones: Sequence[tuple[str, float]]
    """Each bone, and the height from which it takes over from the one before."""


def build() -> list[Mesh]:
    left = _arm() + _leg()
    right = [
        replace(
            part,
            grid=part.grid[:, ::-1] * [-1, 1, 1],
            bones=[(name.replace("Left", "Right"), height) for name, height in part.bones],
        )
        for part in left
    ]
    parts = _trunk() + _head() + left + right
    return [_join([part for part in parts if part.material is material]) for material in (SHELL, CORE)]


def _trunk() -> list[_Part]:
    pelvis = [
        (0.845, 0, 0.030, -0.008, 0.045),
        (0.880, 0, 0.085, -0.012, 0.085),
        (0.935, 0, 0.143, -0.014, 0.108),
        (0.985, 0, 0.153, -0.008, 0.104),
        (1.040, 0, 0.138, 0.000, 0.092),
    ]
    waist = [
        (0.99, 0, 0.120, 0.000, 0.080),
        (1.06, 0, 0.122, 0.003, 0.083),
        (1.11, 0, 0.118, 0.006, 0.082),
        (1.18, 0, 0.124, 0.006, 0.086),
        (1.27, 0, 0.125, 0.000, 0.085),
    ]
    chest = [
        (1.165, 0, 0.128, 0.006, 0.092),
        (1.230, 0, 0.145, 0.006, 0.106),
        (1.310, 0, 0.163, 0.005, 0.120),
        (1.380, 0, 0.170, -0.004, 0.114),
        (1.435, 0, 0.160, -0.017, 0.088),
        (1.470, 0, 0.118, -0.024, 0.068),
        (1.500, 0, 0.062, -0.027, 0.053),
    ]
    neck = [(1.46, 0, 0.052, -0.024, 0.052), (1.53, 0, 0.043, -0.014, 0.046), (1.60, 0, 0.046, -0.004, 0.048)]
    spine = [("Hips", 0.0), ("Spine", 1.06), ("Chest", 1.15), ("UpperChest", 1.27)]
    return [
        _Part(SHELL, _loft("y", pelvis, 0.012, 2.3), spine[:1]),
        _Part(CORE, _loft("y", waist, 0.02, 2.3), spine),
        _Part(SHELL, _loft("y", chest, 0.012, 2.4), [("Chest", 0.0), spine[3]]),
        _Part(CORE, _loft("y", neck, 0.01), [("UpperChest", 0.0), ("Neck", 1.49), ("Head", 1.58)]),
        _Part(CORE, _ball((0, 1.345, 0.114), (0.026, 0.026, 0.012)), [("UpperChest", 0.0)]),
    ]


def _head() -> list[_Part]:
    skull = [
        (1.535, 0, 0.026, 0.058, 0.026),
        (1.560, 0, 0.050, 0.036, 0.058),
        (1.600, 0, 0.067, 0.016, 0.084),
        (1.642, 0, 0.076, 0.007, 0.095),
        (1.675, 0, 0.077, 0.004, 0.097),
    ]
    visor = [
        (1.628, 0, 0.060, 0.040, 0.064),
        (1.650, 0, 0.069, 0.040, 0.070),
        (1.672, 0, 0.064, 0.038, 0.067),
    ]
    return [
        _Part(SHELL, _loft("y", skull, (0.012, 0.075), 2.1), [("Head", 0.0)]),
        _Part(CORE, _loft("y", visor, 0.007, 2.3), [("Head", 0.0)]),
    ]


def _arm() -> list[_Part]:
    y, z = rig.JOINTS["LeftUpperArm"][1:]
    upper = [
        (0.195, y + 0.004, 0.052, z, 0.054),
        (0.245, y + 0.004, 0.053, z, 0.054),
        (0.310, y, 0.044, z + 0.002, 0.049),
        (0.370, y, 0.041, z + 0.002, 0.046),
        (0.438, y, 0.035, z, 0.037),
    ]
    lower = [
        (0.500, y, 0.035, z, 0.037),
        (0.550, y, 0.038, z, 0.042),
        (0.630, y, 0.029, z, 0.034),
        (0.698, y, 0.021, z, 0.027),
    ]
    palm = [
        (0.740, y, 0.018, z, 0.028),
        (0.775, y - 0.002, 0.019, z, 0.040),
        (0.810, y - 0.003, 0.015, z, 0.042),
    ]
    parts = [
        _Part(CORE, _ball(rig.JOINTS["LeftUpperArm"] - [0.008, 0, 0], 0.053), [("LeftShoulder", 0.0)]),
        _Part(SHELL, _loft("x", upper, (0.03, 0.012)), [("LeftUpperArm", 0.0)]),
        _Part(CORE, _ball(rig.JOINTS["LeftLowerArm"], 0.035), [("LeftLowerArm", 0.0)]),
        _Part(SHELL, _loft("x", lower, 0.01), [("LeftLowerArm", 0.0)]),
        _Part(CORE, _ball(rig.JOINTS["LeftHand"], 0.023), [("LeftHand", 0.0)]),
        _Part(SHELL, _loft("x", palm, 0.012, 2.6), [("LeftHand", 0.0)]),
    ]
    # The hand has no bones of its own, so it is half closed: loose for a walk, near enough a fist for a run.
    for across, size in ((0.030, 0.95), (0.010, 1.0), (-0.010, 0.95), (-0.029, 0.8)):
        curl = np.array([(0, 0, 0), (0.034, -0.016, 0), (0.040, -0.044, 0), (0.024, -0.062, 0)]) * size
        parts.append(
            _Part(SHELL, _digit(curl + np.array([0.808, y - 0.002, z + across]), 0.0105), [("LeftHand", 0.0)])
        )
    thumb = np.array(
        [(0.752, -0.006, 0.020), (0.775, -0.022, 0.042), (0.802, -0.036, 0.048), (0.822, -0.043, 0.045)]
    )
    return [*parts, _Part(SHELL, _digit(thumb + np.array([0, y, z]), 0.012), [("LeftHand", 0.0)])]


def _leg() -> list[_Part]:
    x = float(rig.JOINTS["LeftUpperLeg"][0])
    thigh = [
        (0.545, x, 0.051, 0.012, 0.054),
        (0.620, x, 0.060, 0.014, 0.065),
        (0.730, x + 0.002, 0.074, 0.012, 0.081),
        (0.800, x + 0.003, 0.078, 0.006, 0.086),
        (0.850, x + 0.002, 0.077, 0.002, 0.084),
    ]
    shin = [
        (0.118, x, 0.029, -0.001, 0.033),
        (0.190, x, 0.033, -0.002, 0.037),
        (0.290, x, 0.047, -0.007, 0.053),
        (0.370, x, 0.053, -0.006, 0.060),
        (0.458, x, 0.047, 0.008, 0.050),
    ]
    foot = [
        (-0.040, x, 0.031, 0.036, 0.036),
        (0.005, x, 0.035, 0.043, 0.043),
        (0.050, x, 0.039, 0.039, 0.039),
        (0.095, x, 0.044, 0.029, 0.029),
        (0.130, x, 0.046, 0.023, 0.023),
    ]
    toes = [
        (0.150, x, 0.046, 0.022, 0.022),
        (0.172, x - 0.002, 0.043, 0.019, 0.019),
        (0.190, x - 0.005, 0.035, 0.015, 0.015),
    ]
    return [
        _Part(CORE, _ball(rig.JOINTS["LeftUpperLeg"] - [0.003, 0.005, 0], 0.074), [("LeftUpperLeg", 0.0)]),
        _Part(SHELL, _loft("y", thigh, (0.03, 0.075)), [("LeftUpperLeg", 0.0)]),
        _Part(CORE, _ball(rig.JOINTS["LeftLowerLeg"], 0.049), [("LeftLowerLeg", 0.0)]),
        _Part(SHELL, _loft("y", shin, (0.018, 0.028)), [("LeftLowerLeg", 0.0)]),
        _Part(CORE, _ball(rig.JOINTS["LeftFoot"], 0.032), [("LeftFoot", 0.0)]),
        _Part(SHELL, _loft("z", foot, (0.026, 0.008), 2.7), [("LeftFoot", 0.0)]),
        _Part(
            CORE, _ball(rig.JOINTS["LeftToes"] - [0, 0.003, 0], (0.043, 0.021, 0.021)), [("LeftToes", 0.0)]
        ),
        _Part(SHELL, _loft("z", toes, (0.006, 0.016), 2.7), [("LeftToes", 0.0)]),
    ]


def _spline(points: Floats, between: int) -> Floats:
    """Rows along a Catmull-Rom curve through the given ones."""
    slopes = np.gradient(points, axis=0)
    u = np.arange(between)[:, None, None] / between
    spans = hermite(u, points[:-1], slopes[:-1], points[1:], slopes[1:])
    return np.concatenate([*spans.transpose(1, 0, 2), points[-1:]])


def _loft(
    axis: str, sections: Sequence[Section], caps: float | tuple[float, float], squareness: float = 2
) -> Floats:
    """A surface through superellipses, rounded off at each end over the depth in `caps`."""
    rings = _spline(np.array(sections), 3)
    angles = np.linspace(0, np.pi / 2, 6)[1:]
    ends = []
    for ring, depth in zip(rings[[0, -1]], np.broadcast_to(caps, 2) * [-1, 1], strict=True):
        cap = np.tile(ring, (len(angles), 1))
        cap[:, 0] += depth * np.sin(angles)
        cap[:, 2::2] *= np.cos(angles)[:, None]
        ends.append(cap)
    along, a, a_size, b, b_size = np.concatenate([ends[0][::-1], rings, ends[1]]).T[..., None]
    turn = np.arange(_AROUND) * 2 * np.pi / _AROUND
    radius = (np.abs(np.cos(turn)) ** squareness + np.abs(np.sin(turn)) ** squareness) ** (-1 / squareness)
    a, b = a + a_size * radius * np.cos(turn), b + b_size * radius * np.sin(turn) * (-1 if axis == "y" else 1)
    columns = {"x": (along, a, b), "y": (a, along, b), "z": (a, b, along)}[axis]
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


def _ball(centre: Floats | Sequence[float], radii: float | Sequence[float]) -> Floats:
    up, turn = np.meshgrid(np.linspace(-np.pi / 2, np.pi / 2, 11), np.arange(16) * np.pi / 8, indexing="ij")
    unit = np.stack([np.cos(up) * np.cos(turn), np.sin(up), -np.cos(up) * np.sin(turn)], axis=-1)
    return np.asarray(np.asarray(centre) + unit * radii)


def _digit(points: Floats, radius: float) -> Floats:
    """A round-ended tube, along a curve that never points along Z."""
    line = _spline(points, 2)
    along = quaternions.normalize(np.gradient(line, axis=0))
    rows = [0, 0, *range(len(line)), -1, -1]
    out = np.array([-1, -0.7, *np.zeros(len(line)), 0.7, 1])[:, None]
    line, along = line[rows] + along[rows] * out * radius, along[rows]
    a = quaternions.normalize(np.cross([0, 0, 1], along))
    turn = (np.arange(8) * np.pi / 4)[:, None]
    ring = a[:, None] * np.cos(turn) + np.cross(along, a)[:, None] * np.sin(turn)
    return np.asarray(line[:, None] + ring * radius * np.sqrt(1 - out**2)[:, None])


def _join(parts: list[_Part]) -> Mesh:
    positions, triangles, bones, weights = [], [], [], []
    count = 0
    for part in parts:
        rings, around, _ = part.grid.shape
        points = np.concatenate([part.grid[0, :1], *part.grid[1:-1], part.grid[-1, :1]])
        # The first and last rings are each one vertex.
        index = np.clip(np.arange(rings * around).reshape(rings, around) - around + 1, 0, len(points) - 1)
        beside = np.roll(index, -1, axis=1)
        lower = np.stack([index[1:-1], beside[1:-1], beside[2:]], axis=-1)
        upper = np.stack([index[:-2], beside[1:-1], index[1:-1]], axis=-1)
        triangles.append(count + np.concatenate([lower, upper]).reshape(-1, 3))
        taken = [ease((points[:, 1] - height) / 0.1 + 0.5) for _, height in part.bones[1:]]
        shares = -np.diff([np.ones(len(points)), *taken, *np.zeros((4 - len(taken), len(points)))], axis=0).T
        weights.append(shares)
        bones.append(np.tile(np.resize([rig.INDEX[name] for name, _ in part.bones], 4), (len(points), 1)))
        positions.append(points)
        count += len(points)
    points, faces = np.concatenate(positions), np.concatenate(triangles)
    a, b, c = points[faces].transpose(1, 0, 2)
    normals = np.zeros_like(points)
    np.add.at(normals, faces, np.cross(b - a, c - a)[:, None])
    normals = quaternions.normalize(normals)
    return Mesh(points, normals, faces, np.concatenate(bones), np.concatenate(weights), parts[0].material)
