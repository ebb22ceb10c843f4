"""Finds a node's sprite, and works out how to make it show each cel."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import SpriteFrames
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.cels.art import MADE_HERE, Art, on_canvas
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.sources import Skin
from addons.motion_match.nodes.cels.tables import Look, Looks
from motion_match.base.names import spelt_as_in

KINDS: dict[str, int] = {
    "Sprite2D": lib.CEL_SPRITE_2D,
    "AnimatedSprite2D": lib.CEL_ANIMATED_SPRITE_2D,
    "Sprite3D": lib.CEL_SPRITE_3D,
    "AnimatedSprite3D": lib.CEL_ANIMATED_SPRITE_3D,
}
_MOST_NEIGHBOURS = 64


def kind_of(node: Object | None) -> str | None:
    if not node:
        return None
    own: str = node.get_class()
    return own if own in KINDS else next((kind for kind in KINDS if node.is_class(kind)), None)


def find_sprite(node: Object) -> Object | None:
    """Its parent, or else the first sprite among its children, or else among its siblings."""
    parent: Object | None = node.get_parent()
    if kind_of(parent):
        return parent
    for owner in filter(None, (node, parent)):
        for index in range(min(owner.get_child_count(), _MOST_NEIGHBOURS)):
            child: Object = owner.get_child(index)
            if kind_of(child):
                return child
    return None


class Wardrobe(NamedTuple):
    """All the art that a node has for one sprite."""

    skin: Skin
    textures: tuple[tuple[str, Object], ...] = ()
    frames: Object | None = None
    is_layer: bool = False
    """A layer hides for a cel that it lacks."""


def own_frames(sprite: Object | None) -> Object | None:
    """An animated sprite's SpriteFrames, though it may have been given others since."""
    frames = sprite.get_sprite_frames() if sprite and (kind_of(sprite) or "").startswith("Animated") else None
    return frames and (frames.get_meta(MADE_HERE, frames) or None)


def _own_canvas(sprite: Object) -> Object | None:
    texture = sprite.get_texture()
    texture = texture.get_atlas() if texture and texture.is_class("AtlasTexture") else texture
    return texture.get_meta(MADE_HERE, texture) if texture and texture.is_class("CanvasTexture") else None


def looks_for(shared: SharedGraph, sprite: Object, kind: str, wardrobe: Wardrobe) -> Looks:
    """Nodes with the same graph and art share the result."""
    own, canvas = own_frames(sprite), _own_canvas(sprite) if kind == "Sprite2D" else None
    cells = 0 if kind.startswith("Animated") else sprite.get_hframes() * sprite.get_vframes()
    key = kind, own, cells, canvas, wardrobe
    if (looks := shared.looks.get(key)) is None:
        found, frames = _find_looks(shared, *key)
        absent = Look(hides=True) if wardrobe.is_layer else None
        looks = shared.looks[key] = Looks([look or absent for look in found], frames or own)
    return looks


def _find_looks(
    shared: SharedGraph, kind: str, own: Object | None, cells: int, canvas: Object | None, wardrobe: Wardrobe
) -> tuple[list[Look | None], Object | None]:
    """The looks, and the SpriteFrames that were made for them."""
    skin, textures, frames, is_layer = wardrobe
    cels, has_skin = shared.graph.cels, skin != Skin()
    native = _frames_in(own, cels, shared.tagged) if kind.startswith("Animated") else _cells_in(cells, cels)
    if not (has_skin or textures or frames) and (all(native) or is_layer):
        return native, None

    named = dict(textures)
    pictures = [named.get(spelt_as_in(named, cel)) for cel in cels]
    for library in filter(None, (frames, None if has_skin else own)):
        for index, look in enumerate(_frames_in(library, cels, shared.tagged)):
            if look and not pictures[index]:
                pictures[index] = library.get_frame_texture(look.animation, look.frame)
    pictures = [picture and on_canvas(picture, canvas) for picture in pictures]
    if not all(pictures) and (art := shared.art(skin, canvas)):
        if kind == "Sprite2D" and not any(pictures) and art.regions:
            return _regions(art, cels), None
        whole = shared.flips and kind.endswith("3D")
        pictures = [picture or art.texture(cel, whole) for picture, cel in zip(pictures, cels, strict=True)]
    if not any(pictures):
        return [None] * len(cels) if has_skin else native, None
    if not kind.startswith("Animated"):
        return [Look(texture) if texture else None for texture in pictures], None
    made = SpriteFrames()
    made.set_meta(MADE_HERE, own or False)
    for picture in pictures:
        made.add_frame("default", picture)
    return [Look(None, "default", index) if each else None for index, each in enumerate(pictures)], made


def preparations(kind: str, looks: Looks) -> dict[str, Any]:
    """The sprite's properties that must be so for these looks to come out whole."""
    if kind.startswith("Animated"):
        return {"sprite_frames": looks.frames} if looks.frames else {}
    look = next((look for look in looks.looks if look and look.texture), None)
    if look is None:
        return {}
    clipped = {"region_filter_clip_enabled": True} if look.region else {}
    return {"hframes": 1, "vframes": 1, "region_enabled": bool(look.region), **clipped}


def _regions(art: Art, cels: Sequence[str]) -> list[Look | None]:
    """Moving a Sprite2D's region costs a fifth of what changing its texture does."""
    return [Look(found[0], region=found[1]) if (found := art.regions.get(cel)) else None for cel in cels]


def _cells_in(count: int, cels: Sequence[str]) -> list[Look | None]:
    """Cel "3" is frame 3 of a sprite that is cut up by its own hframes and vframes."""
    numbers = (int(cel) if cel.isdecimal() and len(cel) < 9 else count for cel in cels)
    return [Look(frame=number) if number < count > 1 else None for number in numbers]


def _frames_in(frames: Object | None, cels: Sequence[str], tagged: Collection[str]) -> list[Look | None]:
    """Cels "run_2" and "run2" are frame 2 of the animation "run", and the cel "run" is its first."""
    counts = {name: frames.get_frame_count(name) for name in frames.get_animation_names()} if frames else {}
    found = {
        f"{name}{joint}{frame}": Look(animation=name, frame=frame)
        for joint in ("", "_")
        for name, count in counts.items()
        for frame in range(count)
    }
    firsts = {name: Look(animation=name, frame=0) for name, count in counts.items() if count}
    found |= {name: look for name, look in firsts.items() if name not in tagged or name not in found}
    return [found.get(spelt_as_in(found, cel)) for cel in cels]
