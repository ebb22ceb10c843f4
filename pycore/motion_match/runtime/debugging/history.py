"""The calls of a tape, by name: frames, and the switches and requests among them."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from motion_match._native.character import vector
from motion_match._native.tape import Call
from motion_match.runtime.debugging.catalogue import Catalogue
from motion_match.runtime.events import OUTCOMES
from motion_match.runtime.skeleton import Vector


@dataclass(frozen=True)
class Frame:
    """What went into one frame, and what came of it."""

    seconds: float
    """From the start of recording to the end of this frame."""
    dt: float
    position: Vector
    yaw: float
    velocity: Vector
    """The wanted one; while it follows a path, the body's."""
    facing: Vector
    required_tags: tuple[str, ...]
    query: tuple[float, ...] | None
    """None if it did not search."""
    clip: str
    time: float
    cost: float
    switched: bool
    microseconds: float
    """That the core took to choose, blend and place the feet."""


@dataclass(frozen=True)
class Entry:
    """A switch, or a request."""

    seconds: float
    kind: str
    """`switch`, `play`, `release`, `cancel`, `force`, `reset`, `set_database` or `blend_from`."""
    action: str
    answer: str
    """To `play`: an ActionResult's outcome."""
    clip: str
    """What played after it."""
    time: float
    cost: float


def catalogue_after(call: Call, catalogues: Sequence[Catalogue]) -> Catalogue:
    return catalogues[int(call.c.request.index if call.kind == "set_database" else call.c.database)]


def frame_of(call: Call, catalogues: Sequence[Catalogue]) -> Frame:
    c, catalogue, query = call.c, catalogue_after(call, catalogues), call.parts.get("query")
    return Frame(
        seconds=c.clock,
        dt=c.request.seconds,
        position=vector(c.request.place),
        yaw=c.request.place.yaw,
        velocity=vector(c.body.movement.real_velocity if c.input.route.count else c.input.goal.velocity),
        facing=vector(c.input.goal.facing),
        required_tags=catalogue.tag_names(c.input.filter.required),
        query=tuple(array("f", query)) if query else None,
        clip=catalogue.clips[c.outcome.at.clip][0],
        time=c.outcome.at.time,
        cost=c.outcome.cost,
        switched=c.outcome.switched,
        microseconds=c.microseconds,
    )


def entry_of(call: Call, catalogues: Sequence[Catalogue]) -> Entry | None:
    """None for a call that is not worth listing."""
    c, kind = call.c, call.kind
    if kind == "interrupt" or (kind == "select" and not c.outcome.switched):
        return None
    catalogue = catalogue_after(call, catalogues)
    names_action = kind in ("play", "release", "cancel") and c.request.index >= 0
    return Entry(
        seconds=c.clock,
        kind="switch" if kind == "select" else kind,
        action=catalogue.actions[c.request.index] if names_action else "",
        answer=OUTCOMES[c.outcome.answer] if kind == "play" else "",
        clip=catalogue.clips[c.outcome.at.clip][0],
        time=c.outcome.at.time,
        cost=c.outcome.cost,
    )
