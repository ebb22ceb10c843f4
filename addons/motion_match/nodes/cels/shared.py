"""What the nodes that play one graph have in common."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from addons.motion_match.bridge import Object
from addons.motion_match.nodes.cels.art import Art, numbers_in
from addons.motion_match.nodes.cels.project_files import ProjectFiles
from addons.motion_match.nodes.cels.sources import Skin, open_skin
from addons.motion_match.nodes.cels.tables import Looks, Names
from motion_match.base.errors import MotionMatchError
from motion_match.cels import CelGraph
from motion_match.cels.atlases import Atlas
from motion_match.cels.model import Definition
from motion_match.cels.tags import follow_tags

T = TypeVar("T")
_MOST_KEPT = 64


class Recent:
    """Keeps what was made, so that a swap back is quick. A fault is kept too, for a crowd's sake."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        try:
            made = self._kept.pop(key) if key in self._kept else make()
        except MotionMatchError as error:
            made = MotionMatchError(str(error))
        self._kept[key] = made
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        if isinstance(made, MotionMatchError):
            raise MotionMatchError(str(made))
        return made


class SharedGraph:
    """`art` gives the tags, in place of the graph's atlas."""

    def __init__(self, definition: Definition, path: str, origin: str, art: Object | None) -> None:
        self._path, self._reference, self._skin = path, definition.atlas, Skin(art)
        self._files, self._recent = ProjectFiles(), Recent()
        self.looks: WeakValueDictionary[object, Looks] = WeakValueDictionary()
        self.reported: set[str] = set()
        self.fault = ""
        nodes = definition.nodes()
        followers = [node for node in nodes if node.tag]
        try:
            atlas = self.atlas(self._skin) if followers else None
        except MotionMatchError as error:
            atlas, self.fault = None, str(error)
        if problems := follow_tags(nodes, atlas):
            self.fault = f"{origin}: {problems[0]}"
        self.tagged = {name for node in followers for name in node.names()}
        self.graph = CelGraph._of(definition, origin)
        self.names = Names(self.graph)
        self.defaults = self.graph.create()
        self.flips = definition.mirror_driver is not None or any(node.mirror for node in nodes)

    def atlas(self, skin: Skin) -> Atlas | None:
        return self._recent.get(skin, lambda: open_skin(self._files, self._path, self._reference, skin))

    def numbers(self, skin: Skin) -> dict[str, int]:
        """The frame for each cel. Art with no tags, and as many frames as the graph's, goes by number."""
        return self._recent.get((skin, "numbers"), lambda: self._find_numbers(skin))

    def _find_numbers(self, skin: Skin) -> dict[str, int]:
        atlas = self.atlas(skin)
        if atlas and skin.is_own_atlas() and not atlas.tags:
            main = self.atlas(self._skin)
            atlas = main if main and main.tags and len(main.frames) == len(atlas.frames) else atlas
        return numbers_in(atlas, self.graph.cels) if atlas else {}

    def art(self, skin: Skin, canvas: Object | None) -> Art | None:
        atlas = self.atlas(skin)
        if atlas is None:
            return None
        return self._recent.get((skin, canvas), lambda: Art(self._files, atlas, self.numbers(skin), canvas))
