"""One character's drivers, clock and cel."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from motion_match._native import cels as native
from motion_match.base.errors import MotionMatchError
from motion_match.cels import saves
from motion_match.cels.fields import finite, shown
from motion_match.cels.flatten import Flattened

Listener = Callable[[str, float], object]


@dataclass(frozen=True, slots=True)
class TraceStep:
    """One node on the path of the last resolve."""

    path: str
    """Where the node is in the definition, as a JSON path."""
    type: str
    id: str | None
    driver: str | None
    value: float | None
    """Of the driver, or of the node's own counter, as the node read it."""
    choice: int | None
    transition: int | None
    """Which of a switch's transitions is playing on the way to `choice`."""

    def __str__(self) -> str:
        text = self.id or self.type
        if self.value is not None:
            text += f": {self.driver or 'counter'} = {self.value:g}"
        if self.choice is not None and self.type in ("switch", "anim"):
            text += f" -> {self.choice}"
        return text if self.transition is None else f"{text}, by transition {self.transition}"


def _checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise MotionMatchError(f"a driver's name is a string, not {shown(name)}.")
    return name


def checked_value(name: object, value: object) -> float:
    _checked_name(name)
    number = finite(value)
    if number is None:
        raise MotionMatchError(f'driver "{name}": expected a finite number, not {shown(value)}.')
    return number


def checked_values(values: Mapping[str, float] | None) -> dict[str, float]:
    if values is not None and not isinstance(values, Mapping):
        raise MotionMatchError(f"expected a dict of drivers and their values, not {shown(values)}.")
    return {name: checked_value(name, value) for name, value in (values or {}).items()}


def checked_dt(dt: object) -> float:
    seconds = finite(dt)
    if seconds is None or seconds < 0:
        raise MotionMatchError(f"dt must be a finite number of seconds, 0 or more, not {shown(dt)}.")
    return seconds


class CelState:
    """Made by `CelGraph.create`. A call that raises an error about its arguments has changed nothing."""

    def __init__(self, graph: Any, flat: Flattened, state: native.State) -> None:
        self.graph = graph
        self._native = state
        self._flat = flat
        # Drivers that the graph never mentions: C has no place for them.
        self._others: dict[str, float] = {}
        self._listeners: list[tuple[Listener, str | None]] = []

    @property
    def cel(self) -> str | None:
        """What to show: None before the first resolve, and after one that ended in nothing."""
        index = self._native.cel
        return None if index < 0 else self._flat.cels[index]

    @property
    def flip(self) -> bool:
        return self._native.flip

    def get(self, name: str) -> float:
        index = self._flat.drivers.get(_checked_name(name))
        return self._others.get(name, 0.0) if index is None else self._native.get(index)

    def set(self, name: str, value: float) -> None:
        value = checked_value(name, value)
        index = self._flat.drivers.get(name)
        if index is None:
            self._others[name] = value
        else:
            self._native.set(index, value)

    def update(self, values: Mapping[str, float] | None) -> None:
        for name, value in checked_values(values).items():
            self.set(name, value)

    def values(self) -> dict[str, float]:
        """Every driver that the graph mentions or the game has set."""
        return {name: self._native.get(index) for name, index in self._flat.drivers.items()} | self._others

    def resolve(self) -> str | None:
        """Decides now, and returns the cel."""
        self._native.resolve()
        self._notify()
        return self.cel

    def tick(self, dt: float) -> bool:
        """Lets `dt` seconds pass. Returns whether it decided."""
        decided = more = self._native.tick(checked_dt(dt))
        while more:
            self._notify()
            more = self._native.catch_up()
        return decided

    def reset(self, values: Mapping[str, float] | None = None) -> None:
        """Starts again, as `create(values)` would. Listeners stay."""
        values = checked_values(values)
        self._native.reset()
        self._others.clear()
        self.update(values)

    def on_event(self, listener: Listener, driver: str | None = None) -> Callable[[], None]:
        """Calls `listener(name, value)` after each resolve, for each driver that the graph wrote in it.

        An `auto` increment is not heard. With `driver`, only that one is. Returns a function that stops it.
        """
        if not callable(listener):
            raise MotionMatchError(f"on_event takes a function first, not {shown(listener)}.")
        entry = (listener, driver)

        def replace(listeners: list[tuple[Listener, str | None]]) -> None:
            self._listeners = listeners
            self._native.set_manual(bool(listeners))

        replace([*self._listeners, entry])
        return lambda: replace([other for other in self._listeners if other is not entry])

    def trace(self) -> list[TraceStep]:
        """The path that the last resolve took, from the root."""
        steps = []
        in_transition = False
        for step in self._native.path():
            node = self._flat.nodes[step.node]
            ended = step.choice < 0
            played_once = in_transition and bool(node.cels)
            read = not ended and not played_once and (node.driver is not None or node.mode == "auto")
            in_transition = step.transition >= 0 or (in_transition and not played_once)
            steps.append(
                TraceStep(
                    path=str(node.place),
                    type="termination" if ended else node.kind,
                    id=node.id,
                    driver=node.driver if read else None,
                    value=step.value if read else None,
                    choice=None if ended else step.choice,
                    transition=None if step.transition < 0 else step.transition,
                )
            )
        return steps

    def node(self) -> Any:
        """The node at which the last resolve ended, as the definition has it; None before the first."""
        path = self._native.path()
        return self._flat.nodes[path[-1].node].source if path else None

    def save(self) -> dict[str, Any]:
        """Everything that decides what happens next, as plain data for `json.dumps`."""
        return saves.encode(self._flat, self._native.snapshot(), self._others)

    def restore(self, data: Mapping[str, Any] | str | bytes) -> None:
        """Goes on from what `save` returned, or its JSON text. An edited graph keeps just the drivers."""
        snapshot, values = saves.decode(self._flat, data)
        if snapshot is None:
            self.reset(self.values() | values)
        else:
            self._others = values
            self._native.restore(snapshot)

    load = restore

    def __repr__(self) -> str:
        return f"<CelState cel={self.cel!r} flip={self.flip}>"

    def _notify(self) -> None:
        if not self._listeners:
            return
        names = self.graph.drivers
        for index, value in self._native.assigned(len(names)):
            for listener, wanted in self._listeners:
                if wanted in (None, names[index]):
                    listener(names[index], value)
