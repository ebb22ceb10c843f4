"""What the nodes that play one graph have in common."""

from functools import cached_property
from weakref import WeakValueDictionary

from addons.motion_match.nodes.cels.art import Art
from addons.motion_match.nodes.cels.tables import Looks, Names
from motion_match.base.errors import MotionMatchError
from motion_match.cels import CelGraph


class SharedGraph:
    def __init__(self, graph: CelGraph, path: str) -> None:
        self.graph, self._path = graph, path
        self.names = Names(graph)
        self.defaults = graph.create().values()
        self.flips = graph._definition.mirror_driver is not None or any(n.mirror for n in graph._flat.nodes)
        self.looks: WeakValueDictionary[object, Looks] = WeakValueDictionary()
        self.reported: set[str] = set()

    @cached_property
    def art(self) -> Art | MotionMatchError | None:
        """A fault is kept, not raised, so that a crowd does not read a broken atlas once for each node."""
        reference = self.graph._definition.atlas
        try:
            return Art(self._path, reference, self.graph.cels) if reference else None
        except MotionMatchError as error:
            return error.with_traceback(None)

    def forget_art(self) -> None:
        self.__dict__.pop("art", None)
        self.looks.clear()
