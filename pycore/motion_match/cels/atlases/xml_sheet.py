"""TextureAtlas XML, as Starling has it and as TexturePacker writes its generic XML."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn
from xml.parsers import expat

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import portable_path
from motion_match.cels.atlases.model import Atlas, Sprite, Storage, check_count, find_image

# The attributes for name, x, y, width, height; for the frame; and for rotation. Then the sign of the frame's
# offset: Starling says where the frame is as seen from what is left of the sprite.
_DIALECTS = {
    "subtexture": ("name x y width height", "frameX frameY frameWidth frameHeight", "rotated", -1),
    "sprite": ("n x y w h", "oX oY oW oH", "r", 1),
}


def read_xml_sheet(storage: Storage, path: str, text: str, images: Sequence[str]) -> Atlas:
    reader = _Reader(path, text)
    image = images[0] if images else find_image(storage, path, portable_path(reader.image))
    return Atlas(path, "TextureAtlas XML", [replace(sprite, image=image) for sprite in reader.sprites])


class _Reader:
    def __init__(self, path: str, text: str) -> None:
        self.image = ""
        self.sprites: list[Sprite] = []
        self._path = path
        self._is_atlas = False
        self._parser = expat.ParserCreate("utf-8")
        self._parser.StartElementHandler = self._element
        self._parser.EntityDeclHandler = lambda *_: self._fail("an atlas declares no entities. Remove them.")
        # The text is decoded already, and a declaration is refused if a blank line comes before it.
        body = re.sub(r"\A([\s\ufeff]*)<\?xml[^>]*>", r"\1", text).replace("\ufeff", "").rstrip("\x1a\0")
        try:
            self._parser.Parse(body.encode(errors="replace"), True)
        except expat.ExpatError as error:
            self._fail(f"this is not well-formed XML: {expat.ErrorString(error.code)}. Export it again.")

    def _fail(self, message: str) -> NoReturn:
        raise MotionMatchError(f"{self._path}: line {self._parser.CurrentLineNumber}: {message}")

    def _element(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2].casefold()
        attributes = {key.casefold(): value for key, value in given.items()}
        if not self._is_atlas:
            if tag != "textureatlas":
                self._fail("expected <TextureAtlas>. Export the sheet as Starling or generic XML.")
            self._is_atlas = True
            self.image = attributes.get("imagepath", "").strip()
        elif tag in _DIALECTS:
            self.sprites.append(self._sprite(attributes, *_DIALECTS[tag]))
            check_count(self._path, len(self.sprites))

    def _sprite(self, attributes: dict[str, str], main: str, trim: str, rotation: str, sign: int) -> Sprite:
        def text(key: str) -> str:
            if key.casefold() not in attributes:
                self._fail(f'this sprite has no "{key}". Add it.')
            return attributes[key.casefold()].strip()

        def number(key: str, low: int = 0) -> int:
            try:
                value = round(float(text(key)))
            except (ValueError, OverflowError):
                value = None
            if value is None or not low <= value <= 1 << 20:
                self._fail(f'{key}="{text(key)[:20]}" is not a number of pixels. Correct it.')
            return value

        name, *box = main.split()
        x, y, width, height = map(number, box)
        keys = trim.split()
        frame = None
        if keys[2].casefold() in attributes:
            left, top = (
                sign * number(key, -1 << 20) if key.casefold() in attributes else 0 for key in keys[:2]
            )
            frame = left, top, number(keys[2]), number(keys[3])
        rotated = attributes.get(rotation, "").strip().casefold() in ("true", "y", "1")
        return Sprite(text(name), "", (x, y, width, height), rotated, frame)
