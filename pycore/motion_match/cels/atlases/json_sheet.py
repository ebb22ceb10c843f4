"""The JSON that Aseprite and TexturePacker write, with frames as a hash or as an array."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import portable_path
from motion_match.cels.atlases.frame_order import frame_order
from motion_match.cels.atlases.model import (
    Atlas,
    Slice,
    Sprite,
    Storage,
    Tag,
    Track,
    check_count,
    events_in,
    find_image,
    within_limit,
)
from motion_match.cels.fields import Fields, GiveUp, shown
from motion_match.cels.model import Place

_LARGEST = 1 << 20
# (reverse, pingpong)
_DIRECTIONS = {
    "forward": (False, False),
    "reverse": (True, False),
    "pingpong": (False, True),
    "pingpong_reverse": (True, True),
}


class _StrictFields(Fields):
    """An exported file with one fault has it in every frame, so the first is enough."""

    def error(self, place: Place, message: str) -> None:
        super().error(place, message)
        raise GiveUp

    def count(self, place: Place, items: int) -> None:
        """Atlases have their own limits."""


def read_json_sheet(storage: Storage, path: str, document: object, images: Sequence[str]) -> Atlas:
    if not isinstance(document, Mapping) or not ("frames" in document or "textures" in document):
        raise MotionMatchError(
            f'{path}: this has no "frames". Export it as JSON from Aseprite or TexturePacker.'
        )
    fields = _StrictFields()
    with suppress(GiveUp):
        return _read(fields, storage, path, document, images)
    raise MotionMatchError(f"{path}: {fields.problems[0]}")


def _read(
    fields: Fields, storage: Storage, path: str, document: Mapping[str, Any], images: Sequence[str]
) -> Atlas:
    top = Place()
    meta = fields.mapping(document.get("meta"), top / "meta", "facts about the sheet")
    pages: list[tuple[Mapping[str, Any], Place]] = [({**meta, "frames": document.get("frames")}, top)]
    if "frames" not in document:
        listed = enumerate(fields.sequence(document["textures"], top / "textures", "sheets"))
        pages = [
            (fields.mapping(page, top / "textures" / i, "fields"), top / "textures" / i) for i, page in listed
        ]
    frames: list[Sprite] = []
    for number, (page, place) in enumerate(pages):
        stated = portable_path(str(page.get("image") or ""))
        image = images[number] if number < len(images) else find_image(storage, path, stated)
        listed_frames = page.get("frames")
        if isinstance(listed_frames, Mapping):
            check_count(path, len(listed_frames))
            spans = _frame_tags(fields, meta if len(pages) == 1 else {}, len(listed_frames))
            order = frame_order(list(listed_frames), within_limit(path, spans))
            listed_frames = {name: listed_frames[name] for name in order}
        for name, entry, at in _entries(fields, listed_frames, place / "frames"):
            frames.append(_sprite(fields, name, image, entry, at))
            check_count(path, len(frames))
    is_aseprite = "frameTags" in meta or any(sprite.duration for sprite in frames)
    tags = _frame_tags(fields, meta, len(frames)) if is_aseprite else _animations(fields, document, frames)
    kind = "Aseprite JSON" if is_aseprite else "TexturePacker JSON"
    return Atlas(path, kind, frames, tags, list(_slices(fields, meta)), events_in(_notes(fields, meta)))


def _objects(
    fields: Fields, holder: Mapping[str, Any], place: Place, key: str
) -> Iterator[tuple[Mapping[str, Any], Place]]:
    for index, item in enumerate(fields.sequence(holder.get(key) or [], place / key, key)):
        yield fields.mapping(item, place / key / index, "fields"), place / key / index


def _numbers(
    fields: Fields, holder: Mapping[str, Any], place: Place, key: str, parts: str, low: int = 0
) -> list[int]:
    box = fields.mapping(holder.get(key), place / key, "numbers")
    return [fields.whole(box.get(part), place / key / part, low, _LARGEST) for part in parts]


def _slices(fields: Fields, meta: Mapping[str, Any]) -> Iterator[Track]:
    for entry, place in _objects(fields, meta, Place() / "meta", "slices"):
        track = Track(str(entry.get("name") or "").strip(), {})
        for key, at in _objects(fields, entry, place, "keys"):
            pivot = _numbers(fields, key, at, "pivot", "xy", -_LARGEST) if key.get("pivot") else None
            bounds = _numbers(fields, key, at, "bounds", "xywh", -_LARGEST)
            track.keys[fields.whole(key.get("frame"), at / "frame", 0, _LARGEST)] = Slice.of(bounds, pivot)
        yield track


def _notes(fields: Fields, meta: Mapping[str, Any]) -> Iterator[tuple[int, str]]:
    for layer, place in _objects(fields, meta, Place() / "meta", "layers"):
        for cel, at in _objects(fields, layer, place, "cels"):
            yield fields.whole(cel.get("frame"), at / "frame", 0, _LARGEST), str(cel.get("data") or "")


def _entries(fields: Fields, frames: object, place: Place) -> Iterator[tuple[str, Mapping[str, Any], Place]]:
    if isinstance(frames, Mapping):
        for name in frames:
            yield name, fields.mapping(frames[name], place / name, "a frame's fields"), place / name
    else:
        for index, item in enumerate(fields.sequence(frames, place, "frames")):
            entry = fields.mapping(item, place / index, "a frame's fields")
            yield str(entry.get("filename") or index).strip(), entry, place / index


def _sprite(fields: Fields, name: str, image: str, entry: Mapping[str, Any], place: Place) -> Sprite:
    numbers = partial(_numbers, fields, entry, place)
    x, y, width, height = numbers("frame", "xywh")
    frame = None
    if "spriteSourceSize" in entry and "sourceSize" in entry:
        left, top, full_width, full_height = (
            *numbers("spriteSourceSize", "xy", -_LARGEST),
            *numbers("sourceSize", "wh"),
        )
        if (left, top, full_width, full_height) != (0, 0, width, height):
            frame = left, top, full_width, full_height
    rotated = fields.flag(entry.get("rotated"), place / "rotated")
    milliseconds = fields.positive(entry.get("duration") or None, place / "duration", "give it none")
    # The size is that of the upright sprite.
    region = (x, y, height, width) if rotated else (x, y, width, height)
    return Sprite(name, image, region, rotated, frame, milliseconds and milliseconds / 1000)


def _frame_tags(fields: Fields, meta: Mapping[str, Any], count: int) -> Iterator[Tag]:
    for tag, place in _objects(fields, meta, Place() / "meta", "frameTags"):
        first = fields.whole(tag.get("from"), place / "from", 0, _LARGEST)
        last = fields.whole(tag.get("to"), place / "to", first, _LARGEST)
        if last >= count:
            fields.error(place / "to", f"there are only {count} frames. Export all frames, empty ones too.")
        direction = str(tag.get("direction") or "forward").strip().casefold()
        if direction not in _DIRECTIONS:
            fields.error(place / "direction", f"unknown direction. {suggestion(direction, _DIRECTIONS)}")
        repeat = fields.whole(tag.get("repeat") or 0, place / "repeat", 0, 65535)
        yield Tag(
            str(tag.get("name") or "").strip(), tuple(range(first, last + 1)), *_DIRECTIONS[direction], repeat
        )


def _animations(fields: Fields, document: Mapping[str, Any], frames: list[Sprite]) -> Iterator[Tag]:
    """TexturePacker's lists of frames by name."""
    place = Place() / "animations"
    indices = {sprite.name: index for index, sprite in enumerate(frames)}
    for name, listed in fields.mapping(document.get("animations"), place, "animations").items():
        names = [str(item) for item in fields.sequence(listed, place / name, "frames' names")]
        for missing in (item for item in names if item not in indices):
            fields.error(place / name, f"there is no frame {shown(missing)}. Export the sheet again.")
        if names:
            yield Tag(name, tuple(indices[item] for item in names))
