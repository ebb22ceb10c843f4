"""Sprite atlases as artists export them. A running game reads these, so no image is decoded here."""

from motion_match.cels.atlases.model import (
    IMAGE_SUFFIXES,
    Atlas,
    Sprite,
    Storage,
    Tag,
    bare,
    beside,
    natural_order,
    owned,
)
from motion_match.cels.atlases.reading import open_atlas

__all__ = [
    "IMAGE_SUFFIXES",
    "Atlas",
    "Sprite",
    "Storage",
    "Tag",
    "bare",
    "beside",
    "natural_order",
    "open_atlas",
    "owned",
]
