"""An exported game's `base/text.py`. The export stores its cel graphs and atlases as Unicode."""

import io
import json


def decode_text(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace").read()
