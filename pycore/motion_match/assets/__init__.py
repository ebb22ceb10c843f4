"""Files in: every format is read to the plain model in `model`."""

from motion_match.assets.loading import ANIMATION_SUFFIXES, find_files, load, load_all, source_hash

__all__ = ["ANIMATION_SUFFIXES", "find_files", "load", "load_all", "source_hash"]
