"""What every kind of atlas is read into."""

import posixpath
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Protocol

from motion_match._native.cel_images import Image
from motion_match.base.errors import MotionMatchError
from motion_match.base.names import spelt_as_in

IMAGE_SUFFIXES = (".png", ".webp", ".jpg", ".jpeg", ".bmp", ".tga")
MAX_SPRITES = 100_000
MAX_TAGGED = 500_000
_NUMBERED = re.compile(r"(.*?)[-_ ./(]*([0-9]+)\)?", re.DOTALL)
_EVENT = re.compile(
    r"\bevent\s*:\s*([\w\u0300-\u036f.-]+)(?:\s*=\s*(-?[0-9]{1,15}(?:\.[0-9]+)?))?", re.IGNORECASE
)
_ABSOLUTE = re.compile(r"/|\w+:/")


class Storage(Protocol):
    """Where files are: on disk, or packed in a game. Paths have forward slashes."""

    @property
    def has_hidden_layers(self) -> bool:
        """Whether an Aseprite file's hidden layers may be shown by name."""

    def locate(self, owner: str, named: str) -> str:
        """The path that the file at `owner` means by `named`."""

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
    paint: Callable[[], Image] | None = field(default=None, repr=False)
    """Gives its pixels, if `image` is no image but a drawing in layers."""

    @property
    def size(self) -> tuple[int, int] | None:
        """Upright and untrimmed. None for all of an image."""
        if self.frame or not self.region:
            return self.frame[2:] if self.frame else None
        return (self.region[3], self.region[2]) if self.rotated else self.region[2:]


class Slice(NamedTuple):
    """A rectangle and a point that the artist has marked, in pixels from the cel's top left."""

    x: float
    y: float
    width: float
    height: float
    pivot: tuple[float, float]
    """The middle, if the artist gave none."""

    @classmethod
    def of(cls, bounds: Sequence[int], pivot: Sequence[int] | None) -> "Slice | None":
        """`pivot` is from the slice's corner. One with no size is how Aseprite hides it."""
        x, y, width, height = bounds
        across, down = pivot or (width / 2, height / 2)
        return cls(x, y, width, height, (x + across, y + down)) if width and height else None

    def flipped(self, cel_width: float) -> "Slice":
        return self._replace(
            x=cel_width - self.x - self.width, pivot=(cel_width - self.pivot[0], self.pivot[1])
        )


class Track(NamedTuple):
    """A slice through time. Each key holds from its frame until the next."""

    name: str
    keys: dict[int, Slice | None]


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    frames: tuple[int, ...]
    reverse: bool = False
    pingpong: bool = False
    repeat: int = 0
    """How many passes it makes before it stops; 0 never stops."""

    def order(self, loops: bool, most: int) -> list[int]:
        """Places in the tag as they play, cut short past `most`. A ping-pong's ends are not doubled."""
        way = list(range(len(self.frames)))[:: -1 if self.reverse else 1]
        if loops:
            return way + way[-2:0:-1] * self.pingpong
        order = list(way)
        for _ in range(1, self.repeat or 1 + self.pingpong):
            if len(order) > most:
                break
            way = way[::-1] if self.pingpong else way
            order += way[1:] if self.pingpong else way
        return order


class Atlas:
    """A sprite answers to its name, with or without an image suffix, to `tag_N`, and to its number.

    They count in that order, since an artist's `run_1` may well be frame 0 of the tag `run`.
    """

    def __init__(
        self,
        path: str,
        kind: str,
        frames: list[Sprite],
        tags: Iterable[Tag] = (),
        slices: Sequence[Track] = (),
        events: dict[int, dict[str, float]] | None = None,
    ) -> None:
        if not frames:
            raise MotionMatchError(f"{path}: there are no sprites in it. Export it again, or check the path.")
        check_count(path, len(frames))
        self.path, self.kind, self.frames, self.slices = path, kind, frames, slices
        self.events = events or {}
        """By frame, the drivers that the artist has it write."""
        self.files = {sprite.image for sprite in frames if sprite.image}
        """Those that it was read from, and its images."""
        self.tags: dict[str, Tag] = {}
        self._checksums: dict[int, str] = {}
        self.numbers: dict[str, int] = {}
        for spelling in (str, bare):
            for index, sprite in enumerate(frames):
                self.numbers.setdefault(spelling(sprite.name), index)
        for number, tag in enumerate(within_limit(path, tags)):
            name = f"{tag.name}#{number}" if tag.name in self.tags or not tag.name else tag.name
            self.tags[name] = tag
            for place, index in enumerate(tag.frames):
                self.numbers.setdefault(f"{name}_{place}", index)
        for index in range(len(frames)):
            self.numbers.setdefault(str(index), index)

    def number_of(self, name: str) -> int | None:
        return self.numbers.get(spelt_as_in(self.numbers, name))

    def sprite(self, name: str) -> Sprite | None:
        number = self.number_of(name)
        return None if number is None else self.frames[number]

    def name_of(self, index: int) -> str:
        """The plainest name that this frame answers to."""
        sprite = self.frames[index]
        names = (bare(sprite.name), sprite.name, str(index))
        return next(name for name in names if self.numbers.get(name) == index or name is names[2])

    def names_in(self, animation: str) -> list[str]:
        """Of its frames: `tag_N`, unless one of those names is no sprite's or another's."""
        indices = self.animations[animation].frames
        names = [f"{animation}_{place}" for place in range(len(indices))]
        fit = all(self.numbers.get(name) == i for name, i in zip(names, indices, strict=True))
        return names if fit else list(map(self.name_of, indices))

    @cached_property
    def animations(self) -> dict[str, Tag]:
        """The tags, and then the other frames by their names: "run1" and "run2" are "run"."""
        tagged = {index for tag in self.tags.values() for index in tag.frames}
        groups: dict[tuple[str, bool], list[int]] = {}
        for index, sprite in enumerate(self.frames):
            if index not in tagged:
                numbered = _NUMBERED.fullmatch(bare(sprite.name)[-500:])
                stem = (numbered[1] if numbered else bare(sprite.name)) or "frames"
                groups.setdefault((stem, bool(numbered)), []).append(index)
        animations = dict(self.tags)
        for (stem, _), indices in groups.items():
            indices.sort(key=lambda index: natural_order(bare(self.frames[index].name)))
            animations[f"{stem}#{len(animations)}" if stem in animations else stem] = Tag(
                stem, tuple(indices)
            )
        return animations

    def checksum(self, frame: int) -> str | None:
        """Tells a drawing from the others, wherever it moves to in an Aseprite file."""
        if frame not in self._checksums and (paint := self.frames[frame].paint):
            self._checksums[frame] = f"{zlib.crc32(paint().pixels):08x}"
        return self._checksums.get(frame)

    def slices_at(self, frame: int) -> dict[str, Slice]:
        """Of several with one name, the first that the frame has."""
        found: dict[str, Slice] = {}
        for name, keys in self.slices:
            if key := keys.get(max((at for at in keys if at <= frame), default=-1)):
                found.setdefault(name, key)
        return found


def events_in(notes: Iterable[tuple[int, str]]) -> dict[int, dict[str, float]]:
    """From the user data of cels, each with its frame: "event:hit" writes 1 to "hit", and "event:hit=2" 2."""
    events: dict[int, dict[str, float]] = {}
    for frame, note in notes:
        for name, value in _EVENT.findall(note):
            events.setdefault(frame, {})[unicodedata.normalize("NFC", name)] = float(value or 1)
    return events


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


def on_disk(storage: Storage, path: str) -> str:
    """The path, with its accents encoded as the file's own name has them."""
    forms = () if path.isascii() else (path, *(unicodedata.normalize(form, path) for form in ("NFC", "NFD")))
    return next((form for form in forms if storage.is_file(form) or storage.is_folder(form)), path)


def owned(storage: Storage, owner: str, path: str) -> str:
    """`path`, if `owner` may bring it in."""
    if not storage.may_name(owner, path):
        raise MotionMatchError(
            f"{owner}: it names {path}, which is hidden or lies outside its project. "
            "If that is a part of the art, copy it beside this file and name it there."
        )
    return on_disk(storage, path)


def find_image(storage: Storage, atlas: str, named: str) -> str:
    """Exporters write the path that the image had on the artist's machine, and people rename both files.

    An absolute path comes last, since it seldom leads to a part of the game.
    """
    own = [posixpath.splitext(atlas)[0] + suffix for suffix in IMAGE_SUFFIXES]
    stated = [beside(atlas, named)] if named else []
    nearby = [beside(atlas, posixpath.basename(named)), *own] if named else own
    for candidate in nearby + stated if _ABSOLUTE.match(named) else stated + nearby:
        if storage.may_name(atlas, candidate) and storage.is_file(found := on_disk(storage, candidate)):
            return found
    if named and not _ABSOLUTE.match(named):
        owned(storage, atlas, stated[0])
    wanted = posixpath.basename(named or own[0])
    raise MotionMatchError(f'{atlas}: its image "{wanted}" is missing. Put it in the same folder.')
