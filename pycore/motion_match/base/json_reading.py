"""The JSON files that people write, however they saved them. Standard library only.

Beyond strict JSON this accepts comments, trailing commas, numbers such as `.5` and `+1`, and Windows paths
typed with single backslashes. It refuses what strict readers let through silently: a key given twice, NaN.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.files import StrPath, read_bytes
from motion_match.base.text import decode_text

SIZE_LIMIT = 32 << 20
DEPTH_LIMIT = 100

TOKEN = re.compile(
    r"""(?:[\s\ufeff\u200b\x1a]++ | (?://|\#)[^\n]*+ | /\*.*?\*/)*+
        ( "(?:[^"\\\n]++|\\[^\n])*+" | [-+.\w]++ | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
_WORDS = {"true": True, "false": False, "null": None}
_ESCAPE = re.compile(r'\\([\\"/]|u[0-9a-fA-F]{4}|[bfnrt]|)')
_FILE_ENDING = re.compile(r'\.(?:[A-Za-z][A-Za-z0-9]{1,5}|\*)"\Z')
_PATH_CONTROLS = str.maketrans({"\b": "/b", "\f": "/f", "\n": "/n", "\r": "/r", "\t": "/t", "\\": "/"})


def is_json(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonc")


def read_json(path: StrPath, *, size_limit: int = SIZE_LIMIT, depth_limit: int = DEPTH_LIMIT) -> Any:
    """The file's value. `depth_limit` counts nested arrays and objects, and may exceed Python's stack."""
    return parse_json(decode_text(read_bytes(path, size_limit)), str(path), depth_limit=depth_limit)


def parse_json(text: str, source: str, *, depth_limit: int = DEPTH_LIMIT) -> Any:
    """Like `read_json`, for text. Errors start with `source`."""
    if "\\" not in text:
        # Most files are plain, and the built-in reader is ten times as fast. It cannot say where a fault is.
        try:
            value = json.loads(text, object_pairs_hook=_unique, parse_float=_finite, parse_constant=_finite)
        except (ValueError, RecursionError):
            pass
        else:
            if _nests_within(value, depth_limit):
                return value
    return _Parser(text, source).parse(depth_limit)


def portable_path(text: str) -> str:
    r"""A path from a JSON file, with forward slashes. Mends "clips\turns", in which JSON saw a tab."""
    return text.translate(_PATH_CONTROLS)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) != len(pairs):
        raise ValueError
    return value


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError
    return value


def _nests_within(value: Any, limit: int) -> bool:
    level: list[Any] = [[value]]
    for _ in range(limit + 1):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for group in children for child in group if isinstance(child, (dict, list))]
        if not level:
            return True
    return False


class _Parser:
    """Keeps its own stack, so that only `depth_limit` bounds the nesting."""

    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self._matches: Iterator[re.Match[str]] = TOKEN.finditer(text)
        self._token, self._offset = "", 0
        self._advance()

    def parse(self, depth_limit: int) -> Any:
        if not self._token:
            raise MotionMatchError(f"{self._source}: the file is empty. It should hold JSON.")
        top: list[Any] = []
        stack: list[Any] = [top]
        while True:
            parent = stack[-1]
            key = self._key(parent) if isinstance(parent, dict) else None
            opens = self._token in ("{", "[")
            value = ({} if self._token == "{" else []) if opens else self._scalar()
            if key is None:
                parent.append(value)
            else:
                parent[key] = value
            if opens:
                if len(stack) > depth_limit:
                    raise self._error(f"this is nested more than {depth_limit:,} deep. Flatten it.")
                stack.append(value)
            self._advance()
            self._close(stack, just_opened=opens)
            if len(stack) == 1:
                if self._token:
                    raise self._error("there is more after the end of the JSON. Check the brackets above.")
                return top[0]

    def _close(self, stack: list[Any], just_opened: bool) -> None:
        """Passes commas and closing brackets, up to the next item."""
        separated = just_opened
        while len(stack) > 1:
            closer = "}" if isinstance(stack[-1], dict) else "]"
            if self._token == closer:
                stack.pop()
                separated = False
            elif separated:
                return
            elif self._token == ",":
                separated = True
            else:
                raise self._expected(f"a comma or {closer}")
            self._advance()

    def _key(self, parent: dict[str, Any]) -> str:
        if not self._token.startswith('"'):
            raise self._expected("a name in double quotes")
        key = self._string()
        if key in parent:
            raise self._error(f'"{key}" is given twice in this object. Keep one.')
        self._advance()
        if self._token != ":":
            raise self._expected("a colon")
        self._advance()
        return key

    def _scalar(self) -> Any:
        token = self._token
        if token.startswith('"'):
            return self._string()
        if token.lower() in _WORDS:
            return _WORDS[token.lower()]
        is_number = _NUMBER.fullmatch(token)
        if is_number and len(token) < 400 and math.isfinite(float(token)):
            return int(token) if token.lstrip("+-").isdigit() else float(token)
        if is_number or token.lstrip("+-").lower() in ("nan", "inf", "infinity"):
            raise self._error(f"{token[:20]} is not a finite number. Write one that is.")
        raise self._expected("a value")

    def _string(self) -> str:
        token = self._token
        if token == '"':
            raise self._error(
                "this text has no closing quote on its line. If it is a path that ends in \\, use / instead."
            )
        if "\\" not in token:
            return token[1:-1]
        if "" in _ESCAPE.findall(token) or _FILE_ENDING.search(token):
            # A Windows path: "clips\run.bvh" holds no carriage return.
            token = _ESCAPE.sub(lambda match: match[0] if match[1].strip("bfnrt") else "\\" + match[0], token)
        return str(json.loads(token, strict=False))

    def _advance(self) -> None:
        match = next(self._matches, None)
        self._token, self._offset = (match[1], match.start(1)) if match else ("", len(self._text))

    def _expected(self, what: str) -> MotionMatchError:
        if not self._token:
            return self._error(f"the file ends where {what} should be. Close its brackets, or restore it.")
        hint = "Correct it."
        if self._token in "'\u2018\u2019\u201c\u201d\u201e":
            hint = 'Put text in straight double quotes: "text".'
        elif self._token == "`":
            hint = "Remove the Markdown fence around the JSON."
        elif self._token[0].isalpha():
            hint = "Put text in double quotes."
        elif self._token[0].isdigit() and what.startswith("a name"):
            hint = "Write decimals with a point: 1.5."
        elif what.startswith("a comma") and self._token not in "]}":
            hint = "Add the comma before it."
        return self._error(f"expected {what}, found {self._token[:30]!r}. {hint}")

    def _error(self, message: str) -> MotionMatchError:
        line = self._text.count("\n", 0, self._offset) + 1
        column = self._offset - self._text.rfind("\n", 0, self._offset)
        return MotionMatchError(f"{self._source}: line {line}, column {column}: {message}")
