"""An atlas's sprites as Godot's textures."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from addons.motion_match.bridge import Object, Rect2, Vector2i
from addons.motion_match.bridge.classes import AtlasTexture, Image, ImageTexture
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from addons.motion_match.nodes.cels.sources import repainted
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import Atlas, Sprite

MADE_HERE = "_cel_graph"
"""Metadata of what a sprite is given in place of its own texture or frames. It holds what the sprite had."""
_MAPS = ("normal_texture", "specular_texture")
_COUNTERCLOCKWISE = 1
_LARGEST_SPRITE = 16384
_LARGEST_UNPACKED_SHEET = 4096


class Art:
    """Those sprites of an atlas that a graph shows. Textures are made when they are first asked for.

    With `canvas`, the sprite's own CanvasTexture, each has that one's maps and settings.
    """

    def __init__(
        self, files: ProjectFiles, atlas: Atlas, numbers: dict[str, int], canvas: Object | None = None
    ) -> None:
        self._files, self._atlas, self._numbers, self._canvas = files, atlas, numbers, canvas
        self._textures: dict[tuple[int, bool], Object] = {}
        self._sheets: dict[str, Object] = {}
        for sprite in (atlas.frames[number] for number in numbers.values()):
            if max((*(sprite.region or (0,)), *(sprite.frame or ()))) > _LARGEST_SPRITE:
                raise MotionMatchError(
                    f'{atlas.path}: "{sprite.name}" is too large for a texture. Shrink it.'
                )

    def texture(self, cel: str, whole: bool) -> Object | None:
        """`whole` gives a trimmed sprite real pixels for its margins: a 3D sprite does not flip margins."""
        number = self._numbers.get(cel)
        if number is None:
            return None
        if (number, whole) not in self._textures:
            self._textures[number, whole] = self._make(cel, number, whole)
        return self._textures[number, whole]

    @cached_property
    def regions(self) -> dict[str, tuple[Object, Rect2]]:
        """Each cel as a plain rectangle of a sheet, or nothing if that cannot be had.

        Trimmed and rotated sprites are unpacked into a new sheet, if it is not too large.
        """
        sprites = {number: self._atlas.frames[number] for number in self._numbers.values()}
        if not sprites or any(sprite.region is None for sprite in sprites.values()):
            return {}
        if not any(_needs_unpacking(sprite) or sprite.frame for sprite in sprites.values()):
            found = {
                number: (self._sheet(sprite.image), _region(sprite)) for number, sprite in sprites.items()
            }
        else:
            pages = list(_shelves({number: _full_size(sprite) for number, sprite in sprites.items()}))
            if pages[1:] and not any(sprite.paint for sprite in sprites.values()):
                return {}
            found = {}
            for places in pages:
                sheet = self._unpack(places)
                found |= {number: (sheet, place) for number, place in places.items()}
        return {cel: found[number] for cel, number in self._numbers.items()}

    def _sheet(self, path: str) -> Object:
        if path not in self._sheets:
            self._sheets[path] = on_canvas(self._files.texture(path), self._canvas)
        return self._sheets[path]

    def _make(self, cel: str, number: int, whole: bool) -> Object:
        sprite = self._atlas.frames[number]
        if sprite.region is None:
            return self._sheet(sprite.image)
        if not sprite.paint and (_needs_unpacking(sprite) or (whole and sprite.frame)):
            return self._unpack({number: Rect2(0, 0, *_full_size(sprite))})
        sheet, region = self.regions[cel] if sprite.paint else (self._sheet(sprite.image), _region(sprite))
        texture: Object = AtlasTexture()
        texture.set_atlas(sheet)
        texture.set_region(region)
        texture.set_filter_clip(True)
        if sprite.frame:
            left, top, width, height = sprite.frame
            texture.set_margin(Rect2(left, top, width - region.width, height - region.height))
        return texture

    def _unpack(self, places: dict[int, Rect2]) -> Object:
        """A new texture with each sprite upright and untrimmed at its place, and so each of its maps."""
        texture = on_canvas(self._paste(places, self._atlas.frames.__getitem__), self._canvas)
        for name in _MAPS if self._canvas else ():
            if sheet := texture.get(name):
                sprites = {number: repainted(self._files, self._atlas, number, sheet) for number in places}
                texture.set(name, self._paste(places, sprites.__getitem__))
        return texture

    def _paste(self, places: dict[int, Rect2], sprite_at: Callable[[int], Sprite]) -> Object:
        image = _blank(*(max(place[side] + place[side + 2] for place in places.values()) for side in (0, 1)))
        has_mipmaps = False
        for number, place in places.items():
            sprite = sprite_at(number)
            if sprite.paint:
                drawn = sprite.paint()
                cut = Image.create_from_data(
                    drawn.width, drawn.height, False, Image.FORMAT_RGBA8, bytes(drawn.pixels)
                )
            elif sprite.image:
                source = self._files.pixels(sprite.image)
                region = _region(sprite)
                cut = _blank(region.width, region.height)
                cut.blit_rect(source, region, Vector2i())
                has_mipmaps |= source.has_mipmaps()
            else:
                continue
            if sprite.rotated:
                cut.rotate_90(_COUNTERCLOCKWISE)
            left, top = (sprite.frame or (0, 0))[:2]
            image.blit_rect(cut, Rect2(-left, -top, *place[2:]), Vector2i(int(place.x), int(place.y)))
        if has_mipmaps:
            image.generate_mipmaps()
        texture: Object = ImageTexture.create_from_image(image)
        return texture


def numbers_in(atlas: Atlas, cels: Iterable[str]) -> dict[str, int]:
    return {cel: number for cel in cels if (number := atlas.number_of(cel)) is not None}


def on_canvas(texture: Object, canvas: Object | None) -> Object:
    """The texture, with the maps and settings of a CanvasTexture."""
    if canvas is None or texture.is_class("CanvasTexture"):
        return texture
    is_part = texture.is_class("AtlasTexture") and texture.get_atlas()
    dressed: Object = (texture if is_part else canvas).duplicate()
    if is_part:
        dressed.set_atlas(on_canvas(texture.get_atlas(), canvas))
    else:
        dressed.set_diffuse_texture(texture)
        dressed.set_meta(MADE_HERE, canvas)
    return dressed


def _region(sprite: Sprite) -> Rect2:
    return Rect2(*sprite.region or ())


def _needs_unpacking(sprite: Sprite) -> bool:
    """Godot cannot turn a region, and takes an empty one to mean the whole sheet."""
    return bool(sprite.paint) or sprite.rotated or 0 in _region(sprite)[2:]


def _full_size(sprite: Sprite) -> tuple[int, int]:
    width, height = sprite.size or (0, 0)
    return max(width, 1), max(height, 1)


def _shelves(sizes: dict[int, tuple[int, int]]) -> Iterator[dict[int, Rect2]]:
    """Places for the sprites, on as many sheets as it takes, in rows that make about a square."""
    side = sum(width * height for width, height in sizes.values()) ** 0.5
    places: dict[int, Rect2] = {}
    x = y = bottom = 0
    for number, (width, height) in sorted(sizes.items(), key=lambda item: item[1][1]):
        if x >= side or x + width > _LARGEST_UNPACKED_SHEET:
            x, y = 0, bottom
        if places and y + height > _LARGEST_UNPACKED_SHEET:
            yield places
            places, x, y, bottom = {}, 0, 0, 0
        places[number] = Rect2(x, y, width, height)
        x, bottom = x + width, max(bottom, y + height)
    yield places


def _blank(width: float, height: float) -> Any:
    return Image.create_empty(max(int(width), 1), max(int(height), 1), False, Image.FORMAT_RGBA8)
