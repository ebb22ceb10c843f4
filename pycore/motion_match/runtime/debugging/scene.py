"""What a debugger draws: the two trajectories and the feet, in the world."""

from dataclasses import dataclass
from typing import Any

from motion_match._native import explain
from motion_match._native.character import CharacterHandle, Place, vector
from motion_match.runtime.database import Database
from motion_match.runtime.pose import Pose, in_world
from motion_match.runtime.skeleton import Vector

_STEPS = 12
_USUAL_HORIZON = 0.6


@dataclass(frozen=True)
class PathPoint:
    seconds: float
    position: Vector
    yaw: float
    compared: bool
    """Whether the schema has a channel at this time."""


@dataclass(frozen=True)
class Foot:
    toe: Vector
    """As shown."""
    contact: bool
    """Whether the clip has it on the ground."""
    locked: bool
    animated_toe: Vector
    """Where it would be with no lock."""


@dataclass(frozen=True)
class Scene:
    position: Vector
    yaw: float
    wanted: tuple[PathPoint, ...]
    """Where the input leads."""
    matched: tuple[PathPoint, ...]
    """Where the playing clip leads."""
    feet: tuple[Foot, ...]
    """One for each leg, left and right first; none if IK cannot bend them."""


def _feet(character: CharacterHandle, database: Database) -> tuple[Foot, ...]:
    rig, state = character.pointer.database.rig, character.state
    if not rig.legs_bend:
        return ()
    pose = Pose(database.skeleton, database._view, character.shown_pose())

    def foot(leg: Any, lock: Any, contact: bool) -> Foot:
        local = pose.bone_position(database.skeleton.bones[leg.tip].name)
        toe = in_world(vector(state.place), state.place.yaw, local)
        animated = in_world(toe, state.place.yaw, (-lock.offset.x, 0, -lock.offset.z))
        return Foot(toe, contact, lock.locked, animated)

    contacts = database.contacts(explain.playing_row(character))
    return tuple(foot(rig.limbs[leg], state.feet.feet[leg].lock, down) for leg, down in enumerate(contacts))


def scene_of(character: CharacterHandle, database: Database) -> Scene:
    channels = database.schema.channels
    compared = {round(c.time, 4) for c in channels if c._traits.source == "trajectory" and c.time > 0}
    horizon = max(compared, default=_USUAL_HORIZON)
    times = sorted(compared | {round(horizon * step / _STEPS, 4) for step in range(_STEPS + 1)})

    def point(seconds: float, place: Place) -> PathPoint:
        return PathPoint(seconds, place[:3], place[3], seconds in compared)

    return Scene(
        vector(character.state.place),
        character.state.place.yaw,
        tuple(point(time, explain.wanted_place(character, time)) for time in times),
        tuple(point(time, explain.matched_place(character, time)) for time in times),
        _feet(character, database),
    )
