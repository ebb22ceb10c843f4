"""Cel graphs and their states in C memory. The tables must be sound: C trusts them."""

import builtins
from array import array
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from motion_match._native._core import ffi, lib

KINDS: dict[str, int] = {
    "switch": lib.MM_CEL_SWITCH,
    "anim": lib.MM_CEL_ANIM,
    "termination": lib.MM_CEL_TERMINATION,
    "ref": lib.MM_CEL_REF,
    "swap": lib.MM_CEL_SWAP,
}
MODES: dict[str, int] = {
    "plain": lib.MM_CEL_PLAIN,
    "percentage": lib.MM_CEL_PERCENTAGE,
    "auto": lib.MM_CEL_AUTO,
    "direction": lib.MM_CEL_DIRECTION,
}
ENDS: int = lib.MM_CEL_ENDS
RETURNS: int = lib.MM_CEL_RETURNS
WAITS: int = lib.MM_CEL_WAITS

Span = tuple[int, int]


class NodeRow(NamedTuple):
    kind: int
    mode: int
    ending: int
    directions: int
    mirror: bool
    driver: int
    id: int
    mark: int
    branching: int
    choices: Span
    writes: Span
    rules: Span


@dataclass(kw_only=True)
class Tables:
    """The fields of `mm_cel_graph`; a row lists its struct's fields in order."""

    nodes: list[NodeRow] = field(default_factory=list)
    children: list[int] = field(default_factory=list)
    cels: list[tuple[int, int, Span, float]] = field(default_factory=list)
    writes: list[tuple[int, float]] = field(default_factory=list)
    transitions: list[tuple[int, int, int, bool]] = field(default_factory=list)
    swaps: list[tuple[int, int]] = field(default_factory=list)
    defaults: list[float]
    temporary: list[bool]
    readers: list[int]
    branching_count: int = 0
    mark_count: int
    longest_path: int
    mirror_driver: int
    step_limit: int
    responsive: bool
    period: float


class Step(NamedTuple):
    node: int
    value: float
    choice: int
    transition: int


class Memory(NamedTuple):
    resume: float
    lean: int
    waiting: bool
    named: bool


class Snapshot(NamedTuple):
    """All of a state. A driver or a branching lists the fields of its struct, in order."""

    cel: int
    flip: bool
    started: bool
    elapsed: float
    duration: float
    drivers: list[tuple[float, int, bool, bool]]
    branchings: list[tuple[int, int, int]]
    path: list[Step]
    memories: dict[int, Memory]
    """Of drivers that have a reader."""


_ARRAYS = {
    "nodes": "mm_cel_node[]",
    "children": "int32_t[]",
    "cels": "mm_cel[]",
    "writes": "mm_cel_write[]",
    "transitions": "mm_cel_transition[]",
    "swaps": "mm_cel_swap[]",
    "defaults": "double[]",
    "temporary": "bool[]",
    "readers": "int32_t[]",
}


class Graph:
    def __init__(self, tables: Tables) -> None:
        self._arrays = {name: ffi.new(ctype, getattr(tables, name)) for name, ctype in _ARRAYS.items()}
        self.pointer = ffi.new("mm_cel_graph *", {**vars(tables), **self._arrays})
        self.pointer.driver_count = len(tables.defaults)
        self.state_size: int = lib.mm_cel_state_size(self.pointer)


class States:
    """Fresh states, end to end."""

    def __init__(self, graph: Graph, count: int) -> None:
        self._graph = graph
        self._count = count
        self.manual: builtins.set[int] = set()
        """The states that `resolve` and `tick` leave alone."""
        self._memory = ffi.new("double[]", graph.state_size // 8 * count)
        self._first = lib.mm_cel_states_init(graph.pointer, self._memory, count)

    def state(self, index: int) -> "State":
        if not 0 <= index < self._count:
            raise IndexError(index)
        return State(
            self, index, ffi.cast("mm_cel_state *", self._memory + self._graph.state_size // 8 * index)
        )

    def resolve(self) -> None:
        lib.mm_cel_batch_resolve(self._first, self._count)

    def tick(self, dt: float) -> None:
        lib.mm_cel_batch_tick(self._first, self._count, dt)

    def set(self, driver: int, values: "memoryview[float]") -> int:
        """Takes one double for all, or one each. Returns the index of one that is not finite, or -1."""
        stride = int(len(values) == self._count)
        doubles = ffi.from_buffer("double[]", values)
        return int(lib.mm_cel_batch_set(self._first, self._count, driver, doubles, stride))

    def get(self, driver: int) -> "array[float]":
        values = array("d", bytes(8 * self._count))
        lib.mm_cel_batch_get(self._first, self._count, driver, ffi.from_buffer("double[]", values))
        return values

    def read(self) -> tuple[memoryview, memoryview]:
        """Each state's cel, as int32, and its flip, as bool."""
        cels, flips = ffi.new("int32_t[]", self._count), ffi.new("bool[]", self._count)
        lib.mm_cel_batch_read(self._first, self._count, cels, flips)
        return memoryview(ffi.buffer(cels)).cast("i"), memoryview(ffi.buffer(flips)).cast("?")  # type: ignore[return-value]


class State:
    __slots__ = ("_index", "_owner", "pointer")

    def __init__(self, owner: States, index: int, pointer: Any) -> None:
        self._owner, self._index = owner, index
        self.pointer = pointer

    @property
    def cel(self) -> int:
        return self.pointer.cel  # type: ignore[no-any-return]

    @property
    def flip(self) -> bool:
        return self.pointer.flip  # type: ignore[no-any-return]

    def set_manual(self, manual: bool) -> None:
        self.pointer.manual = manual
        (self._owner.manual.add if manual else self._owner.manual.discard)(self._index)

    def get(self, driver: int) -> float:
        return self.pointer.drivers[driver].value  # type: ignore[no-any-return]

    def set(self, driver: int, value: float) -> None:
        lib.mm_cel_set(self.pointer, driver, value)

    def set_named(self, driver: int, value: float) -> None:
        lib.mm_cel_set_named(self.pointer, driver, value)

    def set_vector(self, driver: int, x: float, y: float) -> None:
        lib.mm_cel_set_vector(self.pointer, driver, x, y)

    def branch(self, driver: int) -> int:
        """The driver must have a reader."""
        return lib.mm_cel_branch(self.pointer, driver)  # type: ignore[no-any-return]

    @property
    def finished(self) -> int:
        return self.pointer.finished  # type: ignore[no-any-return]

    def assigned(self, count: int) -> list[tuple[int, float]]:
        """Those of the first `count` drivers that the last resolve assigned, with their values."""
        return [
            (i, driver.value) for i, driver in enumerate(self.pointer.drivers[0:count]) if driver.assigned
        ]

    def reset(self) -> None:
        lib.mm_cel_reset(self.pointer)

    def resolve(self) -> None:
        lib.mm_cel_resolve(self.pointer)

    def tick(self, dt: float) -> bool:
        return lib.mm_cel_tick(self.pointer, dt)  # type: ignore[no-any-return]

    def catch_up(self) -> bool:
        return lib.mm_cel_catch_up(self.pointer)  # type: ignore[no-any-return]

    def path(self) -> list[Step]:
        steps = self.pointer.path[0 : self.pointer.path_length]
        return [Step(step.node, step.value, step.choice, step.transition) for step in steps]

    def snapshot(self) -> Snapshot:
        state, graph = self.pointer, self.pointer.graph
        return Snapshot(
            state.cel,
            state.flip,
            state.started,
            state.elapsed,
            state.duration,
            [(d.value, d.counter, d.written, d.changed) for d in state.drivers[0 : graph.driver_count]],
            [(b.branch, b.transition, b.position) for b in state.branchings[0 : graph.branching_count]],
            self.path(),
            {
                index: Memory(memory.resume, memory.lean, memory.waiting, memory.named)
                for index, memory in enumerate(state.memories[0 : graph.driver_count])
                if graph.readers[index] >= 0
            },
        )

    def restore(self, snapshot: Snapshot) -> None:
        """The snapshot must have been checked against the graph."""
        state, graph = self.pointer, self.pointer.graph
        self.reset()
        for index, memory in snapshot.memories.items():
            state.memories[index] = memory._asdict()
        state.cel, state.flip, state.started, state.elapsed, state.duration = snapshot[:5]
        state.drivers[0 : graph.driver_count] = snapshot.drivers
        state.changed = any(changed for *_, changed in snapshot.drivers)
        state.branchings[0 : graph.branching_count] = snapshot.branchings
        state.path[0 : len(snapshot.path)] = [step._asdict() for step in snapshot.path]
        state.path_length = len(snapshot.path)
