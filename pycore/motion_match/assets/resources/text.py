"""The text of .tscn, .tres and .import files."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motion_match.assets.resources.values import (
    DEPTH,
    FROM_GODOT_3,
    Link,
    Numbers,
    Resource,
    ResourceFile,
    SavedNode,
)

_SPACE = re.compile(r"(?:\s+|;[^\n]*)*+")
_STRING = re.compile(r'[&^@]?"((?:[^"\\]+|\\.)*+)"', re.DOTALL)
_WORD = re.compile(r"[-+.#\w]+")
_KEY = re.compile(r"[^=\n]+")
_TYPES = re.compile(r"\[[^\]]*\]")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{6}|.)", re.DOTALL)
_LETTERS = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r"}
_CONSTANTS = {"true": True, "false": False, "null": None, "nil": None, "inf_neg": float("-inf")}
_NUMERIC = re.compile(r"Vector|Rect|Transform|Plane|Quat|AABB|Basis|Projection|Color|Packed(?!String)")

Section = tuple[str, dict[str, Any], dict[str, Any]]
"""Its tag, the fields inside its brackets, and the properties below them."""


def parse_text(text: str, path: Path) -> ResourceFile:
    parser = Parser(text, path)
    sections = parser.sections()
    tag, header, _ = next(sections)
    if header.get("format", 3) < 3:
        raise ValueError(FROM_GODOT_3)
    nodes: list[SavedNode] = []
    main = Resource("PackedScene", {"nodes": nodes}) if tag == "gd_scene" else Resource(header["type"])
    for tag, fields, properties in sections:
        if tag == "ext_resource":
            parser.links[str(fields["id"])] = Link(str(fields["type"]), str(fields["path"]), path)
        elif tag == "sub_resource":
            parser.resources[str(fields["id"])] = Resource(fields["type"], properties)
        elif tag == "resource":
            main.properties.update(properties)
        elif tag == "node":
            kind, instance = fields.get("type", ""), fields.get("instance")
            kind = "InstancePlaceholder" if "instance_placeholder" in fields else kind
            nodes.append(SavedNode(str(fields["name"]), fields.get("parent"), kind, instance, properties))
    return ResourceFile(main, list(parser.links.values()), [*parser.resources.values(), main])


class Parser:
    def __init__(self, text: str, path: Path) -> None:
        self._text, self._path, self._at = text, path, 0
        self.links: dict[str, Link] = {}
        self.resources: dict[str, Resource] = {}

    def sections(self) -> Iterator[Section]:
        try:
            while self._next():
                self._expect("[")
                tag, fields, properties = self._match(_WORD)[0], {}, {}
                while not self._take("]"):
                    name = self._match(_WORD)[0]
                    self._expect("=")
                    fields[name] = self._value(0)
                while self._next() not in ("[", ""):
                    name = self._string() if self._next() == '"' else self._match(_KEY)[0].strip()
                    self._expect("=")
                    properties[name] = self._value(0)
                yield tag, fields, properties
        except ValueError as error:
            conflict = re.search(r"^<{7} ", self._text, re.MULTILINE)
            line = self._text.count("\n", 0, conflict.start() if conflict else self._at) + 1
            fault = "it holds a merge conflict, which must be resolved" if conflict else error
            raise ValueError(f"line {line}: {fault}") from None

    def _value(self, depth: int) -> Any:
        if depth > DEPTH:
            raise ValueError(f"values lie more than {DEPTH} deep inside one another")
        if self._next() in ('"', "&", "^", "@"):
            return self._string()
        if self._take("["):
            return [self._value(depth + 1) for _ in self._items("]")]
        if self._take("{"):
            return dict(self._pair(depth) for _ in self._items("}"))
        word = self._match(_WORD)[0]
        if word in ("Array", "Dictionary"):
            self._match(_TYPES)
        if word[0].isupper():
            self._expect("(")
            return self._constructed(word, depth)
        if word in _CONSTANTS or word[0] == "#":
            return _CONSTANTS.get(word)
        return int(word) if word.lstrip("-").isdecimal() else float(word)

    def _constructed(self, kind: str, depth: int) -> Any:
        if _NUMERIC.match(kind):
            start, end = self._at, self._text.find(")", self._at)
            if end < 0:
                raise ValueError("the file is cut short")
            self._at = end + 1
            return Numbers(kind, self._text[start:end])
        if kind == "Object":
            name = self._match(_WORD)[0]
            self._take(",")
            return Resource(name, dict(self._pair(depth) for _ in self._items(")")))
        arguments = [self._value(depth + 1) for _ in self._items(")")]
        if kind in ("ExtResource", "SubResource"):
            found = (self.links if kind == "ExtResource" else self.resources).get(str(arguments[0]))
            if found is None:
                raise ValueError(f"there is no {kind} {str(arguments[0])[:50]}")
            return found
        if kind == "Resource":
            return Link("Resource", str(arguments[-1]), self._path)
        return arguments[0] if arguments and kind != "PackedStringArray" else arguments

    def _pair(self, depth: int) -> tuple[Any, Any]:
        key = self._value(depth + 1)
        self._expect(":")
        return (None if isinstance(key, list | dict) else key), self._value(depth + 1)

    def _items(self, end: str) -> Iterator[None]:
        while not self._take(end):
            yield
            if self._next() != end:
                self._expect(",")

    def _string(self) -> str:
        def unescaped(match: re.Match[str]) -> str:
            return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _LETTERS.get(match[1], match[1])

        return _ESCAPE.sub(unescaped, self._match(_STRING)[1])

    def _next(self) -> str:
        self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
        return self._text[self._at : self._at + 1]

    def _take(self, mark: str) -> bool:
        found = self._next() == mark
        self._at += found
        return found

    def _expect(self, mark: str) -> None:
        if not self._take(mark):
            raise ValueError(f'"{mark}" should come here' if self._next() else "the file is cut short")

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = self._next()
        if not (match := pattern.match(self._text, self._at)):
            raise ValueError(f"{found!r} cannot come here" if found else "the file is cut short")
        self._at = match.end()
        return match


def as_text(value: object) -> str:
    """A value as Godot's text has it. A link becomes null."""
    if isinstance(value, Numbers):
        return f"{value.type}({', '.join(f'{number:.9g}' for number in value.floats())})"
    if isinstance(value, list):
        return f"[{', '.join(map(as_text, value))}]"
    if isinstance(value, Resource | dict):
        items = value.properties if isinstance(value, Resource) else value
        pairs = ", ".join(f"{as_text(key)}: {as_text(item)}" for key, item in items.items())
        return f"Object({value.type}, {pairs})" if isinstance(value, Resource) else f"{{{pairs}}}"
    return json.dumps(value if isinstance(value, str | int | float) else None, ensure_ascii=False)
