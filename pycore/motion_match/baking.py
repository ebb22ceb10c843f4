"""`motion_match.bake`, kept apart from the baker so that a game which never bakes never loads numpy."""

from collections.abc import Sequence

from motion_match.files import StrPath
from motion_match.runtime.database import Database


def bake(source: StrPath | Sequence[StrPath], *, assets: StrPath | None = None) -> Database:
    """Bakes a profile, or animation files with a guessed one.

    `assets` is another folder to find models in.
    """
    from motion_match.bake.pipeline import bake as run_pipeline

    return run_pipeline(source, assets=assets)
