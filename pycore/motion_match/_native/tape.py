"""The calls that a recorder wrote: reading them, and making them again. See mm/record/recorder.h."""

import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, cast

from motion_match._native._core import ffi, lib
from motion_match._native.character import STRUCT_SIZE, CharacterHandle
from motion_match._native.database import DatabaseView
from motion_match._native.layout import Layout, has_sound_flags, layout_of, migrate
from motion_match._native.memory import allocate, lasting_pointer

CALLS = ("select", "reset", "set_database", "blend_from", "play", "release", "cancel", "force", "interrupt")
PARTS = (
    *("call", "keyframe", "jump", "settings", "excluded", "weights"),
    *("user", "route", "pose", "previous_pose", "query"),
)
LASTING = PARTS[lib.MM_PART_SETTINGS : lib.MM_PART_ROUTE + 1]
_STATE = "mm_character_state"
_STRUCTS = {"call": "mm_call", "keyframe": _STATE, "jump": _STATE, "settings": "mm_settings"}
_PART = struct.Struct("<II")
_SHORTEST_CALL: int = ffi.offsetof("mm_call", "input", "ground")
_LARGEST_CALL = 1 << 16
_RUNNING_ON = ("until_search", "since_switch", "rested_seconds", "idle_changes", "must_search")


class Call(NamedTuple):
    c: Any
    """The `mm_call`."""
    parts: dict[str, bytes]
    start: int
    """Where on the tape its parts begin."""

    @property
    def kind(self) -> str:
        return CALLS[int(self.c.request.kind)]

    @property
    def keyframe(self) -> bytes | None:
        return self.parts.get("jump") or self.parts.get("keyframe")


def layouts() -> dict[str, dict[str, Any]]:
    return {name: {"size": ffi.sizeof(name), "fields": layout_of(name)} for name in _STRUCTS.values()}


def _parts(tape: bytes, at: int) -> Iterator[tuple[int, bytes, int]]:
    """Kind, contents, and where the next begins. A kind that a later release added is passed over."""
    while at < len(tape):
        kind, size = _PART.unpack_from(tape, at)
        start = at + _PART.size
        at = start + size + -size % 8
        if at > len(tape):
            raise ValueError("a part runs past the end")
        if kind < len(PARTS):
            yield kind, tape[start : start + size], at


def _struct(name: str, data: bytes) -> Any:
    result = ffi.new(f"{name} *")
    ffi.buffer(result)[:] = data
    return result


def calls(tape: bytes, start: int = 0) -> Iterator[Call]:
    """Raises ValueError or struct.error where the tape is cut or garbled."""
    parts: dict[str, bytes] = {}
    for kind, data, end in _parts(tape, start):
        if kind == lib.MM_PART_CALL:
            if len(data) < _SHORTEST_CALL or not has_sound_flags(data, "mm_call"):
                raise ValueError("a call is garbled")
            yield Call(_struct("mm_call", bytes(data).ljust(ffi.sizeof("mm_call"), b"\0")), parts, start)
            parts, start = {}, end
        else:
            parts[PARTS[kind]] = data


def migrated(tape: bytes, stored: Mapping[str, Mapping[str, Any]]) -> bytes:
    """A tape whose structs have the `stored` layouts, as this release lays them out."""
    changed = {name for name, layout in layouts().items() if layout != stored[name]}
    if not changed:
        return tape
    result = bytearray()
    for kind, data, _ in _parts(tape, 0):
        if (name := _STRUCTS.get(PARTS[kind], "")) in changed:
            size, fields = stored[name]["size"], stored[name]["fields"]
            whole = (
                data[:size].ljust(size, b"\0") if name == "mm_call" and size < _LARGEST_CALL else data[:size]
            )
            data = migrate(whole, fields, name) + data[size:]
        result += _PART.pack(kind, len(data)) + data + bytes(-len(data) % 8)
    return bytes(result)


def field_names(layout: Layout) -> list[str]:
    return [name for name, _, _ in layout]


def settings_in(part: bytes) -> dict[str, Any]:
    settings = _struct("mm_settings", part)
    return {name: getattr(settings, name) for name in field_names(layout_of("mm_settings"))}


def state_in(keyframe: bytes) -> Any:
    return _struct(_STATE, keyframe[: ffi.sizeof(_STATE)])


class RecorderHandle:
    """Owns an `mm_recorder`, which is `c`, and its buffers."""

    def __init__(self, size: int) -> None:
        self._buffers = [allocate(size // 2) for _ in range(2)]
        pointers = [lasting_pointer("uint8_t", buffer) for buffer in self._buffers]
        self.c = ffi.new("mm_recorder *", {"buffers": pointers, "capacity": size // 2})

    def attach(self, character: CharacterHandle) -> None:
        character.pointer.recorder, character._owned["recorder"] = self.c, self
        self.c.in_step = self.c.last.outcome.searched = False

    def is_attached(self, character: CharacterHandle) -> bool:
        return bool(character.pointer.recorder == self.c)

    def detach(self, character: CharacterHandle) -> None:
        if self.is_attached(character):
            character.pointer.recorder, character._owned["recorder"] = ffi.NULL, None

    @property
    def end(self) -> tuple[int, int]:
        """A place on the tape, for `read`."""
        return self.c.turns, self.c.used[self.c.turns % 2]

    def read(self, since: tuple[int, int] = (0, 0)) -> bytes:
        """What is left of all that was written since then."""
        turns = range(max(since[0], self.c.turns - 1), self.c.turns + 1)
        return b"".join(
            self._buffers[turn % 2][since[1] if turn == since[0] else 0 : self.c.used[turn % 2]]
            for turn in turns
        )

    def oldest_call(self) -> Call | None:
        oldest = max(self.c.turns - 1, 0) % 2
        return next(calls(cast(bytes, self._buffers[oldest][: self.c.used[oldest]])), None)

    def database_addresses(self) -> list[int]:
        return [int(ffi.cast("uintptr_t", each)) for each in self.c.databases[0 : self.c.database_count]]

    def last_query(self) -> bytes | None:
        """If the last call searched."""
        question = self.c.question
        if not self.c.last.outcome.searched:
            return None
        return bytes(ffi.buffer(question.query, 4 * question.database.dimensions))


def load_keyframe(character: CharacterHandle, keyframe: bytes, database: DatabaseView) -> bool:
    """Takes the state and the bones, if they fit the database. The filter, route and user channels go."""
    start, size = ffi.offsetof("mm_character", "state"), ffi.sizeof(_STATE)
    head = (bytes(start) + keyframe[:size]).ljust(STRUCT_SIZE, b"\0")
    return character.load_memory(head + keyframe[size:], database)


def take_up(character: CharacterHandle, state: Any, at: tuple[int, float] | None) -> None:
    """Brings a character as near as it can come to a state of another database, in which `at` was playing."""
    own = character.state
    character.reset(state.place)
    if at is not None:
        character.force(*at)
        for name in _RUNNING_ON:
            setattr(own.matcher, name, getattr(state.matcher, name))
    own.searched_goal, own.placed, own.air_seconds = state.searched_goal, state.placed, state.air_seconds


def make(
    character: CharacterHandle,
    call: Call,
    index: int,
    poses: tuple[bytes | None, bytes | None],
) -> bool:
    """Makes the call with its own input and body, and the character's filter, route and user channels.

    Returns whether the character is still sound.
    """
    pointer, given = character.pointer, character.input
    kept = ffi.new("mm_input *", given)
    pointer.input = call.c.input
    given.filter, given.user = kept.filter, kept.user
    given.route.points, given.route.count = kept.route.points, kept.route.count
    lib.mm_body_restore(ffi.addressof(character.state), ffi.addressof(call.c, "body"))
    held = [ffi.from_buffer("mm_transform[]", pose) if pose else ffi.NULL for pose in poses]
    request = ffi.new("mm_request *", call.c.request)
    request.index, request.database = index, pointer.database
    request.pose, request.previous_pose = held
    if not lib.mm_character_check(pointer):
        return False
    lib.mm_request_make(pointer, request)
    return True
