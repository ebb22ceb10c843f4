"""Where the files that ship beside the code are, and where downloads are kept."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_IN_WHEEL = PACKAGE / "_bundled"


def is_checkout() -> bool:
    """Whether the package runs from the repository, as an editable install does, and not from a wheel."""
    return not _IN_WHEEL.is_dir()


def bundled(relative: str) -> Path:
    """`addons/motion_match`, `demo_project`, `profiles` or a path under them, in a checkout or a wheel.

    Both have the same layout, so relative paths between these folders hold. A wheel may be read-only.
    """
    return (PACKAGE.parents[1] if is_checkout() else _IN_WHEEL) / relative


def cache_folder() -> Path:
    """The user's folder for what can be fetched again. MOTION_MATCH_CACHE moves it. It may not exist yet."""
    if chosen := os.environ.get("MOTION_MATCH_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs  # An exported game has no platformdirs, and no cache.

    return platformdirs.user_cache_path("motion-match", appauthor=False)
