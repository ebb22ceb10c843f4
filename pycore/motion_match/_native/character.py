"""A character in C. The arguments have been checked."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.database import DatabaseView
from motion_match._native.layout import has_sound_flags
from motion_match._native.memory import allocate, lasting_pointer

Vector = tuple[float, float, float]
Place = tuple[float, float, float, float]
"""A position, then a yaw."""
MAX_EXCLUDED: int = lib.MM_MAX_EXCLUDED
STRUCT = "mm_character"
STRUCT_SIZE: int = ffi.sizeof(STRUCT)
PROBES: int = lib.MM_PROBES
"""How many each leg has."""


def vector(value: Any) -> Vector:
    return value.x, value.y, value.z


def transforms(pose: bytes) -> Any:
    return ffi.from_buffer("mm_transform[]", pose)


def _floats(values: Sequence[float] | None) -> Any:
    return ffi.NULL if values is None else ffi.new("float[]", list(values))


class CharacterHandle:
    """Owns an `mm_character` and all that it points to. `settings`, `input` and `state` are its C structs."""

    def __init__(self, database: DatabaseView, memory: memoryview) -> None:
        """`memory` holds a character that has been initialised."""
        self._memory = memory[: lib.mm_character_size(database.pointer)]
        self._owned: dict[str, object] = {"database": database}
        self.pointer = lasting_pointer("mm_character", memory)
        self.settings, self.input, self.state = self.pointer.settings, self.pointer.input, self.pointer.state
        self._queue: Any = None
        self._bone_count = database.pointer.rig.bone_count

    @classmethod
    def create(cls, database: DatabaseView, settings: Mapping[str, object]) -> "CharacterHandle":
        handle = cls(database, allocate(lib.mm_character_size(database.pointer)))
        lib.mm_character_init(handle.pointer, database.pointer, ffi.new("mm_settings *", dict(settings)))
        return handle

    def _request(self, kind: int, **fields: object) -> int:
        """Every call that decides what plays goes through the recorder, if there is one."""
        return int(lib.mm_request_make(self.pointer, ffi.new("mm_request *", {"kind": kind, **fields})))

    def set_database(self, database: DatabaseView) -> None:
        self._request(lib.MM_CALL_SET_DATABASE, database=database.pointer)
        self._owned["database"] = database

    def set_filter(
        self, masks: tuple[int, int, int], rows: Sequence[tuple[int, int]], weights: Sequence[float] | None
    ) -> None:
        """`masks` are the required, excluded and favoured tags."""
        target, owned = self.input.filter, (ffi.new("mm_row_range[]", list(rows)), _floats(weights))
        target.required, target.excluded, target.favoured = masks
        target.excluded_rows, target.weights, target.excluded_row_count = *owned, len(rows)
        self._owned["filter"] = owned

    def set_user(self, features: Sequence[float] | None) -> None:
        self.input.user = self._owned["user"] = _floats(features)

    def set_route(self, points: Sequence[Vector], speed: float) -> None:
        owned = ffi.new("mm_vec3[]", list(points))
        self.input.route, self.state.route_point = [owned, len(points), speed], 0
        self._owned["route"] = owned

    def reset(self, place: Place) -> None:
        self._request(lib.MM_CALL_RESET, place=place)

    def blend_from(self, previous: bytes, pose: bytes, dt: float) -> None:
        poses = [ffi.from_buffer("mm_transform[]", each) for each in (previous, pose)]
        self._request(lib.MM_CALL_BLEND_FROM, previous_pose=poses[0], pose=poses[1], seconds=dt)

    def update(self, dt: float) -> None:
        lib.mm_request_update(self.pointer, dt)

    def move(self, dt: float) -> None:
        lib.mm_character_move(self.pointer, dt)

    def observe(self, velocity: Vector, yaw: float, dt: float) -> None:
        lib.mm_character_observe(self.pointer, velocity, yaw, dt)

    def carry(self, offset: Vector, yaw: float) -> None:
        lib.mm_character_carry(self.pointer, [offset, yaw])
        lib.mm_movement_turn(ffi.addressof(self.state, "movement"), yaw)

    def probe(self, leg: int, probe: int) -> Vector:
        return vector(lib.mm_character_probe(self.pointer, leg, probe))

    def select(self, shown: Place, dt: float) -> None:
        self._request(lib.MM_CALL_SELECT, place=shown, seconds=dt)

    def pose(self) -> Any:
        return lib.mm_character_pose(self.pointer)

    def shown_pose(self) -> bytes:
        pose = ffi.new("mm_transform[]", self._bone_count)
        lib.mm_character_show(self.pointer, ffi.NULL, pose)
        return bytes(ffi.buffer(pose))

    def play(self, action: int, direction: Vector) -> int:
        return self._request(lib.MM_CALL_PLAY, index=action, direction=direction)

    def play_move(self, action: int, number: int, time: float) -> int:
        return self._request(lib.MM_CALL_PLAY, index=action, choice=number + 1, seconds=time)

    def permit(self, action: int) -> int:
        """0, or why the action could not start now."""
        return int(lib.mm_actions_permit(ffi.addressof(self.state, "actions"), self.pointer.database, action))

    def entry_cost(self, clip: int, time: float) -> float:
        return float(lib.mm_character_entry_cost(self.pointer, [clip, time]))

    def fit_move(self, action: int, pose: Any) -> tuple[Vector, float] | None:
        """The shift and the turn that lay the action's best start on a pose, given as `mm_transform`s."""
        fit = ffi.new("mm_frame *")
        found = lib.mm_character_fit_move(self.pointer, action, pose, fit)
        return (vector(fit.position), fit.yaw) if found >= 0 else None

    def set_target(self, window: int, target: object) -> None:
        """An `mm_target`, of which what is left out is zero."""
        value = ffi.new("mm_target *", target)[0]
        if window:
            self.input.later_targets[window - 1] = value
        else:
            self.input.target = value

    def grip_is_in_reach(self, hand: int, grip: Any) -> bool:
        rig, pose = (
            ffi.addressof(self.pointer.database.rig),
            ffi.from_buffer("mm_transform[]", self.shown_pose()),
        )
        return bool(lib.mm_grip_is_in_reach(ffi.new("mm_grip *", grip), rig, hand, pose, self.state.place))

    def is_climbing(self) -> bool:
        return bool(lib.mm_character_is_climbing(self.pointer))

    def lost_partner(self, move: int, other: "CharacterHandle", other_move: int) -> bool:
        return bool(lib.mm_character_lost_partner(self.pointer, move, other.pointer, other_move))

    def wanted_velocity(self) -> Vector:
        return vector(lib.mm_character_wanted_velocity(self.pointer))

    def follow(self, position: Vector | None) -> None:
        follow = self.state.movement.follow
        if position is None:
            follow.follows = False
        else:
            lib.mm_follow_receive(ffi.addressof(follow), (*position, 0), self.state.place)

    def release(self, action: int) -> None:
        self._request(lib.MM_CALL_RELEASE, index=action)

    def cancel(self, action: int) -> None:
        self._request(lib.MM_CALL_CANCEL, index=action)

    def force(self, clip: int, time: float) -> None:
        self._request(lib.MM_CALL_FORCE, index=clip, seconds=time)

    def interrupt(self) -> None:
        self._request(lib.MM_CALL_INTERRUPT)

    def playing_actions(self) -> list[tuple[int, int]]:
        """Track and action."""
        moves, tracks = self.pointer.database.repertoire.moves, self.state.actions.tracks
        return [(index, moves[track.move].action) for index, track in enumerate(tracks) if track.playing]

    def collect_events(self, source: int, dt: float) -> None:
        """See mm_event_queue_collect. Until this is called, none are logged."""
        if self._queue is None:
            self._queue = ffi.gc(ffi.new("mm_event_queue *"), lib.mm_event_queue_free)
        lib.mm_event_queue_collect(self._queue, self.pointer, source, dt)

    def stop_events(self) -> None:
        self.pointer.log = [ffi.NULL, 0, 0]

    def deliver_events(self, listener: Callable[[int, Any], None]) -> bool:
        """Calls it with the source and the `mm_event` of each collected. False if it had none to hand out."""
        if self._queue is None or not lib.mm_event_queue_begin(self._queue):
            return False
        queued = ffi.new("mm_queued_event *")
        try:
            while lib.mm_event_queue_next(self._queue, queued):
                listener(queued.source, queued.event)
        finally:
            self._queue.delivering = False
        return True

    def memory(self) -> bytes:
        """The struct and its bones, less what points elsewhere."""
        copy = bytearray(self._memory)
        _detach(ffi.cast("mm_character *", ffi.from_buffer(copy)))
        return bytes(copy)

    def load_memory(self, memory: bytes, database: DatabaseView, *, keep: bool = False) -> bool:
        """Takes the input, state and bones, if they are sound.

        The filter, route and user channels are cleared, unless it is to `keep` its own.
        """
        if len(memory) != len(self._memory) or not has_sound_flags(memory, STRUCT):
            return False
        copy = ffi.new("double[]", len(memory) // 8 + 1)
        ffi.memmove(copy, memory, len(memory))
        loaded = ffi.cast("mm_character *", copy)
        if keep:
            own, theirs = self.input, loaded.input
            theirs.filter, theirs.route, theirs.user = own.filter, own.route, own.user
        else:
            _detach(loaded)
        loaded.database, loaded.settings, loaded.log = database.pointer, self.settings, self.pointer.log
        loaded.recorder = self.pointer.recorder
        if not lib.mm_character_check(loaded):
            return False
        ffi.memmove(self._memory, copy, len(memory))
        self._owned["database"] = database
        return True

    def load_body(self, memory: bytes, database: DatabaseView) -> bool:
        """Takes only what does not depend on a database, from the memory of a character that had another."""
        if len(memory) < STRUCT_SIZE or not has_sound_flags(memory, STRUCT):
            return False
        saved = ffi.new("mm_character *")
        ffi.memmove(saved, memory, STRUCT_SIZE)
        fresh = CharacterHandle(database, allocate(lib.mm_character_size(database.pointer)))
        lib.mm_character_init(fresh.pointer, database.pointer, ffi.addressof(self.settings))
        lib.mm_character_take_up(fresh.pointer, saved)
        return self.load_memory(fresh.memory(), database)


def _detach(character: Any) -> None:
    character.database = character.recorder = character.input.user = ffi.NULL
    for struct in (character.log, character.input.route, character.input.filter):
        ffi.memmove(ffi.addressof(struct), bytes(ffi.sizeof(struct)), ffi.sizeof(struct))
