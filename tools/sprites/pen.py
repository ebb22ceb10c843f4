"""Outlined shapes in nested frames of reference. Points are complex numbers, in pixels, with y up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

SIZE = (224, 176)
ORIGIN = complex(112, 168)
INK = "#2b1d33"
_OVERSAMPLING = 4
_OUTLINE = 1.7


def polar(length: float, degrees: float) -> complex:
    return cmath.rect(length, math.radians(degrees))


def smooth(points: Sequence[complex]) -> list[complex]:
    """Rounds a closed outline by cutting its corners. A point given twice stays sharp."""
    result = list(points)
    for _ in range(3):
        pairs = zip(result, result[1:] + result[:1], strict=True)
        result = [point for a, b in pairs for point in (0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b)]
    return result


def oval(centre: complex, across: float, up: float) -> list[complex]:
    turns = (polar(1, 10 * step) for step in range(36))
    return [centre + complex(across * turn.real, up * turn.imag) for turn in turns]


@dataclass(frozen=True)
class Pen:
    image: Image.Image
    origin: complex = 0
    x_axis: complex = 1
    y_axis: complex = 1j

    @staticmethod
    def blank() -> "Pen":
        return Pen(Image.new("RGBA", (SIZE[0] * _OVERSAMPLING, SIZE[1] * _OVERSAMPLING)))

    def picture(self) -> Image.Image:
        return self.image.reduce(_OVERSAMPLING)

    def at(self, origin: complex, degrees: float = 0, across: float = 1, up: float = 1) -> "Pen":
        turn = polar(1, degrees)
        axes = self._vector(turn * across), self._vector(turn * 1j * up)
        return replace(self, origin=self.origin + self._vector(origin), x_axis=axes[0], y_axis=axes[1])

    def shape(self, points: Sequence[complex], colour: str, outlined: bool = True) -> None:
        if outlined:
            self._stroke([*points, points[0]], INK, _OUTLINE)
        ImageDraw.Draw(self.image).polygon(self._pixels(points), colour)

    def line(self, points: Sequence[complex], colour: str, radius: float, outlined: bool = True) -> None:
        if outlined:
            self._stroke(points, INK, radius + _OUTLINE)
        self._stroke(points, colour, radius)

    def _stroke(self, points: Sequence[complex], colour: str, radius: float) -> None:
        draw, pixels, r = ImageDraw.Draw(self.image), self._pixels(points), radius * _OVERSAMPLING
        draw.line(pixels, colour, round(2 * r))
        for x, y in pixels:
            draw.ellipse((x - r, y - r, x + r, y + r), colour)

    def _vector(self, point: complex) -> complex:
        return point.real * self.x_axis + point.imag * self.y_axis

    def _pixels(self, points: Sequence[complex]) -> list[tuple[float, float]]:
        placed = (ORIGIN + (self.origin + self._vector(point)).conjugate() for point in points)
        return [(point.real * _OVERSAMPLING, point.imag * _OVERSAMPLING) for point in placed]
