"""How a database and a recording begin: magic, version, checksum, the file's size, then its parts' sizes."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from motion_match.base.errors import MotionMatchError

_START = struct.Struct("<8sII")  # magic, version, and the checksum of all that follows


@dataclass(frozen=True)
class FileHeader:
    magic: bytes
    version: int
    parts: int
    """How many sizes follow that of the file."""
    noun: str
    remedy: str
    """A sentence on how to get a sound file."""

    @property
    def size(self) -> int:
        return _START.size + 8 * (1 + self.parts)

    def pack(self, sizes: Sequence[int], body: Sequence[bytes]) -> bytes:
        """The whole file."""
        checked = [struct.pack(f"<{1 + self.parts}Q", self.size + sum(map(len, body)), *sizes), *body]
        checksum = 0
        for chunk in checked:
            checksum = zlib.crc32(chunk, checksum)
        return b"".join([_START.pack(self.magic, self.version, checksum), *checked])

    def unpack(self, data: memoryview, name: str) -> list[int]:
        """Checks the whole file, and gives its version and then the sizes of its parts."""
        if bytes(data[:24]) == b"version https://git-lfs.":
            raise MotionMatchError(
                f"{name}: this is a Git LFS pointer, not the {self.noun}. Run `git lfs pull`."
            )
        if data[: len(self.magic)] != self.magic:
            raise MotionMatchError(f"{name}: this is not a {self.noun}. {self.remedy}")
        if len(data) < self.size:
            raise self.damaged(name, "it ends inside its header")
        _, version, checksum = _START.unpack_from(data)
        size, *sizes = struct.unpack_from(f"<{1 + self.parts}Q", data, _START.size)
        if version > self.version:
            raise MotionMatchError(
                f"{name}: the {self.noun} has format version {version}, newer than the {self.version} that "
                "this Motion Match reads. Upgrade Motion Match."
            )
        if size != len(data):
            raise self.damaged(name, f"it holds {len(data):,} bytes and should hold {size:,}")
        if version < 1 or zlib.crc32(data[_START.size :]) != checksum:
            raise self.damaged(name, "its checksum does not match")
        return [version, *sizes]

    def damaged(self, name: str, fault: str) -> MotionMatchError:
        return MotionMatchError(f"{name}: the {self.noun} is damaged: {fault}. {self.remedy}")

    def checksum(self, data: memoryview) -> int:
        return int(_START.unpack_from(data)[2])
