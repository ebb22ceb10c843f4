"""Writes JSON for people to edit."""

import json

from motion_match.base.files import StrPath, write_atomically

_LINE = 110


def write_json(path: StrPath, value: object) -> None:
    """Writes the file whole, laid out to be edited."""
    write_atomically(path, [(format_json(value) + "\n").encode(errors="backslashreplace")])


def format_json(value: object, indent: str = "", used: int = 0) -> str:
    """JSON as a person would type it: what fits on a line, after `used` other characters, stays on one."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent) + used + len(flat) <= _LINE or not isinstance(value, dict | list) or not value:
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        keys = [json.dumps(key, ensure_ascii=False) + ": " for key in value]
        items = [
            key + format_json(item, inner, len(key)) for key, item in zip(keys, value.values(), strict=True)
        ]
    else:
        items = [format_json(item, inner) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"
