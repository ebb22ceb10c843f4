"""RGBA images that the core draws on one another."""

from motion_match._native._core import ffi, lib

FLIP_X: int = lib.MM_CEL_FLIP_X
FLIP_Y: int = lib.MM_CEL_FLIP_Y
TRANSPOSE: int = lib.MM_CEL_TRANSPOSE
REPLACE: int = lib.MM_CEL_REPLACE


class Image:
    def __init__(self, width: int, height: int, pixels: bytearray | None = None) -> None:
        self.width, self.height = width, height
        self.pixels = bytearray(4 * width * height) if pixels is None else pixels
        if len(self.pixels) != 4 * width * height:
            raise ValueError("the pixels do not fill the image")
        self._buffer = ffi.from_buffer("uint8_t[]", self.pixels)
        self._pointer = ffi.new("mm_cel_image *", [self._buffer, width, height])

    def draw(self, image: "Image", x: int, y: int, mode: int, opacity: int, flips: int = 0) -> None:
        if -image.width < x < self.width and -image.height < y < self.height:
            lib.mm_cel_draw(self._pointer, image._pointer, x, y, flips, mode, opacity)
