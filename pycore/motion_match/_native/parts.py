"""The steps of a frame, one by one, for a game that runs its own loop. The arguments have been checked."""

import math
from collections.abc import Mapping, Sequence

from motion_match._native._core import ffi, lib
from motion_match._native.character import CharacterHandle, Place, Vector, vector


class TrajectoryHandle:
    """A steered point, and where it has been."""

    def __init__(self, settings: Mapping[str, object], place: Place) -> None:
        self.settings = ffi.new("mm_settings *", dict(settings))
        self.reset(place)

    def reset(self, place: Place) -> None:
        self.movement = ffi.new("mm_movement *", lib.mm_movement_at_rest(place[3]))
        self.place = ffi.new("mm_place *", [*place[:3], self.movement.yaw])
        self.goal, self.trail = ffi.new("mm_goal *"), ffi.new("mm_trail *")

    def update(self, dt: float) -> None:
        movement, place = self.movement, self.place
        self.settings.movement = lib.MM_MOVEMENT_CONTROLLER  # There is no animation to move it.
        lib.mm_movement_step(movement, self.settings, self.goal[0], [[0, 0, 0], 0], dt)
        lib.mm_movement_observe(movement, self.settings, self.goal[0], movement.velocity, movement.yaw, dt)
        moved = [
            place.x + movement.velocity.x * dt,
            place.y,
            place.z + movement.velocity.z * dt,
            movement.yaw,
        ]
        lib.mm_trail_add(self.trail, lib.mm_place_step(place[0], moved), dt)
        place[0] = moved

    def predict(self, seconds: float) -> tuple[Vector, float, Vector]:
        """Position, yaw and velocity, in the world."""
        place, no_route = self.place, ffi.new("mm_route *")
        ahead = lib.mm_movement_predict(
            self.movement, self.settings, self.goal[0], no_route, 0, place[0], seconds
        )
        position = place.x + ahead.offset.x, place.y, place.z + ahead.offset.z
        return position, math.remainder(ahead.yaw, math.tau), vector(ahead.velocity)


def build_query(
    character: CharacterHandle, trajectory: TrajectoryHandle, previous: bytes, pose: bytes, dt: float
) -> list[float]:
    database, at = character.pointer.database, character.state.matcher.at
    earlier, now = (ffi.from_buffer("mm_transform[]", each) for each in (previous, pose))
    back = lib.mm_playhead_travel(database, at, -dt)
    source = {
        "moment": {"earlier": earlier, "pose": now, "later": now, "earlier_frame": back, "seconds": dt},
        "at": at,
        "settings": trajectory.settings,
        "movement": trajectory.movement,
        "trail": trajectory.trail,
        "goal": trajectory.goal[0],
        "place": trajectory.place[0],
        "user": character.input.user,
    }
    query = ffi.new("float[]", database.dimensions)
    lib.mm_query_build(database, ffi.new("mm_query_source *", source), query)
    return list(query)


def step_matcher(character: CharacterHandle, query: Sequence[float], dt: float) -> None:
    matcher, database = ffi.addressof(character.state, "matcher"), character.pointer.database
    no_rules = ffi.new("mm_situation *")
    rules = database, ffi.addressof(character.settings), ffi.addressof(character.input, "filter"), no_rules
    if lib.mm_matcher_due(matcher, *rules, dt):
        lib.mm_matcher_search(matcher, *rules, list(query), dt)
    lib.mm_matcher_advance(matcher, database, no_rules, dt, dt)


def reset_matcher(character: CharacterHandle, at: tuple[int, float] | None) -> None:
    """With a clip and a time it plays from there; otherwise its next step searches afresh."""
    matcher = ffi.addressof(character.state, "matcher")
    lib.mm_matcher_reset(matcher)
    if at is not None:
        lib.mm_matcher_switch(matcher, lib.mm_playhead_after(character.pointer.database, [at[0], 0], at[1]))
        matcher.must_search = False
