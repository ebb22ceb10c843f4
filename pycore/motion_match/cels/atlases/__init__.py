"""Sprite atlases as artists save or export them. A running game reads these, with the standard library."""

from motion_match.cels.atlases.model import (
    IMAGE_SUFFIXES,
    Atlas,
    Slice,
    Sprite,
    Storage,
    Tag,
    bare,
    beside,
    natural_order,
    owned,
)
from motion_match.cels.atlases.reading import open_atlas, open_reference

__all__ = [
    "IMAGE_SUFFIXES",
    "Atlas",
    "Slice",
    "Sprite",
    "Storage",
    "Tag",
    "bare",
    "beside",
    "natural_order",
    "open_atlas",
    "open_reference",
    "owned",
]
