"""Flattens a frame of an Aseprite file, as its own export does."""

import struct
import zlib
from collections.abc import Collection

from motion_match._native.cel_images import FLIP_X, FLIP_Y, REPLACE, TRANSPOSE, Image
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases.aseprite_file import GREY, INDEXED, RGBA, AsepriteFile, Cel, Layer, Pixels

_COLOUR_MODES = range(12, 16)  # Hue, saturation, colour and luminosity, which mean nothing in grey.


class Painter:
    def __init__(self, file: AsepriteFile, shown: Collection[Layer]) -> None:
        self._file, self._shown = file, shown
        self._numbers = {layer: number for number, layer in enumerate(file.layers)}
        self._strips: dict[int, bytes] = {}

    def paint(self, frame: int) -> Image:
        layers = self._file.layers
        cels = self._file.frames[frame].cels.items()
        shown = [(layers[i], cel) for i, cel in cels if layers[i] in self._shown and cel.pixels.width]
        return self._group(frame, shown, 0)

    def _group(self, frame: int, cels: list[tuple[Layer, Cel]], depth: int) -> Image:
        """Unless the file says that groups are flattened first, they are only folders."""
        file = self._file
        inner: dict[Layer, list[tuple[Layer, Cel]]] = {}
        items: list[tuple[int, int, Layer, Cel | None]] = []
        for layer, cel in cels:
            if file.isolates_groups and len(layer.parents) > depth:
                inner.setdefault(layer.parents[depth], []).append((layer, cel))
            else:
                items.append((self._numbers[layer] + cel.z_index, cel.z_index, layer, cel))
        items += [(self._numbers[group], 0, group, None) for group in inner]

        canvas = Image(file.width, file.height)
        for *_, layer, own in sorted(items, key=lambda item: item[:2]):
            mode = 0 if file.depth == GREY and layer.mode in _COLOUR_MODES else layer.mode
            opacity = (layer.opacity * (own.opacity if own else 255) + 127) // 255
            style = (REPLACE, 255) if file.depth == INDEXED else (mode, opacity)
            if own is None:
                canvas.draw(self._group(frame, inner[layer], depth + 1), 0, 0, *style)
            elif own.pixels.masks:
                self._draw_tiles(canvas, frame, layer, own, style)
            else:
                colours = self._colours(frame, layer, self._unpacked(own.pixels, file.depth, frame))
                canvas.draw(Image(own.pixels.width, own.pixels.height, colours), own.x, own.y, *style)
        return canvas

    def _draw_tiles(self, canvas: Image, frame: int, layer: Layer, cel: Cel, style: tuple[int, int]) -> None:
        file = self._file
        width, height, packed = file.tilesets[layer.tileset]
        if packed is None:
            raise MotionMatchError(
                f'{file.path}: the layer "{layer.name}" has its tiles in another file. Flatten it.'
            )
        if layer.tileset not in self._strips:
            self._strips[layer.tileset] = self._unpacked(packed, file.depth, frame)
        strip, size = self._strips[layer.tileset], width * height * file.depth
        number_mask, *flip_masks = cel.pixels.masks
        tiles: dict[int, Image] = {}
        for place, (value,) in enumerate(struct.iter_unpack("<I", self._unpacked(cel.pixels, 4, frame))):
            number = (value & number_mask) // (number_mask & -number_mask or 1)
            if (number + 1) * size > len(strip):
                continue
            if number not in tiles:
                colours = self._colours(frame, layer, strip[number * size : (number + 1) * size])
                tiles[number] = Image(width, height, colours)
            flips = zip((FLIP_X, FLIP_Y, TRANSPOSE), flip_masks, strict=True)
            row, column = divmod(place, cel.pixels.width)
            x, y = cel.x + column * width, cel.y + row * height
            canvas.draw(tiles[number], x, y, *style, sum(flip for flip, mask in flips if value & mask))

    def _unpacked(self, pixels: Pixels, depth: int, frame: int) -> bytes:
        size = pixels.width * pixels.height * depth
        try:
            # One byte more takes it to the checksum.
            data = zlib.decompressobj().decompress(pixels.data, size + 1) if pixels.packed else pixels.data
        except zlib.error:
            data = b""
        if len(data) < size:
            self._file.fail(f"the pixels of frame {frame + 1} cannot be unpacked")
        return bytes(data[:size])

    def _colours(self, frame: int, layer: Layer, data: bytes) -> bytearray:
        file = self._file
        if file.depth == RGBA:
            return bytearray(data)
        colours = bytearray(len(data) // file.depth * 4)
        palette = bytearray(file.frames[frame].palette)
        if not layer.is_background:
            palette[4 * file.clear_index : 4 * file.clear_index + 4] = bytes(4)
        for part in range(4):
            colours[part::4] = (
                data[part // 3 :: 2] if file.depth == GREY else data.translate(palette[part::4])
            )
        return colours
