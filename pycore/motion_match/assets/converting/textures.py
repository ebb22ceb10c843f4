"""The images that an FBX or a Collada file names. Godot would load them from anywhere."""

import html
import os
import re
from pathlib import Path
from urllib.parse import unquote

from motion_match.assets import limits
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes
from motion_match.base.ownership import owns

_IMAGE = r"\.(?:png|jpe?g|webp|bmp|tga|dds|ktx|exr|hdr|svg)"
_FBX_PATH = re.compile(rb'Filename(?:S....|: *")([^\0\n"]{1,1000}?%b)' % _IMAGE.encode(), re.I | re.DOTALL)
_FBX_RESOURCE = re.compile(rb'Filename(?:S....|: *")[^\0\n"]{1,1000}?\.t?res\b', re.I | re.DOTALL)
_COLLADA_PATH = re.compile(rb"(<image\b[^<]*<init_from>\s*(?:<ref>)?)([^<]*)")


def check_fbx(source: Path) -> None:
    """Godot takes only the last part of an absolute path, and looks for it beside the file."""
    data = read_bytes(source, limits.FILE_BYTES)
    if _FBX_RESOURCE.search(data):
        raise MotionMatchError(
            f"{source}: it names a Godot resource as a texture, which could hold a script. Name an image."
        )
    for named in set(_FBX_PATH.findall(data)):
        _owned_image(source, named.decode(errors="replace"))


def copy_fbx(source: Path, target: Path) -> None:
    """The copy names no file: the fields that would are given a name, as long, that means nothing."""
    target.write_bytes(re.sub(rb"File[Nn]ame(?=[S:])", b"Nofields", read_bytes(source, limits.FILE_BYTES)))


def copy_collada(source: Path, target: Path, *, textures: bool) -> None:
    """The copy names only copies of its images, which are put beside it."""

    def copy_image(match: re.Match[bytes]) -> bytes:
        named = unquote(html.unescape(match[2].decode(errors="replace").strip())).removeprefix("file://")
        image = _owned_image(source, named) if textures else None
        if image is None or not re.fullmatch(_IMAGE, image.suffix.lower()):
            return match[1] + b"none.png"
        name = f"{target.stem}_{match.start()}{image.suffix}"
        target.with_name(name).write_bytes(read_bytes(image, limits.FILE_BYTES))
        return match[1] + name.encode()

    target.write_bytes(_COLLADA_PATH.sub(copy_image, read_bytes(source, limits.FILE_BYTES)))


def _owned_image(source: Path, named: str) -> Path | None:
    """None if it is missing, as it often is from a file that was made on another machine."""
    relative = named.replace("\\", "/")
    path = source.parent / (relative.rpartition("/")[2] if re.match(r"/|\w:", relative) else relative)
    if not os.path.isfile(path):  # noqa: PTH113 - takes any text
        return None
    if not owns(source, path):
        raise MotionMatchError(
            f"{source}: it refers to {named[:200]!r}, which is hidden or lies outside its own folders. "
            "If that file is a part of the model, put it beside the model and name it there."
        )
    return path
