"""The pinned sources of what the web's runtime holds besides our own code."""

import hashlib
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

from motion_match.base.bundled import cache_folder
from motion_match.base.downloads import download
from motion_match.base.errors import MotionMatchError

PYTHON_VERSION = "3.13"
CFFI_VERSION = "2.1.1"


@dataclass(frozen=True)
class Source:
    name: str
    """Of the one folder in its archive."""
    location: str
    """An address, or a requirement for pip."""
    digests: tuple[str, ...]
    """The SHA-256 of what is there, then those of other archives of the same code."""

    @property
    def archive(self) -> Path:
        return cache_folder() / "web/sources" / f"{self.name}.archive"

    def is_here(self) -> bool:
        return (
            self.archive.is_file() and hashlib.sha256(self.archive.read_bytes()).hexdigest() in self.digests
        )

    def unpack(self, parent: Path) -> Path:
        """Downloads it if the cache lacks it. Returns its folder in `parent`."""
        if not self.is_here():
            download(self.location, self.archive, self.digests[0]) if "://" in self.location else self._pip()
        with tarfile.open(self.archive) as archive:
            archive.extraction_filter = getattr(tarfile, "data_filter", None)
            archive.extractall(parent)
        return parent / self.name

    def _pip(self) -> None:
        self.archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.archive.parent) as scratch:
            Path(scratch, "wanted").write_text(f"{self.location} --hash=sha256:{self.digests[0]}", "utf-8")
            command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--no-deps"]
            command += [f"--no-binary={self.location.partition('=')[0]}", "--requirement=wanted"]
            done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
            if done.returncode:
                raise MotionMatchError(
                    f"pip could not get the source of {self.name}. Check the connection. "
                    f"It said:\n{done.stderr.strip()[-1500:]}"
                )
            next(Path(scratch).glob("*.tar.gz")).replace(self.archive)


CPYTHON = Source(
    "Python-3.13.5",
    "https://www.python.org/ftp/python/3.13.5/Python-3.13.5.tar.xz",
    ("93e583f243454e6e9e4588ca2c2662206ad961659863277afcdb96801647d640",),
)
ZLIB = Source(
    "zlib-1.3.1",
    "https://zlib.net/fossils/zlib-1.3.1.tar.gz",
    (
        "9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23",
        # Debian's, which lacks some extras
        "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb",
    ),
)
CFFI = Source(
    f"cffi-{CFFI_VERSION}",
    f"cffi=={CFFI_VERSION}",
    ("dd31f52ea1086513bb9df30f8fcee9b8918323ae067a3d5b78bc826a000712be",),
)
