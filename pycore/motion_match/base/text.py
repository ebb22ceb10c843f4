"""Users' text files, however they were saved."""

import codecs
import json


def decode_text(data: bytes) -> str:
    """Text with LF line ends, from UTF-8, UTF-16, UTF-32, the system's code page or else Windows-1252."""
    import locale  # Here, so that a game starts without it.

    unicode = json.detect_encoding(data)
    if unicode == "utf-8-sig":
        data, unicode = data.removeprefix(codecs.BOM_UTF8), "utf-8"
    for encoding in (unicode, locale.getencoding(), "cp1252", "latin-1"):
        try:
            text = data.decode(encoding)
            break
        except (UnicodeError, LookupError):
            continue
    return text.replace("\r\n", "\n").replace("\r", "\n")
