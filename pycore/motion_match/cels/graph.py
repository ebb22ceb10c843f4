"""A checked graph, ready to make states."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

from motion_match._native import cels as native
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.files import StrPath
from motion_match.base.json_reading import read_json
from motion_match.base.names import spelt_as_in
from motion_match.cels.atlases import Atlas
from motion_match.cels.atlases.disk import Disk
from motion_match.cels.batch import CelBatch
from motion_match.cels.flatten import Flattened
from motion_match.cels.model import Definition, Problem
from motion_match.cels.parse import DEPTH_LIMIT, parse
from motion_match.cels.state import CelState, Value, checked_values
from motion_match.cels.tags import follow_tags


class CelGraph:
    """Turns drivers into the name of a cel. It never changes, and any number of states share it."""

    def __init__(
        self,
        definition: Mapping[str, Any],
        name: str | None = None,
        *,
        origin: str = "cel graph",
        folder: StrPath = ".",
    ) -> None:
        """`name` picks one of a definition's "graphs". Errors start with `origin`. Art is in `folder`."""
        found = {graph.name: graph for graph in checked_definitions(definition, origin)}
        names = [key for key in found if key is not None]
        if name is None and len(found) > 1:
            raise MotionMatchError(f"{origin}: name one of its graphs. {suggestion('', names)}")
        if name is not None and (name := spelt_as_in(names, str(name))) not in names:
            hint = suggestion(name, names) if names else "It holds just one: leave the name out."
            raise MotionMatchError(f'{origin}: there is no graph "{name}". {hint}')
        self._open(found.get(name) or next(iter(found.values())), origin, Path(folder))

    @classmethod
    def load(cls, path: StrPath, name: str | None = None) -> Self:
        return cls(read_json(path, depth_limit=DEPTH_LIMIT), name, origin=str(path), folder=Path(path).parent)

    @classmethod
    def load_all(cls, path: StrPath) -> dict[str, Self]:
        """Every graph in a file, by name. One with no name is under ""."""
        graphs = {}
        for parsed in checked_definitions(read_json(path, depth_limit=DEPTH_LIMIT), str(path)):
            graph = graphs[parsed.name or ""] = cls.__new__(cls)
            graph._open(parsed, str(path), Path(path).parent)
        return graphs

    @classmethod
    def _of(cls, definition: Definition, origin: str) -> Self:
        """For a game that has found the art and followed the tags itself."""
        graph = cls.__new__(cls)
        graph._prepare(definition, origin)
        return graph

    def create(self, drivers: Mapping[str, Value] | None = None) -> CelState:
        """A new state, with these values laid over the graph's."""
        state = CelState(self, self._flat, native.States(self._flat.native, 1).state(0))
        state.update(drivers)
        return state

    def create_batch(self, count: int, drivers: Mapping[str, Value] | None = None) -> CelBatch:
        batch = CelBatch(self, self._flat, count)
        for name, value in checked_values(drivers).items():
            batch.set(name, [value] * count if isinstance(value, tuple) else cast(float, value))
        return batch

    def __repr__(self) -> str:
        return f"<CelGraph {self.name or self.origin}: {len(self.cels)} cels, {len(self.drivers)} drivers>"

    @cached_property
    def _atlas(self) -> Atlas | None:
        """Read only for tags and slices, so that any other graph needs no art."""
        reference = self._definition.atlas
        return Disk().open(self._path.as_posix(), reference) if reference else None

    def _open(self, definition: Definition, origin: str, folder: Path) -> None:
        self._definition, self._path = definition, (folder / Path(origin).name).absolute()
        nodes = definition.nodes()
        if any(node.tag for node in nodes):
            if self._atlas is None:
                raise MotionMatchError(f'{origin}: it follows tags, and names no art. Give it an "atlas".')
            _raise_first(follow_tags(nodes, self._atlas), origin)
        self._prepare(definition, origin)

    def _prepare(self, definition: Definition, origin: str) -> None:
        self._definition = definition
        self._flat = Flattened(definition)
        self.origin = origin
        self.name = definition.name
        self.fps = definition.fps
        self.cels = tuple(self._flat.cels)
        self.drivers = tuple(self._flat.drivers)


def checked_definitions(document: object, origin: str) -> list[Definition]:
    definitions, problems = parse(document)
    _raise_first(problems, origin)
    return definitions


def _raise_first(problems: list[Problem], origin: str) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        more = f" ({len(errors) - 1} more: `motion-match validate` lists them.)" if errors[1:] else ""
        raise MotionMatchError(f"{origin}: {errors[0]}{more}")
