"""The pixels of atlases on disk."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from PIL import Image

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes
from motion_match.cels.atlases import Atlas, Sprite, open_atlas
from motion_match.cels.atlases.disk import MAX_IMAGE_BYTES, Disk
from motion_match.cels.model import Grid


class ImageDisk(Disk):
    """Knows the size of any image, and that it is sound."""

    def image_size(self, path: str) -> tuple[int, int]:
        with _opened(path) as image:
            return image.size


def read_atlas(path: StrPath, grid: Grid | None = None) -> Atlas:
    return open_atlas(ImageDisk(), Path(path).as_posix(), grid)


def read_image(path: str) -> Image.Image:
    with _opened(path) as image:
        return image.convert("RGBA")


def picture(sprite: Sprite, read: Callable[[str], Image.Image] = read_image) -> Image.Image:
    """The sprite as it was drawn: upright and untrimmed."""
    if sprite.paint:
        painted = sprite.paint()
        return Image.frombytes("RGBA", (painted.width, painted.height), bytes(painted.pixels))
    sheet = read(sprite.image) if sprite.image else Image.new("RGBA", (1, 1))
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
    size_of = cache(ImageDisk().image_size)
    found = []
    for sprite in atlas.frames:
        if sprite.paint:
            sprite.paint()
        if sprite.paint or not sprite.image:
            continue
        x, y, width, height = sprite.region or (0, 0, 0, 0)
        size = size_of(sprite.image)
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
