"""Files in: every format is read to the plain model in `model`."""

from motion_match.assets.loading import (
    ANIMATION_SUFFIXES,
    find_files,
    is_animation_file,
    load,
    load_all,
    parts_of,
    source_hash,
)

__all__ = [
    "ANIMATION_SUFFIXES",
    "find_files",
    "is_animation_file",
    "load",
    "load_all",
    "parts_of",
    "source_hash",
]
