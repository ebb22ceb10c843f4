"""Changes what a JSON text says, and keeps its layout, spelling and comments wherever it says the same."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from motion_match.base.json_reading import TOKEN, parse_json
from motion_match.base.json_writing import format_json

_Edit = tuple[int, int, str]
_COMMENT = re.compile(r"(?://|\#)[^\n]*|/\*.*?\*/", re.DOTALL)
_REST_OF_LINE = re.compile(r"[ \t]*(?:(?://|\#)[^\n]*|/\*[^\n]*?\*/[ \t]*)?(?=\n)")


@dataclass
class _Item:
    """Where a value is in the text."""

    start: int
    """Of its key, if it has one."""
    value_start: int
    end: int = 0
    comma: int | None = None
    items: list["_Item"] = field(default_factory=list)


def rewritten(text: str, value: Any) -> str:
    """`text` must be readable, with LF line ends. Keys keep their order, and new ones go last."""
    old, edits = parse_json(text, "the text"), list[_Edit]()
    _Writer(text, edits).change(_outline(text), old, value)
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], replacement]
        done = max(done, end)
    return "".join(pieces) + text[done:]


def same(a: Any, b: Any) -> bool:
    """1 is 1.0, but not true."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    return bool(a == b) and isinstance(a, bool) == isinstance(b, bool)


def _outline(text: str) -> _Item:
    stack, key = [_Item(0, 0)], None
    for match in TOKEN.finditer(text):
        token, (start, end) = match[1], match.span(1)
        if token == ":":
            key = stack[-1].items.pop().start
        elif token == ",":
            stack[-1].items[-1].comma = start
        elif token in ("]", "}"):
            stack.pop().end = end
        elif token:
            stack[-1].items.append(item := _Item(start if key is None else key, start, end))
            key = None
            if token in ("[", "{"):
                stack.append(item)
    return stack[0].items[0]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


class _Writer:
    def __init__(self, text: str, edits: list[_Edit]) -> None:
        self._text, self._edits = text, edits

    def change(self, item: _Item, old: Any, new: Any) -> None:
        if same(old, new):
            return
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() & new.keys():
            pairs = {index: (old[key], new[key]) for index, key in enumerate(old) if key in new}
            added = [(json.dumps(k, ensure_ascii=False) + ": ", v) for k, v in new.items() if k not in old]
            self._change_items(item, pairs, max(pairs), added)
        elif isinstance(old, list) and isinstance(new, list) and old and new:
            self._change_list(item, old, new)
        else:
            used = item.value_start - self._line_start(item.value_start)
            indent = self._indent(item.start)
            for match in TOKEN.finditer(self._text, item.value_start, item.end):
                for comment in _COMMENT.findall(self._text, match.start(), match.start(1)):
                    self._edits.append((item.start, item.start, f"{comment}\n{indent}"))
            self._edits.append(
                (item.value_start, item.end, format_json(_plain(new), indent, used - len(indent)))
            )

    def _change_list(self, item: _Item, old: list[Any], new: list[Any]) -> None:
        """What is the same at the end stays at the end, and the rest is paired from the start."""
        shorter, tail = min(len(old), len(new)), 0
        while tail < shorter and same(old[-1 - tail], new[-1 - tail]):
            tail += 1
        head = shorter - tail
        pairs = {index: (old[index], new[index]) for index in range(head)}
        pairs |= {index: (old[index], old[index]) for index in range(len(old) - tail, len(old))}
        self._change_items(item, pairs, head - 1, [("", value) for value in new[head : len(new) - tail]])

    def _change_items(
        self, parent: _Item, kept: dict[int, tuple[Any, Any]], after: int, added: list[tuple[str, Any]]
    ) -> None:
        """`added` goes behind the item numbered `after`, or first for -1."""
        items, last = parent.items, max(kept)
        for index, item in enumerate(items):
            if index in kept:
                self.change(item, *kept[index])
            else:
                self._remove(item, index > last)
        trailing = items[-1].comma is not None
        if added:
            self._insert(items[max(after, 0)], added, after < 0, trailing or after < last)
        elif not trailing and (comma := items[last].comma) is not None:
            self._edits.append((comma, comma + 1, ""))

    def _remove(self, item: _Item, at_the_end: bool) -> None:
        start, end = item.start, item.end if item.comma is None else item.comma + 1
        rest = _REST_OF_LINE.match(self._text, end)
        if self._starts_line(start) and rest:
            start, end = self._line_start(start) - 1, rest.end()
        elif at_the_end or rest:
            start = len(self._text[:start].rstrip(" \t"))
        else:
            end += len(self._text[end : end + 8]) - len(self._text[end : end + 8].lstrip(" "))
        self._edits.append((start, end, ""))

    def _insert(self, beside: _Item, added: list[tuple[str, Any]], before: bool, comma: bool) -> None:
        indent = self._indent(beside.start)
        gap = f"\n{indent}" if self._starts_line(beside.start) else " "
        text = f",{gap}".join(key + format_json(_plain(value), indent, len(key)) for key, value in added)
        if before:
            self._edits.append((beside.start, beside.start, f"{text},{gap}"))
            return
        at = beside.end if beside.comma is None else beside.comma + 1
        if beside.comma is None:
            self._edits.append((at, at, ","))
        if gap != " " and (rest := _REST_OF_LINE.match(self._text, at)):
            at = rest.end()
        self._edits.append((at, at, gap + text + "," * comma))

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _starts_line(self, offset: int) -> bool:
        return not self._text[self._line_start(offset) : offset].strip()

    def _indent(self, offset: int) -> str:
        line = self._text[self._line_start(offset) : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]
