"""A glTF file's JSON and the bytes that it refers to."""

import base64
import hashlib
import json
import os
import re
import struct
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from motion_match.assets import limits
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes
from motion_match.base.json_reading import parse_json
from motion_match.base.ownership import owns
from motion_match.base.text import decode_text

Json = dict[str, Any]

GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
PACKING_EXTENSIONS = ("EXT_meshopt_compression", "KHR_meshopt_compression", "KHR_mesh_quantization")
_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")


class Document:
    """Nothing in the JSON is trusted: read it inside `reading`, which turns its faults into errors."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._data = read_bytes(path, _size_limit(path))
        self._binary: memoryview | None = None
        self._buffers: dict[int, memoryview] = {}
        text = self._unpack() if self._data.startswith(GLB_MAGIC) else self._data
        limits.check(path, len(text), limits.GLTF_JSON_BYTES, "bytes of JSON")
        if not (decoded := decode_text(text)).lstrip().startswith(("{", "/")):
            raise MotionMatchError(f"{path}: this is not a glTF file. Export it again.")
        try:
            self.json: Json = json.loads(decoded)
        except (ValueError, RecursionError):
            self.json = parse_json(decoded, str(path))
        with self.reading("asset"):
            if not str(version := self.json["asset"]["version"]).startswith("2"):
                raise ValueError(f"this is glTF {version}, and only glTF 2 can be read")

    @contextmanager
    def reading(self, place: str) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error) as error:
            if isinstance(error, KeyError):
                fault = f"{error} is missing or unknown"
            else:
                fault = str(error) if isinstance(error, ValueError) else "a field has the wrong type"
            raise MotionMatchError(f"{self.path}: {place}: {fault}. Export the file again.") from None

    def items(self, kind: str) -> list[Any]:
        items = self.json.get(kind, [])
        if not isinstance(items, list):
            raise MotionMatchError(f"{self.path}: {kind}: this should be a list. Export the file again.")
        return items

    def item(self, kind: str, index: object) -> Json:
        items = self.items(kind)
        item: Json = items[checked_index(index, len(items), kind)]
        return item

    def buffer(self, index: int) -> memoryview:
        buffer = self.item("buffers", index)
        if index not in self._buffers:
            with self.reading(f"buffers[{index}]"):
                data = (
                    memoryview(self.resolve(buffer["uri"], is_buffer=True))
                    if "uri" in buffer
                    else self._binary
                )
                if data is None:
                    raise ValueError("it has no data")
                if len(data) < buffer["byteLength"]:
                    raise ValueError(f"it holds {len(data):,} of its {buffer['byteLength']:,} bytes")
                self._buffers[index] = data
        return self._buffers[index]

    def resolve(self, uri: str, *, is_buffer: bool = False) -> bytes:
        """Embedded data, or a file that this one owns, named relative to it. Never a URL."""
        if uri.startswith("data:"):
            return base64.b64decode(unquote(uri.partition(",")[2]) + "==")
        if re.match(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]", unquote(uri)):
            raise MotionMatchError(
                f"{self.path}: it refers to {uri[:200]!r}, and URLs and absolute paths are never opened. "
                "Put that file beside it and use a relative path, or export a .glb."
            )
        # Not every exporter escapes its names, and macOS stores accents decomposed.
        spellings = [unquote(uri), uri, *(unicodedata.normalize(f, unquote(uri)) for f in ("NFC", "NFD"))]
        paths = [self.path.parent / spelling.replace("\\", "/") for spelling in spellings]
        path = next(filter(os.path.isfile, paths), paths[0])
        if not owns(self.path, path):
            raise MotionMatchError(
                f"{self.path}: it refers to {uri[:200]!r}, which is hidden or lies outside its own folders. "
                "If that file is a part of the model, put it beside the model and name it there."
            )
        if is_buffer and not self._is_named_as_buffer(Path(os.path.realpath(path))):
            raise MotionMatchError(
                f"{self.path}: buffers: {uri[:200]!r} is not named as a buffer is. End its name in .bin."
            )
        try:
            return read_bytes(path, limits.FILE_BYTES)
        except MotionMatchError as error:
            raise MotionMatchError(f"{self.path} needs {error}") from None

    def _is_named_as_buffer(self, path: Path) -> bool:
        """Any bytes make a buffer, so only the name can tell it from a private file."""
        namesake = self.path.resolve().with_suffix("") == path.with_suffix("")
        return namesake or path.suffix.lower() in _BUFFER_SUFFIXES

    def sha256(self) -> str:
        """Of the file and its external buffers. Images do not change the animation."""
        digest = hashlib.sha256(self._data)
        with self.reading("buffers"):
            for index, buffer in enumerate(self.items("buffers")):
                if not buffer.get("uri", "data:").startswith("data:") and not _is_fallback(buffer):
                    digest.update(self.buffer(index))
        return digest.hexdigest()

    def _unpack(self) -> bytes:
        """Keeps a GLB's binary chunk, and returns its JSON chunk."""
        with self.reading("header"):
            if len(self._data) < 20:
                raise ValueError("the file is cut short")
            version, length = struct.unpack_from("<II", self._data, 4)
            if version != 2:
                raise ValueError(f"this is glTF {version}, and only glTF 2 can be read")
            if length > len(self._data):
                raise ValueError(f"the file is cut short: it holds {len(self._data):,} of {length:,} bytes")
            chunks: dict[bytes, memoryview] = {}
            offset = 12
            while offset + 8 <= length and len(chunks) < 2:
                size, kind = struct.unpack_from("<I4s", self._data, offset)
                if offset + 8 + size > length or kind in chunks:
                    raise ValueError("a chunk is damaged")
                chunks[kind] = memoryview(self._data)[offset + 8 : offset + 8 + size]
                offset += 8 + size
            if JSON_CHUNK not in chunks:
                raise ValueError("there is no JSON chunk")
            self._binary = chunks.get(BINARY_CHUNK)
            return bytes(chunks[JSON_CHUNK]).rstrip(b"\0")


def _size_limit(path: Path) -> int:
    """A file that is not a GLB is all JSON."""
    with suppress(OSError, ValueError):  # Reading it will say what is wrong.
        if path.is_file():
            with path.open("rb") as file:
                if file.read(len(GLB_MAGIC)) != GLB_MAGIC:
                    return limits.GLTF_JSON_BYTES
    return limits.FILE_BYTES


def checked_index(index: object, count: int, kind: str) -> int:
    if not isinstance(index, int) or not 0 <= index < count:
        raise ValueError(f"it refers to {kind}[{str(index)[:20]}], which does not exist")
    return index


def meshopt_extension(item: Json) -> Json | None:
    extensions = item.get("extensions", {})
    found: Json | None = extensions.get("EXT_meshopt_compression") or extensions.get(
        "KHR_meshopt_compression"
    )
    return found


def _is_fallback(buffer: Json) -> bool:
    """An uncompressed copy for readers that lack meshopt. It need not be there."""
    return bool((meshopt_extension(buffer) or {}).get("fallback"))
