"""Saves a figure with a mark in its metadata, by which a later run knows that it may replace it."""

import io
import mmap
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.outputs import Output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARK = "Plotted by Motion Match"
_MARKING: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": _MARK}},
    "svg": {"metadata": {"Creator": _MARK}},
    "pdf": {"metadata": {"Creator": _MARK}},
    "jpg": {"pil_kwargs": {"comment": _MARK}},
    "jpeg": {"pil_kwargs": {"comment": _MARK}},
    "webp": {"pil_kwargs": {"xmp": f'<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="{_MARK}"/>'.encode()}},
}


def _is_marked(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(_MARK.encode()) >= 0


_PLOT = Output("one of Motion Match's plots", _is_marked)


def check_plot_path(path: Path, sources: list[Path]) -> None:
    """To call before the work."""
    if path.suffix[1:].lower() not in _MARKING:
        raise MotionMatchError(
            f"{path}: --plot names the picture to write. End it in .{', .'.join(_MARKING)}."
        )
    _PLOT.check(path, sources)


def save_plot(figure: "Figure", path: Path, dpi: float = 100) -> None:
    kind, data = path.suffix[1:].lower(), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s)Glyph .* missing")
        figure.savefig(data, format=kind, dpi=dpi, **_MARKING[kind])
    _PLOT.write(path, data.getvalue())
