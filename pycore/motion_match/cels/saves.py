"""The stored form of a state. C trusts a state's indices, so each one is checked on the way in."""

import json
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from motion_match._native.cels import Memory, Snapshot, Step
from motion_match.base.errors import MotionMatchError
from motion_match.cels.fields import finite, shown
from motion_match.cels.flatten import Flattened

FORMAT = "motion-match cel state"
VERSION = 2


class _Damaged(Exception):
    pass


def encode(
    flat: Flattened, snapshot: Snapshot, others: Mapping[str, float], names: Mapping[str, str]
) -> dict[str, Any]:
    """`names` are the branches that the game picked by name."""
    named = dict(zip(flat.drivers, snapshot.drivers, strict=False))
    return {
        "format": FORMAT,
        "version": VERSION,
        "graph": flat.fingerprint,
        "cel": None if snapshot.cel < 0 else flat.cels[snapshot.cel],
        "flip": snapshot.flip,
        "clock": {"started": snapshot.started, "elapsed": snapshot.elapsed, "duration": snapshot.duration},
        "drivers": {name: driver[0] for name, driver in named.items()} | dict(others),
        "counters": [driver[0] for driver in snapshot.drivers[len(named) :]],
        "countedBy": {name: driver[1] for name, driver in named.items() if driver[1] >= 0},
        "written": [name for name, driver in named.items() if driver[2]],
        "changed": [name for name, driver in named.items() if driver[3]],
        "switches": [list(branching) for branching in snapshot.branchings],
        "path": [list(step) for step in snapshot.path],
        "names": dict(names),
        "memories": {
            name: list(snapshot.memories[index][:3])
            for name, index in flat.drivers.items()
            if index in snapshot.memories
        },
    }


def decode(flat: Flattened, data: object) -> tuple[Snapshot | None, dict[str, float], dict[str, str]]:
    """The state, the drivers that the graph does not mention, and the branches that were picked by name.

    If the graph has been edited there is no state, and all the drivers.
    """
    if isinstance(data, str | bytes):
        try:
            data = json.loads(data)
        except (ValueError, RecursionError):
            data = None
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise MotionMatchError("this is not a saved cel state. Pass what save() returned, or its JSON text.")
    if data.get("version") == 1:
        data = {**data, "version": VERSION, "names": {}, "memories": {}}
    if data.get("version") != VERSION:
        raise MotionMatchError(
            f"the saved state has version {shown(data.get('version'))}, and this Motion Match reads "
            f"up to version {VERSION}. Update Motion Match, or start afresh with reset()."
        )
    try:
        values = {
            _of(str, name, "drivers"): _number(value, "drivers")
            for name, value in _of(Mapping, data.get("drivers"), "drivers").items()
        }
        names = {
            driver: _of(str, name, "names")
            for driver, name in _of(Mapping, data.get("names"), "names").items()
        }
        if _of(str, data.get("graph"), "graph") != flat.fingerprint:
            return None, values, names
        return _decode(flat, data, values), values, names
    except _Damaged as error:
        raise MotionMatchError(
            f'the saved state is damaged at "{error}". Load another, or start afresh with reset().'
        ) from None


def _decode(flat: Flattened, data: Mapping[str, Any], values: dict[str, float]) -> Snapshot:
    """Takes the graph's own drivers out of `values`."""
    counted_by = _of(Mapping, data.get("countedBy"), "countedBy")
    written, changed = (
        {_of(str, n, key) for n in _list(data.get(key), key)} for key in ("written", "changed")
    )
    drivers = [
        (
            _number(values.pop(name, None), "drivers"),
            _index(counted_by.get(name, -1), len(flat.nodes), "countedBy"),
            name in written,
            name in changed,
        )
        for name in flat.drivers
    ]
    counters = _list(data.get("counters"), "counters", len(flat.tables.defaults) - len(drivers))
    drivers += [(_number(value, "counters"), -1, True, False) for value in counters]

    clock = _of(Mapping, data.get("clock"), "clock")
    elapsed, duration = (_number(clock.get(key), "clock") for key in ("elapsed", "duration"))
    if elapsed < 0 or duration < 0:
        raise _Damaged("clock")
    return Snapshot(
        cel=_cel(flat, data.get("cel", 0)),
        flip=_of(bool, data.get("flip"), "flip"),
        started=_of(bool, clock.get("started"), "clock"),
        elapsed=elapsed,
        duration=duration,
        drivers=drivers,
        branchings=_branchings(flat, data.get("switches")),
        path=_path(flat, data.get("path")),
        memories=_memories(flat, _of(Mapping, data.get("memories"), "memories"), data["names"]),
    )


def _memories(flat: Flattened, rows: Mapping[str, Any], names: Mapping[str, str]) -> dict[int, Memory]:
    memories = {}
    for name in flat.branches.readers.keys() & rows.keys():
        resume, lean, waiting = _list(rows[name], "memories", 3)
        parts = _number(resume, "memories"), _index(lean, 2, "memories"), _of(bool, waiting, "memories")
        memories[flat.drivers[name]] = Memory(*parts, name in names)
    return memories


def _cel(flat: Flattened, name: object) -> int:
    if name is None:
        return -1
    index = bisect_left(flat.cels, _of(str, name, "cel"))
    if flat.cels[index : index + 1] != [name]:
        raise _Damaged("cel")
    return index


def _branchings(flat: Flattened, rows: object) -> list[tuple[int, int, int]]:
    branchings = []
    for node, row in zip(flat.branchings, _list(rows, "switches", len(flat.branchings)), strict=True):
        limits = len(node.children), len(node.transitions), len(flat.tables.cels) + 1
        branch, transition, position = (
            _index(value, limit, "switches")
            for value, limit in zip(_list(row, "switches", 3), limits, strict=True)
        )
        if position < 0 or branch < 0 <= transition:
            raise _Damaged("switches")
        branchings.append((branch, transition, position))
    return branchings


def _path(flat: Flattened, rows: object) -> list[Step]:
    if len(_list(rows, "path")) > flat.tables.longest_path:
        raise _Damaged("path")
    path = []
    for row in _list(rows, "path"):
        index, value, choice, transition = _list(row, "path", 4)
        index = _index(index, len(flat.nodes), "path")
        if index < 0:
            raise _Damaged("path")
        node = flat.nodes[index]
        choice = _index(choice, len(node.children or node.cels), "path")
        path.append(
            Step(index, _number(value, "path"), choice, _index(transition, len(node.transitions), "path"))
        )
    return path


def _of(kind: type, value: object, field: str) -> Any:
    if not isinstance(value, kind):
        raise _Damaged(field)
    return value


def _list(value: object, field: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list | tuple) or length not in (None, len(value)):
        raise _Damaged(field)
    return list(value)


def _number(value: object, field: str) -> float:
    number = finite(value)
    if number is None:
        raise _Damaged(field)
    return number


def _index(value: object, limit: int, field: str) -> int:
    """From -1, for none, up to `limit`. Godot's JSON writes 1 as 1.0."""
    number = _number(value, field)
    if not number.is_integer() or not -1 <= number < limit:
        raise _Damaged(field)
    return int(number)
