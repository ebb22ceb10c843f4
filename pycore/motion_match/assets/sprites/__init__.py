"""Sprite sheets on disk, and first drafts of cel graphs for them."""

from motion_match.assets.sprites.disk import Disk, read_atlas
from motion_match.assets.sprites.drafting import Draft, draft_graph

__all__ = ["Disk", "Draft", "draft_graph", "read_atlas"]
