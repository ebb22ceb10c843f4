"""Transforms that may scale, shear or mirror, as a mesh's place in a model can."""

import math

from addons.motion_match.bridge import Transform3D

Matrix = tuple[tuple[float, ...], ...]
"""Three rows of four."""
IDENTITY: Matrix = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0))
_CYCLE = (1, 2), (2, 0), (0, 1)


def matrix(t: Transform3D) -> Matrix:
    return tuple((*t[3 * row : 3 * row + 3], t[9 + row]) for row in range(3))


def transform(m: Matrix) -> Transform3D:
    return Transform3D(*m[0][:3], *m[1][:3], *m[2][:3], *(row[3] for row in m))


def product(a: Matrix, b: Matrix) -> Matrix:
    columns = list(zip(*b, (0, 0, 0, 1), strict=True))
    return tuple(tuple(math.fsum(x * y for x, y in zip(row, c, strict=True)) for c in columns) for row in a)


def determinant(m: Matrix) -> float:
    return sum(m[0][i] * (m[1][j] * m[2][k] - m[1][k] * m[2][j]) for i, (j, k) in enumerate(_CYCLE))


def inverse(m: Matrix) -> Matrix:
    size = determinant(m) or 1
    rows = [[(m[a][c] * m[b][d] - m[a][d] * m[b][c]) / size for a, b in _CYCLE] for c, d in _CYCLE]
    return tuple((*row, -sum(row[i] * m[i][3] for i in range(3))) for row in rows)


def is_identity(m: Matrix) -> bool:
    return math.dist(sum(m, ()), sum(IDENTITY, ())) < 1e-5


def keeps_angles(m: Matrix) -> bool:
    scales = [math.hypot(*row[:3]) for row in m]
    return max(scales) ** 3 <= 1.001 * abs(determinant(m))
