"""Many states of one graph, advanced by one call."""

import operator
from array import array
from collections.abc import Iterable, Iterator, Sized
from typing import Any

from motion_match._native import cels as native
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.cels.fields import shown
from motion_match.cels.flatten import Flattened
from motion_match.cels.state import CelState, Value, check_fit, checked_dt, checked_value

MAX_BYTES = 1 << 30


class CelBatch:
    """Made by `CelGraph.create_batch`. `batch[i]` is an ordinary `CelState`, listeners and all."""

    def __init__(self, graph: Any, flat: Flattened, count: int) -> None:
        most = MAX_BYTES // flat.native.state_size
        if not hasattr(count, "__index__") or not 0 <= count <= most:
            raise MotionMatchError(
                f"a batch of this graph holds from 0 to {most:,} states, not {shown(count)}. "
                f"They may take {MAX_BYTES:,} bytes in all."
            )
        self.graph, self._flat = graph, flat
        self._count = operator.index(count)
        self._native = native.States(flat.native, self._count)
        self._states: dict[int, CelState] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> CelState:
        index = range(self._count)[index]
        if index not in self._states:
            self._states[index] = CelState(self.graph, self._flat, self._native.state(index))
        return self._states[index]

    def __iter__(self) -> Iterator[CelState]:
        return map(self.__getitem__, range(self._count))

    @property
    def cels(self) -> list[str | None]:
        names = [*self.graph.cels, None]
        return [names[index] for index in self.cel_indices]

    @property
    def cel_indices(self) -> memoryview:
        """Each state's cel as an int32 index into `graph.cels`, or -1 for none. `numpy.asarray` takes it."""
        return self._native.read()[0]

    @property
    def flips(self) -> memoryview:
        return self._native.read()[1]

    def get(self, name: str) -> "array[float]":
        return self._native.get(self._driver(name))

    def set(self, name: str, values: float | str | Iterable[Value]) -> None:
        """Takes one number or name for all states, or a value each. An array of doubles is read in place."""
        driver = self._driver(name)
        if isinstance(values, str):
            values = self._flat.branches.value_of(self._flat.driver_called(name), values)
        if not isinstance(values, Iterable) or isinstance(values, bytes):
            doubles = _doubles(name, [checked_value(name, values)])
        else:
            listed = values if isinstance(values, Sized) else list(values)
            if len(listed) != self._count:
                raise MotionMatchError(
                    f'driver "{name}": got {len(listed):,} values for {self._count:,} states. '
                    "Give one number, or one for each."
                )
            first = next(iter(listed), 0)
            if isinstance(first, str) or (
                isinstance(first, Sized) and self._flat.branches.is_direction(name)
            ):
                self._set_each(name, [checked_value(name, value) for value in listed])
                return
            doubles = _doubles(name, listed)
        if (bad := self._native.set(driver, doubles)) >= 0:
            raise MotionMatchError(
                f'driver "{name}": value {bad} is {doubles[bad]}; expected a finite number.'
            )

    def resolve(self) -> None:
        listened = self._listened()
        self._native.resolve()
        for state in listened:
            state.resolve()

    def tick(self, dt: float) -> None:
        listened = self._listened()
        self._native.tick(checked_dt(dt))
        for state in listened:
            state.tick(dt)

    def _set_each(self, name: str, values: list[Value]) -> None:
        for value in values:
            check_fit(self._flat, name, value)
        for state, value in zip(self, values, strict=True):
            state.set(name, value)

    def _listened(self) -> list[CelState]:
        """C leaves these alone, because their listeners must be called between decisions."""
        return [self._states[index] for index in sorted(self._native.manual)]

    def _driver(self, name: str) -> int:
        index = self._flat.drivers.get(self._flat.driver_called(str(name)))
        if index is None:
            hint = suggestion(str(name), self.graph.drivers)
            raise MotionMatchError(f"{self.graph.origin}: the graph has no driver {shown(name)}. {hint}")
        return index


def _doubles(name: str, values: Iterable[Any]) -> "memoryview[float]":
    try:
        view = memoryview(values)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        view = None
    if view is not None and view.format == "d" and view.ndim == 1 and view.c_contiguous:
        return view  # type: ignore[return-value]
    try:
        return memoryview(array("d", values))
    except (TypeError, ValueError, OverflowError):
        raise MotionMatchError(
            f'driver "{name}": expected a flat list of numbers, one for each state.'
        ) from None
