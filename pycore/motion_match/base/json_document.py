"""A JSON file that is open in an editor while other programs may change it."""

import codecs
import json
from pathlib import Path
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes, write_atomically
from motion_match.base.json_edits import rewritten
from motion_match.base.json_reading import SIZE_LIMIT, parse_json
from motion_match.base.text import decode_text

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class JsonDocument:
    """It is saved with the line ends and the Unicode encoding that it had; a code page becomes UTF-8."""

    def __init__(self, path: StrPath, name: str = "") -> None:
        """Errors call it `name`."""
        self._path, self._name = Path(path), name or str(path)
        self._on_disk = read_bytes(path, SIZE_LIMIT)
        self.text = self._saved = decode_text(self._on_disk)

    @property
    def value(self) -> Any:
        return parse_json(self.text, self._name)

    @property
    def is_edited(self) -> bool:
        return self.text != self._saved

    @property
    def changed_on_disk(self) -> bool:
        try:
            return read_bytes(self._path, SIZE_LIMIT) != self._on_disk
        except MotionMatchError:
            return True

    def text_for(self, value: Any) -> str:
        """What `text` must be set to for it to hold `value`."""
        text = rewritten(self.text, value)
        parse_json(text, self._name)
        return text

    def save(self, *, overwrite: bool = False) -> None:
        if not overwrite and self.changed_on_disk:
            raise MotionMatchError(f"{self._name}: it has changed on disk. Reload it, or overwrite it.")
        old = self._on_disk
        mark = next((mark for mark in _MARKS if old.startswith(mark)), b"")
        encoding = _MARKS[mark] if mark else json.detect_encoding(old)
        text = self.text.replace("\n", "\r\n") if "\r\n".encode(encoding) in old else self.text
        data = mark + text.encode(encoding, "backslashreplace")
        write_atomically(self._path.resolve(), [data])
        self._on_disk, self._saved = data, self.text
