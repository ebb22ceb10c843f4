"""Something to hit, and to be hurt by."""

import math

from PIL import Image

from tools.sprites.pen import INK, Pen, oval, smooth


def animations() -> dict[str, list[Image.Image]]:
    phases = [step / 6 * math.tau for step in range(6)]
    return {
        "crawl": [_draw(1 + 0.13 * math.sin(phase), 4 * math.cos(phase)) for phase in phases],
        "splat": [_draw(1.25, -12, "#ffffff"), *(_draw(s, -4, "#c9a2ff") for s in (0.55, 0.68, 0.88))],
    }


def _draw(squash: float, lean: float, hurt_colour: str | None = None) -> Image.Image:
    sheet = Pen.blank()
    pen = sheet.at(1.7j, across=squash**-0.7, up=squash)
    body = [-27, -27 + 16j, lean - 14 + 38j, lean + 14 + 38j, 27 + 16j, 27, 10, -10]
    pen.shape(smooth(body), hurt_colour or "#9d6bf0")
    if not hurt_colour:
        pen.shape(smooth([-25 + 0.5j, -26 + 14j, -12 + 5j, 12 + 4j, 26 + 9j, 24 + 0.5j, 0]), "#7a4ccf", False)
    pen.at(lean * 0.8 - 10 + 27j, 40).shape(oval(0, 6, 2.8), "#eadcff", False)
    for side in (-1, 1):
        eye = pen.at(lean * 0.5 + 8 + 6.5 * side + 18j, across=side)
        if hurt_colour:
            eye.line([2.5 + 3j, -2, 2.5 - 3j], INK, 1.1, False)
        else:
            eye.shape(oval(0, 4, 4.8), "white", False)
            eye.shape(oval(1.2 * side, 2.2, 3), INK, False)
            eye.line([-4 + 4j, 4 + 7j], INK, 1, False)
    return sheet.picture()
