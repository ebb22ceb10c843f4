"""One character's drivers, clock and cel."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, cast

from motion_match._native import cels as native
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.cels import saves
from motion_match.cels.atlases import Slice
from motion_match.cels.fields import finite, shown
from motion_match.cels.flatten import Flattened

Listener = Callable[[str, float], object]
Value = float | str | Sequence[float]
"""A number, a branch's name, or a vector (x, y) with y down."""
_Entry = tuple[Callable[..., object], str | None, bool]  # A listener, its driver, and whether it is for ends.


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


def checked_value(name: object, value: Any) -> Value:
    _checked_name(name)
    if isinstance(value, str):
        return value
    if not isinstance(value, bytes | Mapping) and getattr(value, "ndim", True) and hasattr(value, "__len__"):
        parts = [finite(part) for part in value] if len(value) == 2 else [None]
        if None not in parts:
            return tuple(part or 0.0 for part in parts)
    elif (number := finite(value)) is not None:
        return number
    raise MotionMatchError(
        f'driver "{name}": expected a finite number, a branch\'s name or a vector, not {shown(value)}.'
    )


def checked_values(values: Mapping[str, Value] | None) -> dict[str, Value]:
    if values is not None and not isinstance(values, Mapping):
        raise MotionMatchError(f"expected a dict of drivers and their values, not {shown(values)}.")
    return {name: checked_value(name, value) for name, value in (values or {}).items()}


def check_fit(flat: Flattened, name: str, value: Value) -> None:
    """Whether the graph can make a number of it."""
    if isinstance(value, str):
        flat.branches.value_of(flat.driver_called(name), value)
    elif isinstance(value, Sequence) and not flat.branches.is_direction(flat.driver_called(name)):
        turning = [driver for driver in flat.drivers if flat.branches.is_direction(driver)]
        hint = suggestion(name, turning) if turning else 'Give the graph a node with "directions".'
        raise MotionMatchError(f'driver "{name}": it picks no direction, so it takes no vector. {hint}')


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
        self._listeners: list[_Entry] = []

    @property
    def cel(self) -> str | None:
        """What to show: None before the first resolve, and after one that ended in nothing."""
        index = self._native.cel
        return None if index < 0 else self._flat.cels[index]

    @property
    def flip(self) -> bool:
        return self._native.flip

    @property
    def finished(self) -> str | None:
        """The branch whose anim the last decision found at its end, if it plays once or holds."""
        index = self._native.finished
        return None if index < 0 else self._flat.nodes[index].label()

    def slices(self) -> dict[str, Slice]:
        """Those that the art has on this cel, flipped with it."""
        atlas = self.graph._atlas
        number = atlas.number_of(self.cel) if atlas and self.cel else None
        if number is None:
            return {}
        width = (atlas.frames[number].size or (0,))[0]
        return {
            name: each.flipped(width) if self.flip else each for name, each in atlas.slices_at(number).items()
        }

    def get(self, name: str) -> float:
        index = self._flat.drivers.get(self._flat.driver_called(_checked_name(name)))
        return self._others.get(name, 0.0) if index is None else self._native.get(index)

    def branch(self, name: str) -> str:
        """The name of the branch or direction that a driver picks; "" if it has none."""
        name = self._flat.driver_called(_checked_name(name))
        reader = self._flat.branches.readers.get(name)
        return reader.labels()[self._native.branch(self._flat.drivers[name])] if reader else ""

    def set(self, name: str, value: Value) -> None:
        value = checked_value(name, value)
        index = self._flat.drivers.get(name := self._flat.driver_called(name))
        if isinstance(value, str):
            number = self._flat.branches.value_of(name, value)
            self._native.set_named(self._flat.drivers[name], number)
        elif isinstance(value, tuple):
            check_fit(self._flat, name, value)
            self._native.set_vector(self._flat.drivers[name], *value)
        elif index is None:
            self._others[name] = cast(float, value)
        else:
            self._native.set(index, cast(float, value))

    def update(self, values: Mapping[str, Value] | None) -> None:
        for name, value in self._checked(values).items():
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

    def reset(self, values: Mapping[str, Value] | None = None) -> None:
        """Starts again, as `create(values)` would. Listeners stay."""
        values = self._checked(values)
        self._native.reset()
        self._others.clear()
        self.update(values)

    def on_event(self, listener: Listener, driver: str | None = None) -> Callable[[], None]:
        """Calls `listener(name, value)` after each resolve, for each driver that the graph wrote in it.

        An `auto` increment is not heard. With `driver`, only that one is. Returns a function that stops it.
        """
        return self._listen((listener, driver and self._flat.driver_called(driver), False))

    def on_finished(self, listener: Callable[[str], object]) -> Callable[[], None]:
        """Calls `listener(branch)` when `finished` is set. Returns a function that stops it."""
        return self._listen((listener, None, True))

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
        snapshot = self._native.snapshot()
        named = [self.graph.drivers[index] for index, memory in snapshot.memories.items() if memory.named]
        return saves.encode(self._flat, snapshot, self._others, {name: self.branch(name) for name in named})

    def restore(self, data: Mapping[str, Any] | str | bytes) -> None:
        """Goes on from what `save` returned, or its JSON text. An edited graph keeps just the drivers."""
        snapshot, values, names = saves.decode(self._flat, data)
        if snapshot is None:
            self.reset(self.values() | values)
            for driver, name in names.items():
                with suppress(MotionMatchError):  # The branch has gone, and its number stands.
                    self.set(driver, name)
        else:
            self._others = values
            self._native.restore(snapshot)

    load = restore

    def __repr__(self) -> str:
        return f"<CelState cel={self.cel!r} flip={self.flip}>"

    def _checked(self, values: Mapping[str, Value] | None) -> dict[str, Value]:
        checked = checked_values(values)
        for name, value in checked.items():
            check_fit(self._flat, name, value)
        return checked

    def _listen(self, entry: _Entry) -> Callable[[], None]:
        if not callable(entry[0]):
            raise MotionMatchError(f"a listener is a function, not {shown(entry[0])}.")

        def replace(listeners: list[_Entry]) -> None:
            self._listeners = listeners
            self._native.set_manual(bool(listeners))

        replace([*self._listeners, entry])
        return lambda: replace([other for other in self._listeners if other is not entry])

    def _notify(self) -> None:
        if not self._listeners:
            return
        names, finished = self.graph.drivers, self.finished
        for index, value in self._native.assigned(len(names)):
            for listener, wanted, is_for_ends in self._listeners:
                if not is_for_ends and wanted in (None, names[index]):
                    listener(names[index], value)
        for listener, _, is_for_ends in self._listeners:
            if is_for_ends and finished is not None:
                listener(finished)
