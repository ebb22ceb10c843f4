"""A node's drivers, which it has before it has a graph and keeps when the graph changes."""

from collections.abc import Mapping
from typing import Any

from addons.motion_match.bridge import Vector3, push_error
from motion_match.base.errors import MotionMatchError
from motion_match.cels import CelGraph, CelState
from motion_match.cels.state import Value, checked_values


class Drivers:
    def __init__(self) -> None:
        self.state: CelState | None = None
        self.initial: dict[str, Value] = {}  # From the scene.
        self._waiting: dict[str, Value] = {}  # Set by the game while there was no graph.
        self._names: dict[str, str] = {}  # The branches that some of those picked in the last graph.

    def use(self, graph: CelGraph | None, keep: bool) -> None:
        """With `keep`, the values that the game has set carry over."""
        if self.state and keep:
            saved = self.state.save()
            self.reset({}, quietly=True)
            before = self.state.values()
            changed = {name: value for name, value in saved["drivers"].items() if value != before.get(name)}
            self._waiting = {name: value for name, value in changed.items() if name not in saved["written"]}
            self._names = saved["names"]
        self.state = graph.create() if graph else None
        if self.state:
            self._set_each(self.initial | self._waiting)
            self._set_each(self._names, quietly=True)
            self._waiting, self._names = {}, {}

    def values(self) -> Mapping[str, Value]:
        return self.state.values() if self.state else self.initial | self._waiting

    def update(self, values: Mapping[str, Any]) -> None:
        if self.state:
            self.state.update(flattened(values))
        else:
            self._waiting |= flattened(values)
            self._names = {name: branch for name, branch in self._names.items() if name not in values}

    def reset(self, values: Mapping[str, Any], quietly: bool = False) -> None:
        given = self.state._checked(flattened(values)) if self.state else flattened(values)
        self._waiting, self._names = {}, {}
        if self.state:
            self.state.reset()
            self._set_each(
                {name: value for name, value in self.initial.items() if name not in given}, quietly
            )
        self.update(given)

    def _set_each(self, values: Mapping[str, Value], quietly: bool = False) -> None:
        """A name that the graph lacks does not stop the others."""
        for name, value in values.items():
            try:
                self.update({name: value})
            except MotionMatchError as error:
                if not quietly:
                    push_error(str(error))


def flattened(values: Mapping[str, Any]) -> dict[str, Value]:
    """Checked, and with a Vector3 as it is seen from above."""
    return checked_values({k: (v.x, v.z) if isinstance(v, Vector3) else v for k, v in values.items()})
