"""Sprite sheets on disk, and first drafts of cel graphs for them."""

from motion_match.assets.sprites.disk import ImageDisk, read_atlas
from motion_match.assets.sprites.drafting import draft_graph

__all__ = ["ImageDisk", "draft_graph", "read_atlas"]
