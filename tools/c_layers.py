"""Checks that C's includes and calls go one way, as import-linter does for Python's imports."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORE, ADDON = ROOT / "core_c", ROOT / "addons/motion_match/native"
_ORDER = ("base", "search", "database", "pose", "character")
BELOW = {
    **{layer: _ORDER[:index] for index, layer in enumerate(_ORDER)},
    "crowd": _ORDER,
    "record": _ORDER,
    "cels": ("base",),
}
"""What each folder of the core may use, besides itself."""
_ADDON_ORDER = ("api", "bridge", "scene")
ADDON_BELOW = {
    **{layer: _ADDON_ORDER[:index] for index, layer in enumerate(_ADDON_ORDER)},
    "loader": ("api",),
    "ticker": (*_ADDON_ORDER, "character", "cels"),
}
"""The same for the add-on. Any other folder is a kind of node, which may use the first three."""

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)
_DEFINITION = re.compile(r"^(?!.*\bstatic\b|ALWAYS_INLINE)\w[\w *]*?(\w+)\([^;{]*\) \{", re.MULTILINE)


def _uses(files: list[Path], search: list[Path]) -> dict[Path, set[Path]]:
    """For each file, those that it includes and those whose functions it names."""
    texts = {file: _COMMENT.sub("", file.read_text(encoding="utf-8")) for file in files}
    homes = {name: file for file in files if file.suffix == ".c" for name in _DEFINITION.findall(texts[file])}
    uses = {}
    for file, text in texts.items():
        included = {folder / name for name in _INCLUDE.findall(text) for folder in (file.parent, *search)}
        named = set(re.findall(r"\w+", text)) - set(_DEFINITION.findall(text)) if file.suffix == ".c" else ()
        called = {homes[name] for name in named if name in homes}
        uses[file] = {other.resolve() for other in included | called if other.is_file()}
    return uses


def _circles(uses: dict[Path, set[Path]]) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "A circle: " + " <- ".join(file.name for file in error.args[1])


def faults(core: Path = CORE, addon: Path = ADDON) -> Iterator[str]:
    sources = core / "src"
    for root, search, below in (core, core / "include", BELOW), (addon, addon, ADDON_BELOW):
        uses = _uses(sorted(root.rglob("*.[ch]")), [search, sources])
        for file, others in uses.items():
            layer = file.parent.name
            for other in others:
                if sources in other.parents and sources not in file.parents:
                    yield f"{layer}/{file.name} sees only the core's include/mm"
                elif other.parent.name not in (layer, *below.get(layer, _ADDON_ORDER)):
                    yield f"{layer}/{file.name} may not use {other.parent.name}/{other.name}"
        yield from _circles(uses)


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
