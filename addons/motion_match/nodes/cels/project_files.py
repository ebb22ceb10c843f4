"""Atlases and their images as files of a Godot project."""

from collections.abc import Iterator

from addons.motion_match.bridge import Object, read_file
from addons.motion_match.bridge.classes import (
    DirAccess,
    FileAccess,
    Image,
    ImageTexture,
    ProjectSettings,
    ResourceLoader,
)
from motion_match.base.errors import MotionMatchError
from motion_match.base.ownership import owns
from motion_match.cels.atlases import IMAGE_SUFFIXES, beside

_DEEPEST_FOLDER = 16
HIDDEN_LAYERS = "motion_match/cels/export_hidden_layers"
TEXTURE_SUFFIXES = (*IMAGE_SUFFIXES, ".svg", ".dds", ".ktx", ".exr", ".hdr")


class ProjectFiles:
    """The `Storage` of a project. In an export an image is there only in its imported form."""

    def __init__(self) -> None:
        self._textures: dict[str, Object] = {}
        self._pixels: dict[str, Object] = {}

    @property
    def has_hidden_layers(self) -> bool:
        return bool(ProjectSettings.get_setting(HIDDEN_LAYERS, False))

    def locate(self, owner: str, named: str) -> str:
        return beside(owner, named)

    def hold(self, texture: Object) -> str:
        """A path for a texture that may have no file."""
        path = f"texture {texture._instance_id}"
        self._textures[path] = texture
        return path

    def may_name(self, owner: str, path: str) -> bool:
        scheme, _, inside = path.replace("\\", "/").rpartition("://")
        if not scheme:
            return "://" not in owner and owns(owner, path)
        if scheme not in ("res", "user", "uid") or ".." in inside.split("/") or inside.startswith("/"):
            return False
        # An exported game has no project folder, and so no links that lead out of it.
        folder = str(ProjectSettings.globalize_path("res://"))
        if scheme != "res" or not folder:
            return ":" not in inside
        owners = (f"{folder}project.godot", str(ProjectSettings.globalize_path(owner)))
        return any(owns(each, folder + inside) for each in owners)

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

    def pixels(self, path: str) -> Object:
        """The texture as an RGBA Image."""
        if path not in self._pixels:
            image = self._pixels[path] = self.texture(path).get_image().duplicate()
            image.decompress()
            image.convert(Image.FORMAT_RGBA8)
        return self._pixels[path]

    def _load(self, path: str) -> Object:
        """Godot's loader runs the scripts in a resource, and follows any `.remap` file beside an image."""
        if not path.lower().endswith(TEXTURE_SUFFIXES):
            raise MotionMatchError(f"{path}: this is not an image. Name a file such as a .png.")
        texture: Object | None = None
        if path.startswith("res://") and ".." not in path.split("/") and ResourceLoader.exists(path):
            texture = ResourceLoader.load(path)
        elif FileAccess.file_exists(path) and (image := Image.load_from_file(path)):
            texture = ImageTexture.create_from_image(image)
        if not texture or not texture.is_class("Texture2D"):
            raise MotionMatchError(
                f"{path}: cannot load this image. Check the path, and import it as a texture."
            )
        return texture
