"""A node's drivers, which it has before it has a graph and keeps when the graph changes."""

from collections.abc import Mapping

from motion_match.cels import CelGraph, CelState
from motion_match.cels.state import checked_values


class Drivers:
    def __init__(self) -> None:
        self.state: CelState | None = None
        self.initial: dict[str, float] = {}  # From the scene.
        self._waiting: dict[str, float] = {}  # Set by the game while there was no graph.

    def use(self, graph: CelGraph | None, keep: bool) -> None:
        """With `keep`, the values that the game has set carry over."""
        if self.state and keep:
            before, saved = self.state.graph.create(self.initial).values(), self.state.save()
            changed = {name: value for name, value in saved["drivers"].items() if value != before.get(name)}
            self._waiting = {name: value for name, value in changed.items() if name not in saved["written"]}
        self.state = graph.create(self.initial | self._waiting) if graph else None
        if graph:
            self._waiting = {}

    def values(self) -> dict[str, float]:
        return self.state.values() if self.state else self.initial | self._waiting

    def update(self, values: Mapping[str, float]) -> None:
        if self.state:
            self.state.update(values)
        else:
            self._waiting |= checked_values(values)

    def reset(self, values: Mapping[str, float]) -> None:
        self._waiting = {}
        if self.state:
            self.state.reset(self.initial | dict(values))
        else:
            self.update(values)
