"""Finds a node's sprite, and works out how to make it show each cel."""

from collections.abc import Mapping, Sequence
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.bridge.classes import SpriteFrames
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.cels.art import Art
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.tables import Look, Looks
from motion_match.base.errors import MotionMatchError

KINDS: dict[str, int] = {
    "Sprite2D": lib.CEL_SPRITE_2D,
    "AnimatedSprite2D": lib.CEL_ANIMATED_SPRITE_2D,
    "Sprite3D": lib.CEL_SPRITE_3D,
    "AnimatedSprite3D": lib.CEL_ANIMATED_SPRITE_3D,
}
_MADE_HERE = "_cel_graph"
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


def looks_for(
    shared: SharedGraph, sprite: Object, kind: str, textures: Mapping[Any, Any], frames: Object | None
) -> Looks:
    """Nodes with the same graph and art share the result."""
    animated = kind.startswith("Animated")
    own = sprite.get_sprite_frames() if animated else None
    own = own if own and not own.has_meta(_MADE_HERE) else None
    cells = 0 if animated else sprite.get_hframes() * sprite.get_vframes()
    named = {
        str(name): art
        for name, art in textures.items()
        if isinstance(art, Object) and art.is_class("Texture2D")
    }
    key = kind, own, cells, frames, tuple(named.items())
    looks = shared.looks.get(key)
    if looks is None:
        cels = shared.graph.cels
        native = _frames_in(own, cels) if animated else _cells_in(cells, cels)
        if all(native) and not named and not frames:
            looks = Looks(native)
        elif kind == "Sprite2D" and not named and not frames and (regions := _regions(shared)):
            looks = Looks(regions)
        else:
            pictures = _pictures(shared, named, [frames, own], whole=shared.flips and kind.endswith("3D"))
            looks = (
                _as_frames(pictures)
                if animated
                else Looks([Look(texture=t) if t else None for t in pictures])
            )
            looks = looks if any(pictures) else Looks(native)
        shared.looks[key] = looks
    return looks


def preparations(kind: str, looks: Looks) -> dict[str, Any]:
    """The sprite's properties that must be so for these looks to come out whole."""
    if kind.startswith("Animated"):
        return {"sprite_frames": looks.frames} if looks.frames else {}
    look = next(filter(None, looks.looks), None)
    if look is None or look.texture is None:
        return {}
    clipped = {"region_filter_clip_enabled": True} if look.region else {}
    return {"hframes": 1, "vframes": 1, "region_enabled": bool(look.region), **clipped}


def _regions(shared: SharedGraph) -> list[Look | None] | None:
    """Moving a Sprite2D's region costs a fifth of what changing its texture does."""
    regions = shared.art.regions if isinstance(shared.art, Art) else {}
    looks = [
        Look(regions[cel][0], region=regions[cel][1]) if cel in regions else None for cel in shared.graph.cels
    ]
    return looks if any(looks) else None


def _cells_in(count: int, cels: Sequence[str]) -> list[Look | None]:
    """Cel "3" is frame 3 of a sprite that is cut up by its own hframes and vframes."""
    numbers = (int(cel) if cel.isdecimal() and len(cel) < 9 else count for cel in cels)
    return [Look(frame=number) if number < count > 1 else None for number in numbers]


def _frames_in(frames: Object | None, cels: Sequence[str]) -> list[Look | None]:
    """Cels "run_2" and "run2" are frame 2 of the animation "run", and the cel "run" is its first."""
    counts = {name: frames.get_frame_count(name) for name in frames.get_animation_names()} if frames else {}
    found = {
        f"{name}{joint}{frame}": Look(animation=name, frame=frame)
        for joint in ("", "_")
        for name, count in counts.items()
        for frame in range(count)
    }
    found |= {name: Look(animation=name, frame=0) for name, count in counts.items() if count}
    return [found.get(cel) for cel in cels]


def _pictures(
    shared: SharedGraph, named: Mapping[str, Object], libraries: Sequence[Object | None], whole: bool
) -> list[Object | None]:
    """Each cel's texture: from the dictionary, or else the SpriteFrames, or else the graph's atlas."""
    cels = shared.graph.cels
    pictures = [named.get(cel) for cel in cels]
    for frames in filter(None, libraries):
        for index, look in enumerate(_frames_in(frames, cels)):
            if look and not pictures[index]:
                pictures[index] = frames.get_frame_texture(look.animation, look.frame)
    if all(pictures) or shared.art is None:
        return pictures
    if isinstance(shared.art, MotionMatchError):
        raise MotionMatchError(str(shared.art))
    return [picture or shared.art.texture(cel, whole) for picture, cel in zip(pictures, cels, strict=True)]


def _as_frames(pictures: Sequence[Object | None]) -> Looks:
    frames = SpriteFrames()
    frames.set_meta(_MADE_HERE, True)
    for picture in pictures:
        frames.add_frame("default", picture)
    return Looks([Look(None, "default", i) if t else None for i, t in enumerate(pictures)], frames)
