"""Draws a graph's outline, with a picture of each cel."""

from functools import cache
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from motion_match.assets.sprites.disk import picture, read_image
from motion_match.base.errors import printable
from motion_match.base.plots import save_plot
from motion_match.cels.atlases import Atlas
from motion_match.cli.cels.outline import MAX_ROWS, Row

_LIT, _DIM, _TEXT = "#d9480f", "#adb5bd", "#343a40"
# In inches.
_INDENT, _LETTER, _CEL, _ROW = 0.3, 0.076, 0.72, 0.3
_MOST_CELS, _MOST_LETTERS = 16, 90


def draw(rows: list[Row], atlas: Atlas | None, title: str, output: Path) -> None:
    labels = [((f"[{row.edge}] " if row.edge else "") + row.text)[:_MOST_LETTERS] for row in rows]
    ends = [row.depth * _INDENT + len(label) * _LETTER for row, label in zip(rows, labels, strict=True)]
    column = max((end for row, end in zip(rows, ends, strict=True) if row.cels), default=0) + 0.3
    middles, height = [], 0.6
    for row in rows:
        tall = _CEL + 0.1 if row.cels and atlas else _ROW
        middles.append(height + tall / 2)
        height += tall
    widest = min(max(len(row.cels) for row in rows), _MOST_CELS + 1)
    width = max(column + widest * _CEL, *ends, len(title) * 0.11) + 0.6

    figure = Figure(figsize=(width, height + 0.2))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    _write(axes, 0, 0.3, title, _TEXT, 12, bold=True)
    strip = _Strip(axes, atlas)
    for row, label, y in zip(rows, labels, middles, strict=True):
        x = row.depth * _INDENT
        if row.parent >= 0:
            corner = x - _INDENT + 0.08
            line = [corner, corner, x - 0.05], [middles[row.parent] + 0.1, y, y]
            axes.plot(*line, color=_LIT if row.lit else _DIM, linewidth=1 + row.lit, zorder=2 + row.lit)
        _write(axes, x, y, label, _LIT if row.lit else _TEXT, 9, bold=row.lit)
        strip.draw(row, column, y)
    axes.set(xlim=(-0.3, width - 0.3), ylim=(height + 0.2, 0))
    save_plot(figure, output, min(110, 16000 / max(width, height)))


def draw_atlas(atlas: Atlas, output: Path) -> None:
    """A row for each tag; without tags, all the sprites."""
    lists = {
        name: [f"{name}_{place}" for place in range(len(tag.frames))] for name, tag in atlas.tags.items()
    }
    names = [sprite.name for sprite in atlas.frames]
    lists = lists or {str(first): names[first : first + 12] for first in range(0, len(names), 12)}
    rows = [Row(0, -1, "", name, "", False, list(cels)) for name, cels in lists.items()]
    draw(rows[:MAX_ROWS], atlas, Path(atlas.path).name, output)


class _Strip:
    def __init__(self, axes: Axes, atlas: Atlas | None) -> None:
        self._axes, self._atlas = axes, atlas
        self._sheet = cache(read_image)

    def draw(self, row: Row, left: float, y: float) -> None:
        first = max(0, (row.chosen or 0) - _MOST_CELS + 1)
        for place, name in enumerate(row.cels[first : first + _MOST_CELS]):
            x, chosen = left + place * _CEL, first + place == row.chosen
            half = _CEL / 2 if self._atlas else _ROW / 2 - 0.03
            box = Rectangle((x, y - half), _CEL - 0.05, 2 * half, facecolor="#f1f3f5", zorder=0)
            box.set(edgecolor=_LIT if chosen else "none", linewidth=2)
            self._axes.add_patch(box)
            self._picture(name, x + (_CEL - 0.05) / 2, y - 0.07)
            caption = name or "-"
            caption = caption if len(caption) <= 14 else "\u2026" + caption[-13:]
            below = y + half - 0.08 if self._atlas else y
            _write(self._axes, x + 0.02, below, caption, _LIT if chosen else _TEXT, 5.5)
        if (more := len(row.cels) - _MOST_CELS) > 0:
            _write(self._axes, left + _MOST_CELS * _CEL, y, f"+{more}", _TEXT, 9)

    def _picture(self, name: str | None, x: float, y: float) -> None:
        sprite = self._atlas.sprite(name or "") if self._atlas else None
        if sprite is None or max(*(sprite.region or (0,)), *(sprite.frame or (0,))) > 8192:
            return
        image = picture(sprite, self._sheet)
        image = image.crop(image.getbbox())
        if min(image.size) > 0:
            image.thumbnail((128, 128))
            dx, dy = (side / max(image.size) * 0.27 for side in image.size)
            self._axes.imshow(image, extent=(x - dx, x + dx, y + dy, y - dy), aspect="auto", zorder=1)


def _write(axes: Axes, x: float, y: float, text: str, color: str, size: float, bold: bool = False) -> None:
    text = printable(text)
    weight = "bold" if bold else "normal"
    axes.text(
        x, y, text, color=color, size=size, weight=weight, family="monospace", va="center", parse_math=False
    )
