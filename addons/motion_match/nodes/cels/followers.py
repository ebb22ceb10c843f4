"""CelLayer and CelSlice: nodes that make their parents follow a CelGraphNode."""

from addons.motion_match.bridge import (
    Hint,
    Node,
    Notification,
    Object,
    Resource,
    defer,
    export,
    export_node,
    exposed,
    notified,
)
from addons.motion_match.bridge.classes import RectangleShape2D
from addons.motion_match.nodes.cels.display import Display, SliceDisplay, SpriteDisplay
from addons.motion_match.nodes.cels.node import CelGraphNode
from addons.motion_match.nodes.cels.shared import SharedGraph
from addons.motion_match.nodes.cels.sources import ART_TYPES, Skin
from addons.motion_match.nodes.cels.sprites import Wardrobe
from addons.motion_match.nodes.cels.stage import Stage
from motion_match.base.errors import MotionMatchError

_LEVELS_UP = 4


class _Follower(Node):
    cels = export_node(CelGraphNode)
    """The node to follow. By default the nearest."""

    def __init__(self) -> None:
        self._leader: CelGraphNode | None = None

    def _enter_tree(self) -> None:
        self._join()
        if not self._leader:
            defer(self._join)  # A script may be about to add it.

    @cels.changed
    def _join(self) -> None:
        if not self.is_inside_tree():
            return
        self._leave()
        if leader := self.cels or self._nearest():
            self._leader = leader
            leader._stage.followers.append(self)
            leader._restage()

    @notified(Notification.EXIT_TREE)
    def _leave(self) -> None:
        leader, self._leader = self._leader, None
        if leader:
            leader._stage.followers.remove(self)
            leader._restage()

    def _changed(self) -> None:
        if self._leader:
            self._leader._art_changed()

    def _nearest(self) -> CelGraphNode | None:
        above = self.get_parent()
        for _ in range(_LEVELS_UP):
            found: list[CelGraphNode] = above.find_children("*", "CelGraphNode", True, False)
            if found or above == self.get_owner() or not (above := above.get_parent()):
                return found[0] if found else None
        return None

    def _get_configuration_warnings(self) -> list[str]:
        if not self._leader:
            return ["There is no CelGraphNode nearby to follow. Set Cels."]
        return [fault] if (fault := self._leader._stage.faults.get(self)) else []


@exposed
class CelLayer(_Follower):
    """Makes its parent, a sprite, show a CelGraphNode's cels from other art: clothes, or a weapon."""

    _order = 0

    art = export(Resource, hint=Hint.RESOURCE_TYPE, hint_string=ART_TYPES)
    """An Aseprite file, SpriteFrames or a sheet's JSON with the same tags, or a repainted sheet."""
    layers = export(str)
    """Which layers or groups of an Aseprite file to show, with commas between. With no `art`, the body's."""

    @art.changed
    @layers.changed
    def _art_changed(self) -> None:
        self._changed()

    def _display(self, shared: SharedGraph, _stage: Stage) -> Display:
        art = self.art or (self._leader.art if self.layers and self._leader else None)
        return SpriteDisplay(shared, self.get_parent(), Wardrobe(Skin.of(art, self.layers), is_layer=True))


@exposed
class CelSlice(_Follower):
    """Makes its parent follow one of the art's slices, flipped with the cel.

    A CollisionShape2D takes the slice's rectangle, and is disabled on cels that lack it. Any other Node2D
    stands on the slice's pivot, and is hidden on those.
    """

    _order = 1

    slice = export(str)
    """The slice's name in Aseprite."""

    def __init__(self) -> None:
        super().__init__()
        self._shape: Object | None = None

    @slice.changed
    def _slice_changed(self) -> None:
        self._changed()

    def _display(self, shared: SharedGraph, stage: Stage) -> Display:
        parent, source = self.get_parent(), stage.source_of(self.slice)
        if not parent.is_class("Node2D") or not source.node.is_class("Node2D") or parent == source.node:
            raise MotionMatchError(
                f"{self.get_name()}: put it under a CollisionShape2D or a Marker2D, for a 2D sprite. "
                "Elsewhere, call get_slice()."
            )
        is_shape = parent.is_class("CollisionShape2D")
        self._shape = (self._shape or RectangleShape2D()) if is_shape else None
        return SliceDisplay(shared, source, self.slice, parent, self._shape)
