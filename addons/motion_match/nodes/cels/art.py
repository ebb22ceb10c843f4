"""An atlas's sprites as Godot's textures."""

from collections.abc import Iterator
from typing import Any

from addons.motion_match.bridge import Object, Rect2, Vector2i, read_file
from addons.motion_match.bridge.classes import (
    AtlasTexture,
    DirAccess,
    FileAccess,
    Image,
    ImageTexture,
    ResourceLoader,
)
from motion_match.cels.atlases import Sprite, beside, open_atlas
from motion_match.cels.model import AtlasReference
from motion_match.errors import MotionMatchError

_COUNTERCLOCKWISE = 1
_DEEPEST_FOLDER = 16
_LARGEST_COPY = 16384


class ProjectFiles:
    """The `Storage` of a project. In an export an image is there only in its imported form."""

    def __init__(self) -> None:
        self._textures: dict[str, Object] = {}

    def is_file(self, path: str) -> bool:
        return bool(FileAccess.file_exists(path) or ResourceLoader.exists(path))

    def is_folder(self, path: str) -> bool:
        return bool(DirAccess.dir_exists_absolute(path))

    def read(self, path: str) -> bytes:
        return read_file(path)

    def files_under(self, folder: str, depth: int = 0) -> Iterator[str]:
        yield from {name.removesuffix(".import") for name in DirAccess.get_files_at(folder)}
        for inner in DirAccess.get_directories_at(folder) if depth < _DEEPEST_FOLDER else ():
            yield from (f"{inner}/{name}" for name in self.files_under(f"{folder}/{inner}", depth + 1))

    def image_size(self, path: str) -> tuple[int, int]:
        return self.texture(path).get_width(), self.texture(path).get_height()

    def texture(self, path: str) -> Object:
        if path not in self._textures:
            self._textures[path] = self._load(path)
        return self._textures[path]

    def _load(self, path: str) -> Object:
        texture: Object | None = None
        if ResourceLoader.exists(path):
            texture = ResourceLoader.load(path)
        elif FileAccess.file_exists(path) and (image := Image.load_from_file(path)):
            texture = ImageTexture.create_from_image(image)
        if not texture or not texture.is_class("Texture2D"):
            raise MotionMatchError(
                f"{path}: cannot load this image. Check the path, and import it as a texture."
            )
        return texture


class Art:
    """The atlas that a graph names. Textures are made when they are first asked for."""

    def __init__(self, graph_path: str, reference: AtlasReference) -> None:
        self._files = ProjectFiles()
        self.atlas = open_atlas(self._files, beside(graph_path, reference.path), reference.grid)
        self._textures: dict[tuple[Sprite, bool], Object] = {}
        self._images: dict[str, Object] = {}

    def texture(self, cel: str, whole: bool) -> Object | None:
        """`whole` gives a trimmed sprite real pixels for its margins: a 3D sprite does not flip margins."""
        sprite = self.atlas.sprites.get(cel)
        if sprite is None:
            return None
        if (sprite, whole) not in self._textures:
            self._textures[sprite, whole] = self._make(sprite, whole)
        return self._textures[sprite, whole]

    def _make(self, sprite: Sprite, whole: bool) -> Object:
        sheet = self._files.texture(sprite.image)
        if sprite.region is None:
            return sheet
        x, y, width, height = sprite.region
        # An AtlasTexture cannot turn its region, and takes an empty one to mean the whole sheet.
        if sprite.rotated or not width or not height or (whole and sprite.frame):
            return self._copy(sprite, Rect2(*sprite.region))
        texture: Object = AtlasTexture()
        texture.set_atlas(sheet)
        texture.set_region(Rect2(x, y, width, height))
        texture.set_filter_clip(True)
        if sprite.frame:
            left, top, full_width, full_height = sprite.frame
            texture.set_margin(Rect2(left, top, full_width - width, full_height - height))
        return texture

    def _copy(self, sprite: Sprite, region: Rect2) -> Object:
        """The sprite upright and untrimmed, in a texture of its own."""
        if max(*region, *(sprite.frame or ())) > _LARGEST_COPY:
            raise MotionMatchError(
                f'{self.atlas.path}: "{sprite.name}" is larger than a texture. Export it again.'
            )
        if sprite.image not in self._images:
            sheet = self._images[sprite.image] = self._files.texture(sprite.image).get_image().duplicate()
            sheet.decompress()
            sheet.convert(Image.FORMAT_RGBA8)
        cut = _blank(region.width, region.height)
        cut.blit_rect(self._images[sprite.image], region, Vector2i(0, 0))
        if sprite.rotated:
            cut.rotate_90(_COUNTERCLOCKWISE)
        left, top, width, height = sprite.frame or (0, 0, cut.get_width(), cut.get_height())
        image = _blank(width, height)
        image.blit_rect(cut, Rect2(0, 0, cut.get_width(), cut.get_height()), Vector2i(left, top))
        texture: Object = ImageTexture.create_from_image(image)
        return texture


def _blank(width: float, height: float) -> Any:
    return Image.create_empty(max(int(width), 1), max(int(height), 1), False, Image.FORMAT_RGBA8)
