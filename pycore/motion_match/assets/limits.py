"""What a file may hold. Each is far above real use, and is checked before the memory is taken."""

from pathlib import Path

from motion_match.base.errors import MotionMatchError

FILE_BYTES = 1 << 30
BVH_BYTES = 256 << 20
GLTF_JSON_BYTES = 128 << 20
BONES = 4096
BONE_DEPTH = 256
NODES = 100_000
SKINS = 1000
LINKED_FILES = 2000
"""That one scene needs."""
KEYS = 1_000_000
"""In one track; for BVH, frames."""
VALUES = 100_000_000
"""Numbers decoded from one file."""
SECONDS = 4 * 3600
"""In one clip."""
BONE_SECONDS = 1_000_000
"""Bones times the length of all the clips in a file: a few keys can stand for a great many poses."""


def check(path: Path, amount: float, limit: int, what: str) -> None:
    if amount > limit:
        shown = f"{amount:,.0f}" if amount < 1e15 else "too many"
        raise MotionMatchError(f"{path}: {shown} {what}; the limit is {limit:,}. Split or trim the file.")
