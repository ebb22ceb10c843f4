"""Godot's SpriteFrames, from the text of a .tres or a .tscn. Nothing is loaded, so no script in it runs."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from motion_match.base.errors import MotionMatchError
from motion_match.base.text import decode_text
from motion_match.cels.atlases.model import Atlas, Sprite, Storage, Tag, check_count, owned

SUFFIXES = (".tres", ".tscn")
KIND = "SpriteFrames"
_STRING = r'"(?:[^"\\]++|\\.)*+"'
_HEADING = re.compile(rf"^\[(\w+)(.*)\]$|{_STRING}", re.MULTILINE)
_ATTRIBUTE = re.compile(rf"\b(\w+)=({_STRING}|\w+)")
_NOT_JSON = re.compile(rf"&?({_STRING})|\b(\w+)\(|\)")
_MOST_NESTED = 8


class Animation(NamedTuple):
    name: str
    speed: float
    loop: int
    """0 or False for none, 1 or True to loop, and 2 to go to and fro."""
    frames: Sequence[tuple[Sprite, float]]
    """Each with its length, in frames."""


def atlas_of_animations(path: str, animations: Iterable[Animation]) -> Atlas:
    """Frame 2 of the animation "run" is the sprite "run_2"."""
    frames: list[Sprite] = []
    tags = []
    for name, speed, loop, listed in animations:
        span = tuple(range(len(frames), len(frames) + len(listed)))
        check_count(path, len(frames) + len(listed))
        for number, (sprite, length) in enumerate(listed):
            seconds = length / speed if speed > 0 else 0
            frames.append(
                replace(sprite, name=f"{name}_{number}", duration=seconds if 0 < seconds < math.inf else None)
            )
        tags += [Tag(name, span, pingpong=loop == 2, repeat=int(not loop))] if span else []
    return Atlas(path, KIND, frames, tags)


def read_sprite_frames(storage: Storage, path: str) -> Atlas:
    """Of a scene, the first that a node uses."""
    try:
        text = _Text(storage, path, {})
        users = (block for block in text.blocks if block.kind == "node")
        used = next(filter(None, (_value(block, "sprite_frames") for block in users)), None)
        text, block = text.follow(used) if used else (text, text.main)
        if block is None or block.attributes.get("type") != KIND:
            raise MotionMatchError(f"{path}: there is no SpriteFrames in it. Name a file that has one.")
        animations = [text.animation(each) for each in _value(block, "animations") or ()]
    except (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, RecursionError):
        raise MotionMatchError(f"{path}: its SpriteFrames is damaged. Save it again from Godot.") from None
    atlas = atlas_of_animations(path, animations)
    atlas.files |= text.opened.keys()
    return atlas


class _Block(NamedTuple):
    kind: str
    attributes: dict[str, Any]
    body: str


def _value(block: _Block, key: str) -> Any:
    """A call such as Rect2(0, 0, 8, 8) becomes a list that starts with its name."""
    found = re.search(rf"^{key} = ", block.body, re.MULTILINE)
    if not found:
        return None
    text = _NOT_JSON.sub(lambda m: m[1] or (f'["{m[2]}", ' if m[2] else "]"), block.body[found.end() :])
    return json.JSONDecoder(strict=False).raw_decode(text)[0]


class _Text:
    def __init__(self, storage: Storage, path: str, opened: dict[str, "_Text"]) -> None:
        self._storage, self._path, self.opened = storage, path, opened
        opened[path] = self
        text = decode_text(storage.read(path))
        headings = [match for match in _HEADING.finditer(text) if match[1]]
        ends = [*(match.start() for match in headings[1:]), len(text)]
        self.blocks = [
            _Block(
                match[1], {k: v.strip('"') for k, v in _ATTRIBUTE.findall(match[2])}, text[match.end() : end]
            )
            for match, end in zip(headings, ends, strict=False)
        ]
        self._by_id = {(block.kind[:3], block.attributes.get("id")): block for block in self.blocks}
        main = self._by_id.get(("res", None))
        self.main = main._replace(attributes=self.blocks[0].attributes) if main else None
        self._sprites: dict[str, Sprite] = {}

    def follow(self, reference: list[Any]) -> tuple["_Text", _Block | None]:
        block = self._by_id[reference[0][:3].lower(), str(reference[1])]
        if block.kind == "sub_resource":
            return self, block
        path = owned(self._storage, self._path, self._storage.locate(self._path, block.attributes["path"]))
        if not path.lower().endswith(".tres"):
            return self, _Block("file", {"path": path}, "")
        text = self.opened.get(path) or _Text(self._storage, path, self.opened)
        return text, text.main

    def animation(self, fields: dict[str, Any]) -> Animation:
        listed = [each if isinstance(each, dict) else {"texture": each} for each in fields["frames"]]
        frames = [(self._sprite(each["texture"]), float(each.get("duration", 1))) for each in listed]
        return Animation(str(fields["name"]), float(fields["speed"]), int(fields["loop"]), frames)

    def _sprite(self, reference: list[Any] | None, depth: int = 0) -> Sprite:
        if reference is None:
            return Sprite("", "", (0, 0, 0, 0))
        if depth > _MOST_NESTED:
            raise ValueError
        if str(reference) not in self._sprites:
            text, block = self.follow(reference)
            self._sprites[str(reference)] = text._texture(block or _Block("", {}, ""), depth + 1)
        return self._sprites[str(reference)]

    def _texture(self, block: _Block, depth: int) -> Sprite:
        kind = block.attributes.get("type")
        if block.kind == "file":
            return Sprite("", block.attributes["path"])
        if kind == "CanvasTexture":
            return self._sprite(_value(block, "diffuse_texture"), depth)
        if kind != "AtlasTexture":
            raise MotionMatchError(
                f"{self._path}: a frame is a {kind}, which only Godot can read. Leave the graph's atlas out, "
                "and give the SpriteFrames to the sprite."
            )
        sheet = self._sprite(_value(block, "atlas"), depth)
        (x, y, width, height), (left, top, wider, taller) = (
            map(round, (_value(block, key) or [0] * 5)[1:]) for key in ("region", "margin")
        )
        if (
            min(x, y, width, height) < 0
            or max(map(abs, (x, y, width, height, left, top, wider, taller))) > 1 << 20
        ):
            raise ValueError
        if not (width and height and sheet.image):
            return sheet
        across, down = (sheet.region or (0, 0))[:2]
        frame = (
            (left, top, max(width + wider, 1), max(height + taller, 1))
            if left or top or wider or taller
            else None
        )
        return Sprite("", sheet.image, (across + x, down + y, width, height), frame=frame)
