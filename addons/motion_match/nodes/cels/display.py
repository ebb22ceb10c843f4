"""One node that shows a graph's cels: a sprite, or something that follows a slice."""

from typing import Any

from addons.motion_match.bridge import Object, Rect2, Vector2
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes.cels import preview, sprites
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.tables import Look, Looks
from motion_match.base.errors import MotionMatchError
from motion_match.base.names import spelt_as_in
from motion_match.cels.atlases import Slice


class Display:
    """C changes the node through `native`, for as long as this object lives."""

    _previewed: tuple[str, ...] = preview.SPRITE

    def __init__(self, node: Object, kind: int, looks: Looks, settings: dict[str, Any]) -> None:
        self.node, self.looks, self._settings = node, looks, settings
        self.preview: preview.Preview | None = None
        self.native = ffi.new("cel_sprite *", [node._instance_id])
        self.native.looks, self.native.kind, self.native.cel = looks.pointer, kind, -1

    def prepare(self, in_editor: bool) -> None:
        """This runs the handlers of the node's signals."""
        self.preview = preview.Preview(self.node, self._previewed) if in_editor else None
        for name, value in self._settings.items():
            if self.node and self.node.get(name) != value:
                self.node.set(name, value)

    def release(self, shown: Any) -> None:
        if self.preview:
            self.preview.undo()


class SpriteDisplay(Display):
    def __init__(self, shared: SharedGraph, sprite: Object, wardrobe: sprites.Wardrobe) -> None:
        kind = sprites.kind_of(sprite)
        if kind is None:
            raise MotionMatchError(
                f"{sprite.get_name()}: a {sprite.get_class()} cannot show cels. "
                f"Choose a {', '.join(sprites.KINDS)}."
            )
        looks = sprites.looks_for(shared, sprite, kind, wardrobe)
        super().__init__(sprite, sprites.KINDS[kind], looks, sprites.preparations(kind, looks))
        self._shared, self._kind, self.skin = shared, kind, wardrobe.skin
        self.native.flip = -1 if shared.flips else 0

    def prepare(self, in_editor: bool) -> None:
        if self._kind.startswith("Animated"):
            self.node.pause()
        super().prepare(in_editor)

    def release(self, shown: Any) -> None:
        super().release(shown)
        if self.node and not self.preview:
            if shown.flip == 1:
                self.node.set_flip_h(False)
            if shown.hidden:
                self.node.show()

    def slice_names(self) -> list[str]:
        atlas = self._shared.atlas(self.skin)
        return list(dict.fromkeys(track.name for track in atlas.slices)) if atlas else []

    def slice(self, name: str, cel: str, flip: bool) -> Slice | None:
        """In the sprite's own pixels, with y down."""
        atlas, number = self._shared.atlas(self.skin), self._shared.numbers(self.skin).get(cel)
        found = atlas.slices_at(number) if atlas and number is not None else {}
        if not (each := found.get(spelt_as_in(found, name))) or not atlas or number is None or not self.node:
            return None
        width, height = atlas.frames[number].size or (0, 0)
        x, y, across, down, (pivot_x, pivot_y) = each.flipped(width) if flip else each
        offset, centring = self.node.get_offset(), 0.5 * self.node.is_centered()
        left = offset.x - width * centring
        top = (
            -offset.y - height * (1 - centring) if self._kind.endswith("3D") else offset.y - height * centring
        )
        return Slice(left + x, top + y, across, down, (left + pivot_x, top + pivot_y))


class SliceDisplay(Display):
    """Gives a CollisionShape2D the slice's rectangle, in `shape`, or puts any other Node2D on its pivot."""

    _previewed = ("position", "scale", "shape", "disabled", "visible")

    def __init__(
        self, shared: SharedGraph, source: SpriteDisplay, name: str, node: Object, shape: Object | None
    ) -> None:
        holder, sprite = node.get_parent(), source.node
        corners = [Vector2(0, 0), Vector2(1, 0), Vector2(0, 1)]
        if holder != sprite and holder.is_class("Node2D"):
            corners = [holder.to_local(sprite.to_global(corner)) for corner in corners]
        # Rounded, so that characters in different places share their looks.
        origin, right, down = (Vector2(round(x, 3), round(y, 3)) for x, y in corners)
        scale = None if shape else Vector2(abs(node.get_scale().x), node.get_scale().y)

        def moved(x: float, y: float) -> Vector2:
            return Vector2(
                *(at + x * (r - at) + y * (d - at) for at, r, d in zip(origin, right, down, strict=True))
            )

        def look(cel: str, flip: bool) -> Look:
            if not (each := source.slice(name, cel, flip)):
                return Look(hides=True)
            if scale:
                return Look(region=Rect2(*moved(*each.pivot), -scale.x if flip else scale.x, scale.y))
            a, b = moved(each.x, each.y), moved(each.x + each.width, each.y + each.height)
            return Look(region=Rect2((a.x + b.x) / 2, (a.y + b.y) / 2, abs(a.x - b.x), abs(a.y - b.y)))

        key = name, source.skin, sprite.get_offset(), sprite.is_centered(), origin, right, down, scale
        if (looks := shared.looks.get(key)) is None:
            looks = shared.looks[key] = Looks(
                [look(cel, flip) for cel in shared.graph.cels for flip in (False, True)]
            )
        kind = lib.CEL_SHAPE_2D if shape else lib.CEL_MARKER_2D
        super().__init__(node, kind, looks, {"shape": shape} if shape else {})
        self.native.hidden, self.native.shape_id = -1, shape._instance_id if shape else 0
