"""The images that a glTF names, as a GLB can hold them."""

import io
import re

from motion_match.assets.gltf.document import Document
from motion_match.base.errors import MotionMatchError

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    "image/ktx2": rb"\xabKTX 20\xbb",
    "image/avif": rb"....ftypavi[fs]",
    "image/vnd-ms.dds": rb"DDS \x7c\0\0\0",
}


def embedded_image(document: Document, uri: str) -> tuple[bytes, str]:
    """Its bytes and its MIME type. A kind of image that glTF lacks becomes a PNG."""
    data = document.resolve(uri)
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return data, kind
    from PIL import Image  # Few models need it.

    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(data), formats=("BMP", "TGA", "GIF", "TIFF")) as image:
            image.convert("RGBA").save(png, "PNG")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise MotionMatchError(
            f"{document.path}: images: {uri[:200]!r} is not an image. Name a PNG or a JPEG, or remove it."
        ) from None
    return png.getvalue(), "image/png"
