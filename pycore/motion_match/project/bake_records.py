"""Where a database's sources are.

A database names them only relative to one another, so that it is the same on every machine. `bake` therefore
notes in the user's cache what it was given, and without that note they are looked for nearby.
"""

import contextlib
import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

from motion_match.base.bundled import cache_folder
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import folders_near, write_atomically
from motion_match.runtime.database import Database


def record_bake(path: Path, database: Database, sources: Sequence[Path], assets: Path | None) -> None:
    record = {
        "names": list(database.sources),
        "sources": [str(source.absolute()) for source in sources],
        "assets": assets and str(assets.absolute()),
    }
    with contextlib.suppress(MotionMatchError):
        write_atomically(_record_path(path), [json.dumps(record).encode()])


def find_sources(path: Path, database: Database) -> tuple[list[Path], Path | None]:
    """What was baked, or else a folder that holds it, or else nothing; and the folder of assets, if known."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(_record_path(path).read_bytes())
        sources = [Path(source) for source in record["sources"]]
        if record["names"] == list(database.sources) and any(source.exists() for source in sources):
            assets = record["assets"] and Path(record["assets"])
            return sources, assets if assets and assets.is_dir() else None

    def found_in(folder: Path) -> int:
        return sum(os.path.isfile(folder / name) for name in database.sources)  # noqa: PTH113 - any text

    best = max(folders_near(path), key=found_in)
    return [best] if found_in(best) else [], None


def _record_path(database: Path) -> Path:
    return (
        cache_folder() / "bakes" / f"{hashlib.sha256(os.fsencode(database.resolve())).hexdigest()[:32]}.json"
    )
