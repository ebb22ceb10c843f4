"""Converted files, kept by the hash of their source so that each is converted once."""

import contextlib
import hashlib
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from motion_match.assets import limits
from motion_match.assets.converting.programs import (
    BLENDER_SCRIPT,
    SCRIPT,
    blender_options,
    convert_with_blender,
    convert_with_godot,
)
from motion_match.base.bundled import cache_folder
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes, write_atomically

_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Converted:
    glb: Path
    source_hash: str


@contextlib.contextmanager
def converted(sources: Sequence[Path], *, textures: bool = False) -> Iterator[dict[Path, Converted]]:
    """A GLB for each source, valid inside the block. Those that are not cached share one run of Godot.

    With `textures` nothing is cached, because the hash does not cover the images beside a file.
    """
    if not sources:
        yield {}
        return
    hashes = {source: hash_source(source) for source in sources}
    entries = {source: entry_for(hashes[source], ".glb") for source in sources}
    glbs = {source: entry for source, entry in entries.items() if not textures and _is_whole(entry)}
    with tempfile.TemporaryDirectory(prefix="motion-match-", ignore_cleanup_errors=True) as folder:
        results = _convert([source for source in entries if source not in glbs], Path(folder), textures)
        for source, result in results.items():
            if isinstance(result, Path):
                glbs[source] = result
                # The hash does not cover the libraries that a .blend links to.
                if not textures and not Path(f"{result}.linked").exists():
                    keep(result, entries[source])
        for source, result in results.items():
            if isinstance(result, str):
                raise MotionMatchError(f"{source}: {result}. Export it again, or export a .glb.")
        yield {source: Converted(glbs[source], hashes[source]) for source in sources}


def hash_source(source: Path) -> str:
    """A .blend's import settings choose what Blender exports."""
    digest = hashlib.sha256(read_bytes(source, limits.FILE_BYTES))
    if source.suffix.lower() == ".blend" and (options := blender_options(source)):
        digest.update(repr(options).encode())
    return digest.hexdigest()


def entry_for(digest: str, suffix: str) -> Path:
    method = hashlib.sha256(SCRIPT.read_bytes() + BLENDER_SCRIPT.encode()).hexdigest()[:8]
    return cache_folder() / "converted" / f"{digest}-{method}{suffix}"


def _convert(sources: list[Path], folder: Path, textures: bool) -> dict[Path, Path | str]:
    results: dict[Path, Path | str] = {}
    blends = [source for source in sources if source.suffix.lower() == ".blend"]
    others = [source for source in sources if source not in blends]
    try:
        if others:
            results.update(zip(others, convert_with_godot(others, folder, textures=textures), strict=True))
    except OSError as error:
        raise MotionMatchError(
            f"{folder}: cannot write there: {error.strerror}. Check the free space."
        ) from None
    for number, source in enumerate(blends):
        results[source] = convert_with_blender(source, folder / f"blend{number}.glb", textures=textures)
    return results


def _is_whole(entry: Path) -> bool:
    try:
        with entry.open("rb") as file:
            length = int.from_bytes(file.read(12)[8:], "little")
        with contextlib.suppress(OSError):
            entry.touch()
        return 0 < length == entry.stat().st_size
    except OSError:
        return False


def keep(result: Path, entry: Path) -> None:
    """Also drops what has not been used for a month. A cache that cannot be written only costs time."""
    with contextlib.suppress(MotionMatchError, OSError):
        write_atomically(entry, [result.read_bytes()])
        for other in entry.parent.glob("*-*.*"):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()
