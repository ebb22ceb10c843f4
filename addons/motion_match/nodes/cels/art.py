"""An atlas's sprites as Godot's textures."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from addons.motion_match.bridge import Object, Rect2, Vector2i
from addons.motion_match.bridge.classes import AtlasTexture, Image, ImageTexture
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import Sprite, beside, open_atlas, owned
from motion_match.cels.model import AtlasReference

_COUNTERCLOCKWISE = 1
_LARGEST_SPRITE = 16384
_LARGEST_UNPACKED_SHEET = 4096


class Art:
    """Those sprites of an atlas that a graph shows. Textures are made when they are first asked for."""

    def __init__(self, graph_path: str, reference: AtlasReference, cels: Iterable[str]) -> None:
        self._files = ProjectFiles()
        path = owned(self._files, graph_path, beside(graph_path, reference.path))
        atlas = open_atlas(self._files, path, reference.grid)
        self._sprites = {cel: atlas.sprites[cel] for cel in cels if cel in atlas.sprites}
        self._textures: dict[tuple[Sprite, bool], Object] = {}
        for sprite in self._sprites.values():
            if max((*(sprite.region or (0,)), *(sprite.frame or ()))) > _LARGEST_SPRITE:
                raise MotionMatchError(
                    f'{atlas.path}: "{sprite.name}" is too large for a texture. Shrink it.'
                )

    def texture(self, cel: str, whole: bool) -> Object | None:
        """`whole` gives a trimmed sprite real pixels for its margins: a 3D sprite does not flip margins."""
        sprite = self._sprites.get(cel)
        if sprite is None:
            return None
        if (sprite, whole) not in self._textures:
            self._textures[sprite, whole] = self._make(sprite, whole)
        return self._textures[sprite, whole]

    @cached_property
    def regions(self) -> dict[str, tuple[Object, Rect2]]:
        """Each cel as a plain rectangle of a sheet, or nothing if that cannot be had.

        Trimmed and rotated sprites are unpacked into a new sheet, if it is not too large.
        """
        sprites = list(dict.fromkeys(self._sprites.values()))
        if not sprites or any(sprite.region is None for sprite in sprites):
            return {}
        if not any(_is_turned_or_empty(sprite) or sprite.frame for sprite in sprites):
            return {cel: (self._files.texture(s.image), _region(s)) for cel, s in self._sprites.items()}
        places, width, height = _shelves(sprites)
        if max(width, height) > _LARGEST_UNPACKED_SHEET:
            return {}
        sheet = self._unpack(places, width, height)
        return {cel: (sheet, Rect2(*places[s], *_full_size(s))) for cel, s in self._sprites.items()}

    def _make(self, sprite: Sprite, whole: bool) -> Object:
        sheet = self._files.texture(sprite.image)
        if sprite.region is None:
            return sheet
        if _is_turned_or_empty(sprite) or (whole and sprite.frame):
            return self._unpack({sprite: Vector2i()}, *_full_size(sprite))
        region = _region(sprite)
        texture: Object = AtlasTexture()
        texture.set_atlas(sheet)
        texture.set_region(region)
        texture.set_filter_clip(True)
        if sprite.frame:
            left, top, width, height = sprite.frame
            texture.set_margin(Rect2(left, top, width - region.width, height - region.height))
        return texture

    def _unpack(self, places: dict[Sprite, Vector2i], width: int, height: int) -> Object:
        """A new texture with each sprite upright and untrimmed at its place."""
        image = _blank(width, height)
        for sprite, place in places.items():
            source, region = self._files.pixels(sprite.image), _region(sprite)
            cut = _blank(region.width, region.height)
            cut.blit_rect(source, region, Vector2i())
            if sprite.rotated:
                cut.rotate_90(_COUNTERCLOCKWISE)
            left, top = (sprite.frame or (0, 0))[:2]
            image.blit_rect(cut, Rect2(-left, -top, *_full_size(sprite)), place)
        if any(self._files.pixels(sprite.image).has_mipmaps() for sprite in places):
            image.generate_mipmaps()
        texture: Object = ImageTexture.create_from_image(image)
        return texture


def _region(sprite: Sprite) -> Rect2:
    return Rect2(*sprite.region or ())


def _is_turned_or_empty(sprite: Sprite) -> bool:
    """Godot cannot turn a region, and takes an empty one to mean the whole sheet."""
    return sprite.rotated or 0 in _region(sprite)[2:]


def _full_size(sprite: Sprite) -> tuple[int, int]:
    size = sprite.frame[2:] if sprite.frame else _region(sprite)[2:][:: -1 if sprite.rotated else 1]
    return max(int(size[0]), 1), max(int(size[1]), 1)


def _shelves(sprites: list[Sprite]) -> tuple[dict[Sprite, Vector2i], int, int]:
    """Places for the sprites in rows that make about a square, and the width and height that they take."""
    sizes = {sprite: _full_size(sprite) for sprite in sprites}
    side = sum(width * height for width, height in sizes.values()) ** 0.5
    places = {}
    x = y = right = bottom = 0
    for sprite, (width, height) in sorted(sizes.items(), key=lambda item: item[1][1]):
        if x >= side:
            x, y = 0, bottom
        places[sprite] = Vector2i(x, y)
        x += width
        right, bottom = max(right, x), max(bottom, y + height)
    return places, right, bottom


def _blank(width: float, height: float) -> Any:
    return Image.create_empty(max(int(width), 1), max(int(height), 1), False, Image.FORMAT_RGBA8)
