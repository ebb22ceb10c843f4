"""Downloads a file whose hash is known beforehand."""

import hashlib
import http.client
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.progress import DownloadColumn, Progress

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import write_atomically

LARGEST_DOWNLOAD = 1 << 30


def download(url: str, target: Path, digest: str, algorithm: str = "sha256") -> None:
    """Writes `target` only if all of it arrives and has this hex digest. A right copy is left as it is."""
    if target.is_file():
        with target.open("rb") as file:
            if hashlib.file_digest(file, algorithm).hexdigest() == digest:
                return
    write_atomically(target, _verified(url, digest, algorithm))


def download_text(url: str) -> str:
    """A small text file, such as a list of checksums."""
    return b"".join(_chunks(url, limit=1 << 20)).decode("utf-8", "replace")


def _verified(url: str, digest: str, algorithm: str) -> Iterator[bytes]:
    seen = hashlib.new(algorithm)
    for chunk in _chunks(url, LARGEST_DOWNLOAD):
        seen.update(chunk)
        yield chunk
    if seen.hexdigest() != digest:
        raise MotionMatchError(
            f"{url}: the download does not have the expected {algorithm} checksum, and was thrown away. "
            "Try again; if it fails again, something on the way is changing the file."
        )


def _chunks(url: str, limit: int) -> Iterator[bytes]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), DownloadColumn())
    try:
        with (
            urllib.request.urlopen(url, timeout=30) as response,
            Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        ):
            size = int(response.headers.get("Content-Length", 0))
            task = progress.add_task(escape(url.rpartition("/")[2]), total=size or None)
            received = 0
            while chunk := response.read(1 << 18):
                received += len(chunk)
                if received > limit:
                    raise MotionMatchError(f"{url}: it holds more than {limit:,} bytes. Check the address.")
                progress.update(task, completed=received)
                yield chunk
            if received < size:
                raise ConnectionError("it ended early")
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise MotionMatchError(f"{url}: cannot download it: {reason}. Check the connection.") from None
