"""Aseprite's own files as atlases."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.names import as_typed
from motion_match.cels.atlases.aseprite_file import MAX_PIXELS, AsepriteFile, Layer
from motion_match.cels.atlases.aseprite_painting import Painter
from motion_match.cels.atlases.model import Atlas, Sprite, Storage, Tag, Track, bare, events_in

_KIND = "Aseprite file"


def read_aseprite(storage: Storage, path: str, layers: Sequence[str] = ()) -> Atlas:
    """With no `layers`, those that are visible."""
    file = AsepriteFile(path, storage.read(path))
    painter = Painter(file, _shown(file, layers, storage.has_hidden_layers))
    size = 0, 0, file.width, file.height
    frames = [
        Sprite(str(number), path, size, duration=frame.seconds, paint=partial(painter.paint, number))
        for number, frame in enumerate(file.frames)
    ]
    notes = ((number, cel.note) for number, frame in enumerate(file.frames) for cel in frame.cels.values())
    return Atlas(path, _KIND, frames, file.tags, file.slices, events_in(notes))


def read_aseprite_folder(
    storage: Storage, folder: str, paths: dict[str, str], layers: Sequence[str]
) -> Atlas:
    """A file with no tags is one animation. The tags of another start with the file's name."""
    frames: list[Sprite] = []
    tags: list[Tag] = []
    slices: list[Track] = []
    events: dict[int, dict[str, float]] = {}
    pixels = 0
    for name, path in paths.items():
        atlas, stem, first = read_aseprite(storage, path, layers), bare(name), len(frames)
        frames += [replace(sprite, name=f"{stem}:{sprite.name}") for sprite in atlas.frames]
        named = {f"{stem}_{key}" if len(atlas.tags) > 1 else stem: tag for key, tag in atlas.tags.items()}
        for key, tag in (named or {stem: Tag("", tuple(range(len(atlas.frames))))}).items():
            tags.append(replace(tag, name=key, frames=tuple(first + number for number in tag.frames)))
        for track in atlas.slices:
            keys = {first + at: key for at, key in track.keys.items() if at < len(atlas.frames)}
            slices.append(Track(track.name, keys | {len(frames): None}))
        events |= {first + number: writes for number, writes in atlas.events.items()}
        width, height = atlas.frames[0].size or (0, 0)
        if (pixels := pixels + width * height * len(atlas.frames)) > MAX_PIXELS:
            raise MotionMatchError(f"{folder}: its frames have more than {MAX_PIXELS:,} pixels. Split it.")
    return Atlas(folder, f"folder of {_KIND}s", frames, tags, slices, events)


def for_export(path: str, data: bytes, keep_hidden: bool) -> bytes:
    """The file without its sketches."""
    return AsepriteFile(path, data).keeping(
        lambda layer: not layer.is_reference and (keep_hidden or _is_visible(layer))
    )


def _is_visible(layer: Layer) -> bool:
    return all(each.visible for each in (*layer.parents, layer))


def _shown(file: AsepriteFile, names: Sequence[str], may_be_hidden: bool) -> set[Layer]:
    """A name is a layer's or a group's, with its groups before it if that is needed: "arms/left"."""
    drawn = [layer for layer in file.layers if not layer.is_reference]
    if not names:
        return set(filter(_is_visible, drawn))
    paths = {layer: "/".join(each.name for each in (*layer.parents, layer)) for layer in drawn}
    named: set[Layer] = set()
    for name in names:
        found = [layer for layer in drawn if f"/{as_typed(paths[layer])}".endswith(f"/{as_typed(name)}")]
        if not found:
            hint = suggestion(name, (layer.name for layer in drawn[:1000]))
            raise MotionMatchError(f'{file.path}: there is no layer "{name}". {hint}')
        if not may_be_hidden and not any(map(_is_visible, found)):
            raise MotionMatchError(
                f'{file.path}: the layer "{name}" is hidden, and so left out of exports. Show it in '
                "Aseprite, or turn on the project setting motion_match/cels/export_hidden_layers."
            )
        named.update(filter(_is_visible, found) if any(map(_is_visible, found)) else found)

    def is_in_named(layer: Layer) -> bool:
        for each in (layer, *reversed(layer.parents)):
            if each in named or not each.visible:
                return each in named
        return False

    return set(filter(is_in_named, drawn))
