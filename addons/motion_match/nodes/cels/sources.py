"""Where a sprite's art comes from: the graph's atlas, or a resource that a node has in its place."""

from dataclasses import replace
from typing import NamedTuple

from addons.motion_match.bridge import FileLoader, Object, Resource, exposed
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import Atlas, Sprite, aseprite_file, open_reference
from motion_match.cels.atlases.sprite_frames import Animation, atlas_of_animations
from motion_match.cels.model import AtlasReference

ART_TYPES = "CelArt,SpriteFrames,Texture2D,JSON"


@exposed
class CelArt(Resource):
    """An .aseprite or .ase file, for a CelGraphNode or a CelLayer. It is read when it is first shown."""


@exposed
class CelArtLoader(FileLoader):
    internal = True
    suffix = aseprite_file.SUFFIXES
    resource = CelArt

    def _read(self, path: str) -> CelArt:
        return CelArt()


class Skin(NamedTuple):
    art: Object | None = None
    layers: tuple[str, ...] = ()

    @classmethod
    def of(cls, art: Object | None, layers: str) -> "Skin":
        return cls(art, tuple(filter(None, map(str.strip, layers.split(",")))))

    def is_own_atlas(self) -> bool:
        """A texture is not: it is another painting of the graph's sheet."""
        return self.art is not None and not self.art.is_class("Texture2D")


def open_skin(
    files: ProjectFiles, graph_path: str, reference: AtlasReference | None, skin: Skin
) -> Atlas | None:
    art = skin.art
    if art is not None and art.is_class("SpriteFrames"):
        return _live_atlas(files, art)
    if art is not None and skin.is_own_atlas():
        if not art.get_path():
            raise MotionMatchError(
                f"{graph_path}: art: this {art.get_class()} has no file. Load it from one."
            )
        reference, graph_path = AtlasReference(art.get_path()), art.get_path()
    atlas = open_reference(files, graph_path, reference, skin.layers) if reference else None
    if atlas and art is not None and not skin.is_own_atlas():
        atlas.frames = [repainted(files, atlas, number, art) for number in range(len(atlas.frames))]
    return atlas


def repainted(files: ProjectFiles, atlas: Atlas, number: int, sheet: Object) -> Sprite:
    """A frame as it lies in another sheet. For an Aseprite file, that is in rows, as its export has them."""
    sprite = atlas.frames[number]
    if sprite.paint and sprite.size:
        row, column = divmod(number, max(sheet.get_width() // sprite.size[0], 1))
        sprite = replace(sprite, region=(column * sprite.size[0], row * sprite.size[1], *sprite.size))
    return replace(sprite, image=files.hold(sheet), paint=None)


def _live_atlas(files: ProjectFiles, frames: Object) -> Atlas:
    def frame(name: str, number: int) -> tuple[Sprite, float]:
        texture = frames.get_frame_texture(name, number)
        sprite = Sprite("", files.hold(texture)) if texture else Sprite("", "", (0, 0, 0, 0))
        return sprite, frames.get_frame_duration(name, number)

    animations = (
        Animation(
            name,
            frames.get_animation_speed(name),
            frames.get_animation_loop(name),
            [frame(name, number) for number in range(frames.get_frame_count(name))],
        )
        for name in frames.get_animation_names()
    )
    return atlas_of_animations(frames.get_path() or "the SpriteFrames", animations)
