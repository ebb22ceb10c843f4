"""Changes to a project.godot that leave the rest of it as it was."""

import re
from pathlib import Path

from motion_match.base.files import read_bytes, write_atomically

_SECTION = re.compile(rb"^\[editor_plugins\][^\n]*\n?(.*?)(?=^\[\w+\]|\Z)", re.MULTILINE | re.DOTALL)
_ENABLED = re.compile(rb'^enabled\s*=\s*(?:PackedStringArray\(|\[)((?:\s*"[^"]*"\s*,?)*)', re.MULTILINE)
_SIZE_LIMIT = 32 << 20


def enable_plugin(project: Path, plugin: str) -> None:
    """`plugin` is the res:// path of a plugin.cfg."""
    path = (project / "project.godot").resolve()
    text, name = read_bytes(path, _SIZE_LIMIT), f'"{plugin}"'.encode()
    newline = b"\r\n" if b"\r\n" in text else b"\n"
    line = newline + b"enabled=PackedStringArray(" + name + b")" + newline
    if not (section := _SECTION.search(text)):
        at, added = len(text), newline * (2 - text.endswith(b"\n")) + b"[editor_plugins]" + newline + line
    elif not (enabled := _ENABLED.search(text, *section.span(1))):
        at, added = section.start(1), line
    elif name in enabled[1]:
        return
    else:
        at, added = enabled.start(1), name + b", " * bool(enabled[1])
    write_atomically(path, [text[:at], added, text[at:]])
