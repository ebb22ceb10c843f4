"""The art that the dock shows for a graph: its atlas, or else what the selected node has."""

from collections.abc import Iterable
from typing import Any

from addons.motion_match.bridge import Object
from addons.motion_match.nodes.cels import sprites
from addons.motion_match.nodes.cels.art import Art, numbers_in
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from addons.motion_match.nodes.cels.sources import Skin, open_skin
from motion_match.base.errors import MotionMatchError
from motion_match.cels.atlases import Atlas, Sprite
from motion_match.cels.model import AtlasReference

_MOST_CHOICES = 2000


class Thumbnails:
    def __init__(self, path: str, reference: AtlasReference | None, user: Object | None) -> None:
        self._files, self.problem = ProjectFiles(), ""
        self.tags: Atlas | None = None
        """The art, if an anim can follow its tags."""
        self.atlas: Atlas | None = None
        art, sprite = (user.art, user._sprite()) if user else (None, None)
        if user and not (art or reference):
            art = user.sprite_frames or sprites.own_frames(sprite)
        try:
            self.tags = open_skin(self._files, path, reference, Skin(art))
            self.atlas = self.tags or (self._loose_art(user, sprite) if user else None)
        except MotionMatchError as error:
            self.problem = str(error)

    def textures(self, cels: Iterable[str]) -> dict[str, Object]:
        if not self.atlas:
            return {}
        numbers = numbers_in(self.atlas, cels)
        try:
            art = Art(self._files, self.atlas, numbers)
            return {cel: texture for cel in numbers if (texture := art.texture(cel, False))}
        except MotionMatchError as error:
            self.problem, self.atlas = str(error), None
            return {}

    def choices(self, of_tags: bool) -> list[Any]:
        animations = {name: self.atlas.names_in(name) for name in self.atlas.animations} if self.atlas else {}
        pictured = {name: cels[len(cels) // 2] for name, cels in animations.items()}
        if not of_tags:
            is_grid = self.atlas and self.atlas.kind == "grid"
            cels = (cel for cels in animations.values() for cel in cels)
            pictured = {
                cel: cel
                for cel in (map(str, range(len(self.atlas.frames))) if self.atlas and is_grid else cels)
            }
        listed = list(pictured.items())[:_MOST_CHOICES]
        textures = self.textures(cel for _, cel in listed)
        return [[name, textures.get(cel)] for name, cel in listed]

    def _loose_art(self, user: Object, sprite: Object | None) -> Atlas | None:
        """The node's textures, or the cells of its sprite."""
        frames = [Sprite(str(name), self._files.hold(each)) for name, each in user.textures.items() if each]
        sheet = sprite.get("texture") if sprite and not frames else None
        if sprite and sheet and (count := sprite.get_hframes() * sprite.get_vframes()) > 1:
            columns = sprite.get_hframes()
            width, height = sheet.get_width() // columns, sheet.get_height() // sprite.get_vframes()
            regions = ((n % columns * width, n // columns * height, width, height) for n in range(count))
            frames = [Sprite(str(n), self._files.hold(sheet), region) for n, region in enumerate(regions)]
        return Atlas("the node's art", "textures", frames) if frames else None
