"""A checked graph, ready to make states."""

from collections.abc import Mapping
from typing import Any, Self

from motion_match._native import cels as native
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.files import StrPath
from motion_match.base.json_reading import read_json
from motion_match.cels.batch import CelBatch
from motion_match.cels.flatten import Flattened
from motion_match.cels.model import Definition
from motion_match.cels.parse import DEPTH_LIMIT, parse
from motion_match.cels.state import CelState, checked_values


class CelGraph:
    """Turns drivers into the name of a cel. It never changes, and any number of states share it."""

    def __init__(
        self, definition: Mapping[str, Any], name: str | None = None, *, origin: str = "cel graph"
    ) -> None:
        """`name` picks one of a definition's "graphs". Errors start with `origin`."""
        found = {graph.name: graph for graph in _checked(definition, origin)}
        names = [key for key in found if key is not None]
        if name is None and len(found) > 1:
            raise MotionMatchError(f"{origin}: name one of its graphs. {suggestion('', names)}")
        if name is not None and name not in names:
            hint = suggestion(str(name), names) if names else "It holds just one: leave the name out."
            raise MotionMatchError(f'{origin}: there is no graph "{name}". {hint}')
        self._prepare(found.get(name) or next(iter(found.values())), origin)

    @classmethod
    def load(cls, path: StrPath, name: str | None = None) -> Self:
        return cls(read_json(path, depth_limit=DEPTH_LIMIT), name, origin=str(path))

    @classmethod
    def load_all(cls, path: StrPath) -> dict[str, Self]:
        """Every graph in a file, by name. One with no name is under ""."""
        return cls._all_in(read_json(path, depth_limit=DEPTH_LIMIT), origin=str(path))

    @classmethod
    def _all_in(cls, definition: Mapping[str, Any], *, origin: str = "cel graph") -> dict[str, Self]:
        """`load_all`, for a dict."""
        graphs = {}
        for parsed in _checked(definition, origin):
            graph = graphs[parsed.name or ""] = cls.__new__(cls)
            graph._prepare(parsed, origin)
        return graphs

    def create(self, drivers: Mapping[str, float] | None = None) -> CelState:
        """A new state, with these values laid over the graph's."""
        state = CelState(self, self._flat, native.States(self._flat.native, 1).state(0))
        state.update(drivers)
        return state

    def create_batch(self, count: int, drivers: Mapping[str, float] | None = None) -> CelBatch:
        batch = CelBatch(self, self._flat, count)
        for name, value in checked_values(drivers).items():
            batch.set(name, value)
        return batch

    def __repr__(self) -> str:
        return f"<CelGraph {self.name or self.origin}: {len(self.cels)} cels, {len(self.drivers)} drivers>"

    def _prepare(self, definition: Definition, origin: str) -> None:
        self._definition = definition
        self._flat = Flattened(definition)
        self.origin = origin
        self.name = definition.name
        self.fps = definition.fps
        self.cels = tuple(self._flat.cels)
        self.drivers = tuple(self._flat.drivers)


def _checked(document: object, origin: str) -> list[Definition]:
    definitions, problems = parse(document)
    if errors := [problem for problem in problems if problem.severity == "error"]:
        more = f" ({len(errors) - 1} more: `motion-match validate` lists them.)" if errors[1:] else ""
        raise MotionMatchError(f"{origin}: {errors[0]}{more}")
    return definitions
