"""What every kind of atlas is read into."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from motion_match.base.errors import MotionMatchError

IMAGE_SUFFIXES = (".png", ".webp", ".jpg", ".jpeg", ".bmp", ".tga")
MAX_SPRITES = 100_000
MAX_TAGGED = 500_000
_ABSOLUTE = re.compile(r"/|\w+:/")


class Storage(Protocol):
    """Where files are: on disk, or packed in a game. Paths have forward slashes."""

    def may_name(self, owner: str, path: str) -> bool:
        """Whether the graph or atlas at `owner` may bring in `path`."""

    def is_file(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes: ...

    def files_under(self, folder: str) -> Iterable[str]:
        """Every file at any depth, relative to the folder."""

    def image_size(self, path: str) -> tuple[int, int]: ...


@dataclass(frozen=True, slots=True)
class Sprite:
    name: str
    image: str
    region: tuple[int, int, int, int] | None = None
    """x, y, width and height as it lies in the image; None for all of the image."""
    rotated: bool = False
    """It lies turned a quarter clockwise."""
    frame: tuple[int, int, int, int] | None = None
    """If it was trimmed: the x and y of what is left, and the width and height that it had."""
    duration: float | None = None


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    frames: tuple[int, ...]
    reverse: bool = False
    pingpong: bool = False
    repeat: int = 0
    """How many passes it makes before it stops; 0 never stops."""


class Atlas:
    """A sprite answers to its name, with or without an image suffix, to `tag_N`, and to its number.

    They count in that order, since an artist's `run_1` may well be frame 0 of the tag `run`.
    """

    def __init__(self, path: str, kind: str, frames: list[Sprite], tags: Iterable[Tag] = ()) -> None:
        if not frames:
            raise MotionMatchError(f"{path}: there are no sprites in it. Export it again, or check the path.")
        check_count(path, len(frames))
        self.path, self.kind, self.frames = path, kind, frames
        self.tags: dict[str, Tag] = {}
        self.sprites: dict[str, Sprite] = {}
        for sprite in frames:
            self.sprites.setdefault(sprite.name, sprite)
        for sprite in frames:
            self.sprites.setdefault(bare(sprite.name), sprite)
        for number, tag in enumerate(within_limit(path, tags)):
            name = f"{tag.name}#{number}" if tag.name in self.tags or not tag.name else tag.name
            self.tags[name] = tag
            for place, index in enumerate(tag.frames):
                self.sprites.setdefault(f"{name}_{place}", frames[index])
        for index, sprite in enumerate(frames):
            self.sprites.setdefault(str(index), sprite)

    def name_of(self, index: int) -> str:
        """The plainest name that this frame answers to."""
        sprite = self.frames[index]
        names = (bare(sprite.name), sprite.name, str(index))
        return next((name for name in names if self.sprites.get(name) is sprite), names[0])

    def names_in(self, tag: str) -> list[str]:
        """Of a tag's frames: `tag_N`, unless one of those names is another sprite's."""
        indices = self.tags[tag].frames
        names = [f"{tag}_{place}" for place in range(len(indices))]
        fit = all(self.sprites[name] is self.frames[i] for name, i in zip(names, indices, strict=True))
        return names if fit else list(map(self.name_of, indices))


def check_count(path: str, count: int) -> None:
    if count > MAX_SPRITES:
        raise MotionMatchError(f"{path}: it holds more than {MAX_SPRITES:,} sprites. Split it.")


def within_limit(path: str, tags: Iterable[Tag]) -> list[Tag]:
    kept, tagged = [], 0
    for tag in tags:
        if (tagged := tagged + len(tag.frames)) > MAX_TAGGED:
            raise MotionMatchError(f"{path}: its tags span more than {MAX_TAGGED:,} frames. Split it.")
        kept.append(tag)
    return kept


def bare(name: str) -> str:
    stem, suffix = posixpath.splitext(name)
    return stem if suffix.lower() in (*IMAGE_SUFFIXES, ".aseprite", ".ase", ".gif", ".psd") else name


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts "run2" before "run10"."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [(len(p.lstrip("0")), p.lstrip("0")) if i % 2 else (0, p) for i, p in enumerate(parts)]


def beside(path: str, relative: str) -> str:
    """`relative` as seen from the folder of `path`, which may start with a scheme such as res://."""
    if _ABSOLUTE.match(relative):
        return relative
    scheme, separator, rest = path.rpartition("://")
    return scheme + separator + posixpath.normpath(posixpath.join(posixpath.dirname(rest), relative))


def owned(storage: Storage, owner: str, path: str) -> str:
    """`path`, if `owner` may bring it in."""
    if not storage.may_name(owner, path):
        raise MotionMatchError(
            f"{owner}: it names {path}, which is hidden or lies outside its project. "
            "If that is a part of the art, copy it beside this file and name it there."
        )
    return path


def find_image(storage: Storage, atlas: str, named: str) -> str:
    """Exporters write the path that the image had on the artist's machine, and people rename both files.

    An absolute path comes last, since it seldom leads to a part of the game.
    """
    own = [posixpath.splitext(atlas)[0] + suffix for suffix in IMAGE_SUFFIXES]
    stated = [beside(atlas, named)] if named else []
    nearby = [beside(atlas, posixpath.basename(named)), *own] if named else own
    for candidate in nearby + stated if _ABSOLUTE.match(named) else stated + nearby:
        if storage.may_name(atlas, candidate) and storage.is_file(candidate):
            return candidate
    if named and not _ABSOLUTE.match(named):
        owned(storage, atlas, stated[0])
    wanted = posixpath.basename(named or own[0])
    raise MotionMatchError(f'{atlas}: its image "{wanted}" is missing. Put it in the same folder.')
