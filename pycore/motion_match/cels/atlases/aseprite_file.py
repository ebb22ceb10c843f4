"""The chunks of an .aseprite or .ase file, as Aseprite's docs/ase-file-specs.md lays them out.

Every size is checked here, and no pixels are unpacked. A game reads these with the standard library alone.
The libraries for them need Pillow or Python 3.12, and leave out the blend modes.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases.model import Slice, Tag, Track

SUFFIXES = (".aseprite", ".ase")
MAX_SIDE = 4096
MAX_PIXELS = 1 << 27
"""In all the frames."""
MAX_CEL = 1 << 26
MAX_DRAWN = 1 << 29
MAX_CHUNKS = 500_000
MAX_DEPTH = 32

INDEXED, GREY, RGBA = 1, 2, 4  # Bytes a pixel.
_HEADER_SIZE = 128
_RAW, _LINKED, _PACKED, _TILES = range(4)


@dataclass(slots=True, eq=False)
class Layer:
    name: str
    parents: tuple["Layer", ...]
    """The groups that hold it, from the outermost."""
    is_group: bool
    visible: bool
    is_background: bool
    is_reference: bool
    mode: int
    opacity: int
    tileset: int


class Pixels(NamedTuple):
    width: int
    height: int
    data: memoryview
    packed: bool = True
    masks: tuple[int, ...] = ()
    """For a map of tiles: of a tile's number, and of its flips in x, in y and along the diagonal."""


@dataclass(slots=True)
class Cel:
    x: int
    y: int
    opacity: int
    z_index: int
    pixels: Pixels
    note: str = ""


@dataclass(slots=True)
class Frame:
    seconds: float
    palette: bytes
    """256 RGBA colours."""
    cels: dict[int, Cel] = field(default_factory=dict)
    """By layer."""


class Tileset(NamedTuple):
    width: int
    height: int
    strip: Pixels | None
    """The tiles, one under another. None if they are in another file."""


class _Bytes:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise EOFError
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def text(self) -> str:
        return str(self.take(*self.read("H")), errors="replace").strip()


class AsepriteFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path, self._data = path, memoryview(data)
        self.layers: list[Layer] = []
        self.frames: list[Frame] = []
        self.tags: list[Tag] = []
        self.slices: list[Track] = []
        self.tilesets: dict[int, Tileset] = {}
        self._noted: Cel | None = None
        self._has_new_palette = False
        self._chunks: list[list[memoryview]] = []
        self._drawn = self._count = 0
        if data[4:6] != b"\xe0\xa5":
            hint = (
                "Run `git lfs pull`." if data.startswith(b"version https") else "Save it again from Aseprite."
            )
            raise MotionMatchError(f"{path}: this is not an Aseprite file. {hint}")
        try:
            self._read_frames(_Bytes(self._data))
        except EOFError:
            self.fail(f"frame {max(len(self.frames), 1)} is cut short")

    def fail(self, fault: str) -> NoReturn:
        raise MotionMatchError(f"{self.path}: {fault}, so the file is damaged. Save it again from Aseprite.")

    def keeping(self, is_kept: Callable[[Layer], bool]) -> bytes:
        """The file, with nothing drawn on the other layers."""
        frames = []
        for head, *chunks in self._chunks:
            body = b"".join(self._kept(chunk, is_kept) for chunk in chunks)
            frames.append(struct.pack("<I", len(head) + len(body)) + head[4:] + body)
        size = struct.pack("<I", _HEADER_SIZE + sum(map(len, frames)))
        return b"".join([size, self._data[4:_HEADER_SIZE], *frames])

    def _kept(self, chunk: memoryview, is_kept: Callable[[Layer], bool]) -> bytes | memoryview:
        if bytes(chunk[4:6]) != b"\x05\x20" or is_kept(self.layers[int.from_bytes(chunk[6:8], "little")]):
            return chunk
        return struct.pack("<I", 26) + chunk[4:8] + bytes(18)  # A raw cel of no size, which keeps its note.

    def _read_frames(self, file: _Bytes) -> None:
        count, self.width, self.height, bits, flags, speed, self.clear_index = file.read("6xHHHHIH8xB99x")
        self.depth, self._has_opacity, self.isolates_groups = bits // 8, bool(flags & 1), bool(flags & 2)
        if bits not in (8, 16, 32) or not (count and self.width and self.height):
            self.fail("its header makes no sense")
        size = f"{self.width:,} x {self.height:,} pixels"
        if max(self.width, self.height) > MAX_SIDE:
            self._refuse(f"its canvas is {size}, and a side may have {MAX_SIDE:,}")
        if count * self.width * self.height > MAX_PIXELS:
            self._refuse(f"its {count:,} frames of {size} come to more than {MAX_PIXELS:,} pixels")
        for number in range(count):
            self.frames.append(Frame(0, self.frames[-1].palette if self.frames else bytes(1024)))
            head = file.take(16)
            length, mark, few, milliseconds, many = _Bytes(head).read("IHHH2xI")
            if mark != 0xF1FA:
                self.fail(f"frame {number + 1} is not where it should be")
            self.frames[-1].seconds = (milliseconds or speed or 100) / 1000
            self._chunks.append([head])
            for kind, chunk in self._split(
                _Bytes(file.take(length - 16)), max(few, many) if few == 0xFFFF else few
            ):
                if reader := _READERS.get(kind):
                    reader(self, chunk)
                if kind not in (0x2005, 0x2006):
                    self._noted = None
        # Aseprite leaves such tags behind when frames are deleted, and plays what is left of them.
        self.tags = [tag for tag in self.tags if tag.frames]

    def _split(self, frame: _Bytes, count: int) -> Iterator[tuple[int, _Bytes]]:
        self._charge(items=count)
        for _ in range(count):
            size, kind = _Bytes(frame.rest).read("IH")
            self._chunks[-1].append(frame.take(size))
            chunk = _Bytes(self._chunks[-1][-1])
            chunk.take(6)
            yield kind, chunk

    def _charge(self, pixels: int = 0, items: int = 0) -> None:
        self._drawn, self._count = self._drawn + pixels, self._count + items
        if self._drawn > MAX_DRAWN or pixels > MAX_CEL:
            self._refuse(f"a cel has more than {MAX_CEL:,} pixels, or they all have more than {MAX_DRAWN:,}")
        if self._count > MAX_CHUNKS:
            self._refuse(f"it has more than {MAX_CHUNKS:,} layers, cels, tiles, colours and keys")

    def _refuse(self, fault: str) -> NoReturn:
        raise MotionMatchError(f"{self.path}: {fault}. That is too much for a sprite: crop it, or split it.")

    def _layer(self, chunk: _Bytes) -> None:
        flags, kind, level, mode, opacity = chunk.read("HHH4xHB3x")
        name, last = chunk.text(), self.layers[-1] if self.layers else None
        parents = ((*last.parents, last) if last.is_group else last.parents)[:level] if last else ()
        if len(parents) > MAX_DEPTH:
            self._refuse(f"its groups are nested more than {MAX_DEPTH} deep")
        if kind == 1 and self.isolates_groups:
            self._charge(self.width * self.height)
        opacity = opacity if self._has_opacity and not flags & 8 else 255
        facts = kind == 1, bool(flags & 1), bool(flags & 8), bool(flags & 64)
        self.layers.append(
            Layer(name, parents, *facts, mode, opacity, chunk.read("I")[0] if kind == 2 else -1)
        )

    def _cel(self, chunk: _Bytes) -> None:
        index, x, y, opacity, kind, z_index = chunk.read("HhhBHh5x")
        if index >= len(self.layers) or kind > _TILES:
            self.fail(f"frame {len(self.frames)} has a cel of an unknown layer or kind")
        if kind == _LINKED:
            (source,) = chunk.read("H")
            linked = self.frames[source].cels.get(index) if source < len(self.frames) else None
            if linked is None:
                self.fail(f"frame {len(self.frames)} links to a cel that is not there")
            pixels = linked.pixels
        else:
            width, height = chunk.read("HH")
            masks = chunk.read("2xIIII10x") if kind == _TILES else ()
            pixels = Pixels(width, height, chunk.rest, kind != _RAW, masks)
        layer, area = self.layers[index], pixels.width * pixels.height
        self._charge(area, area if pixels.masks else 0)
        if self.isolates_groups:
            self._charge(self.width * self.height * len(layer.parents))
        if pixels.masks and (tiles := self.tilesets.get(layer.tileset)):
            self._charge(area * tiles.width * tiles.height)
        elif pixels.masks:
            self.fail(f'the layer "{layer.name}" has no tiles')
        self._noted = self.frames[-1].cels[index] = Cel(x, y, opacity, z_index, pixels)

    def _note(self, chunk: _Bytes) -> None:
        if self._noted and chunk.read("I")[0] & 1:
            self._noted.note = chunk.text()

    def _tags(self, chunk: _Bytes) -> None:
        (frames,) = _Bytes(self._data).read("6xH")
        for _ in range(chunk.read("H8x")[0]):
            first, last, direction, repeat = chunk.read("HHBH10x")
            span = range(first, min(last + 1, frames))
            self._charge(items=1 + len(span))
            self.tags.append(Tag(chunk.text(), tuple(span), direction in (1, 3), direction in (2, 3), repeat))

    def _slice(self, chunk: _Bytes) -> None:
        count, flags = chunk.read("II4x")
        self._charge(items=count)
        track = Track(chunk.text(), {})
        for _ in range(count):
            frame, *bounds = chunk.read("IiiII" + "16x" * (flags & 1))
            track.keys[frame] = Slice.of(bounds, chunk.read("ii") if flags & 2 else None)
        self.slices.append(track)

    def _tileset(self, chunk: _Bytes) -> None:
        number, flags, count, width, height = chunk.read("IIIHH16x")
        self._charge(count * width * height, count)
        chunk.text()
        chunk.take(8 * (flags & 1))
        strip = Pixels(width, height * count, chunk.take(*chunk.read("I"))) if flags & 2 else None
        self.tilesets.setdefault(number, Tileset(width, height, strip))

    def _palette(self, chunk: _Bytes) -> None:
        self._has_new_palette = True
        first, last = chunk.read("4xII8x")
        for index in range(first, min(last + 1, 256)) if self.depth == INDEXED else ():
            flags, colour = chunk.read("H4s")
            self._set_colour(index, colour)
            if flags & 1:
                chunk.text()

    def _old_palette(self, chunk: _Bytes, six_bits: bool = False) -> None:
        index = 0
        for _ in range(chunk.read("H")[0] if self.depth == INDEXED and not self._has_new_palette else 0):
            skipped, count = chunk.read("BB")
            index += skipped
            for _ in range(min(count or 256, 256 - index)):
                colour = [(part << 2 | part >> 4) & 255 if six_bits else part for part in chunk.read("BBB")]
                self._set_colour(index, bytes([*colour, 255]))
                index += 1
            if index >= 256:
                break

    def _set_colour(self, index: int, colour: bytes) -> None:
        self._charge(items=1)
        palette = self.frames[-1].palette
        self.frames[-1].palette = palette[: 4 * index] + colour + palette[4 * index + 4 :]


_READERS: dict[int, Callable[[AsepriteFile, _Bytes], None]] = {
    0x0004: AsepriteFile._old_palette,
    0x0011: lambda file, chunk: file._old_palette(chunk, six_bits=True),
    0x2004: AsepriteFile._layer,
    0x2005: AsepriteFile._cel,
    0x2018: AsepriteFile._tags,
    0x2019: AsepriteFile._palette,
    0x2020: AsepriteFile._note,
    0x2022: AsepriteFile._slice,
    0x2023: AsepriteFile._tileset,
}
