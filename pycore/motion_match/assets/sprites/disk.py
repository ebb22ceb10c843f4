"""Atlases and their images as ordinary files."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes
from motion_match.base.json_reading import SIZE_LIMIT
from motion_match.base.ownership import owns
from motion_match.cels.atlases import Atlas, Sprite, open_atlas
from motion_match.cels.model import Grid

MAX_IMAGE_BYTES = 256 << 20


class Disk:
    """The `Storage` of a program that is not a game."""

    def may_name(self, owner: str, path: str) -> bool:
        return owns(owner, path)

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)  # noqa: PTH113 - Path raises for a name that is too long

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)  # noqa: PTH112

    def read(self, path: str) -> bytes:
        return read_bytes(path, SIZE_LIMIT)

    def files_under(self, folder: str) -> Iterator[str]:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            yield from (Path(parent, name).relative_to(folder).as_posix() for name in names)

    def image_size(self, path: str) -> tuple[int, int]:
        with _opened(path) as image:
            return image.size


def read_atlas(path: StrPath, grid: Grid | None = None) -> Atlas:
    return open_atlas(Disk(), Path(path).as_posix(), grid)


def read_image(path: str) -> Image.Image:
    with _opened(path) as image:
        return image.convert("RGBA")


def picture(sprite: Sprite, sheet: Image.Image) -> Image.Image:
    """The sprite as it was drawn: upright and untrimmed."""
    if sprite.region is None:
        return sheet
    x, y, width, height = sprite.region
    cut = sheet.crop((x, y, x + width, y + height))
    if sprite.rotated:
        cut = cut.transpose(Image.Transpose.ROTATE_90)
    if sprite.frame is None:
        return cut
    left, top, width, height = sprite.frame
    return cut.crop((-left, -top, width - left, height - top))


def faults(atlas: Atlas) -> list[str]:
    """What is wrong between an atlas and its images."""
    sizes = {path: Disk().image_size(path) for path in {sprite.image for sprite in atlas.frames}}
    found = []
    for sprite in atlas.frames:
        x, y, width, height = sprite.region or (0, 0, 0, 0)
        size = sizes[sprite.image]
        if x + width > size[0] or y + height > size[1]:
            found.append(
                f'"{sprite.name}" lies outside {sprite.image}, which is {size[0]} x {size[1]}. '
                "Export the atlas and its image together."
            )
    return found


@contextmanager
def _opened(path: str) -> Iterator[Image.Image]:
    data = read_bytes(path, MAX_IMAGE_BYTES)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(io.BytesIO(data), formats=("PNG", "WEBP", "JPEG", "BMP", "TGA")) as image:
                yield image
    except Image.DecompressionBombError:
        raise MotionMatchError(f"{path}: the image has too many pixels. Split it.") from None
    except (OSError, ValueError, SyntaxError):
        raise MotionMatchError(
            f"{path}: the image is damaged, or of an unknown kind. Save it as PNG."
        ) from None
