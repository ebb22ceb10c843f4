"""Finds the ledge or obstacle ahead, and the clip that suits it. Up is +Y."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from motion_match.base import geometry as g
from motion_match.runtime.database import Database
from motion_match.runtime.moves import Move
from motion_match.runtime.skeleton import Vector

Cast = Callable[[Vector, Vector], tuple[Vector, Vector] | None]
"""From one point toward another: the first point that is hit, and the normal there."""
_UP = (0.0, 1.0, 0.0)
_LEAST, _MOST = 0.6, 1.5
"""Of a clip's own height."""
_GRIP, _ROOM_TO_STAND, _DEEPEST, _HEADROOM = 0.04, 0.55, 2.5, 1.2
"""In leg lengths."""


@dataclass(frozen=True)
class Ledge:
    edge: Vector
    """On the near edge of its top, straight ahead."""
    normal: Vector
    """Level, and out of its face."""
    height: float
    depth: float
    """Of its top; infinite if that goes on and on."""
    drop: float
    """From its top to the ground behind it; infinite if there is none, or if it is too deep to tell."""


def find_ledge(
    cast: Cast, feet: Vector, direction: Vector, leg: float, reach: float, highest: float
) -> Ledge | str:
    """Or why there is none."""
    ahead = g.unit((direction[0], 0.0, direction[2]))
    levels = [
        g.add(feet, _UP, leg * (0.3 + 0.35 * step))
        for step in range(min(math.ceil(highest / (0.35 * leg)), 30))
    ]
    hits = [
        hit for start in levels if (hit := cast(start, g.add(start, ahead, reach))) and abs(hit[1][1]) < 0.5
    ]
    if not hits:
        return "there is no ledge within reach"
    face, normal = min(hits, key=lambda hit: round(g.dot(hit[0], ahead), 2))
    normal = g.unit((normal[0], 0.0, normal[2]))

    def top_at(depth: float, high: float, low: float) -> float | None:
        x, _, z = g.add(face, normal, -depth)
        hit = cast((x, high, z), (x, low, z))
        return hit[0][1] if hit and hit[1][1] > 0.7 else None

    top = top_at(2 * _GRIP * leg, feet[1] + highest, face[1])
    if top is None:
        return "the ledge is too high"
    edge, depth = (face[0], top, face[2]), math.inf
    if cast(
        g.add(g.add(edge, _UP, 0.5 * leg), normal, 0.1 * leg),
        g.add(g.add(edge, _UP, 0.5 * leg), normal, -0.5 * leg),
    ) or cast(
        start := g.add(g.add(edge, normal, -0.3 * leg), _UP, 0.1 * leg), g.add(start, _UP, _HEADROOM * leg)
    ):
        return "there is no room on top of the ledge"
    for step in range(2, round(_DEEPEST / 0.1)):
        if top_at(0.1 * step * leg, top + 0.3 * leg, top - 0.3 * leg) is None:
            depth = 0.1 * (step - 0.5) * leg
            break
    behind = None if depth == math.inf else top_at(depth + 0.6 * leg, top + 0.3 * leg, feet[1] - 1.5 * leg)
    return Ledge(edge, normal, top - feet[1], depth, math.inf if behind is None else top - behind)


@dataclass(frozen=True)
class Climb:
    move: Move
    time: float
    targets: list[Vector]
    """One for each of its windows."""


def plan_climb(
    database: Database, moves: Iterable[Move], ledge: Ledge, feet: Vector, speed: float
) -> Climb | str:
    """The best of the moves by height, depth and speed, or why none will do."""
    leg, plans, reason = database.skeleton.leg_length, [], "none of its clips climbs"
    for move in (move for move in moves if move.windows):
        clip, grip, last = database.clips[move.clip].name, move.windows[0], move.windows[-1]
        at_grip, at_end = (database.travel(clip, 0, window.end)[0] for window in (grip, last))
        hands = g.add(at_grip, grip.point) if grip.by_hands else g.add(at_end, (0, 0, -0.4 * leg))
        if hands[1] < 0.2 * leg:
            continue
        vaults, beyond = at_end[1] < 0.5 * hands[1], at_end[2] - hands[2]
        if vaults:
            end = g.add(
                g.add(ledge.edge, ledge.normal, -max(beyond, ledge.depth + 0.6 * leg)), _UP, -ledge.drop
            )
        else:
            end = g.add(
                ledge.edge, ledge.normal, -min(max(beyond, _ROOM_TO_STAND * leg / 2), ledge.depth / 2)
            )
        held = g.add(ledge.edge, ledge.normal, -_GRIP * leg)
        gap = g.dot(g.between(held, feet), ledge.normal)
        if not _LEAST <= ledge.height / hands[1] <= _MOST:
            reason = "the ledge is too high or too low for its clips"
        elif (
            (ledge.depth > beyond or ledge.drop == math.inf) if vaults else ledge.depth < _ROOM_TO_STAND * leg
        ):
            reason = "the ledge is too deep to vault, or too narrow to stand on"
        elif math.hypot(gap - hands[2], ledge.height - hands[1]) > move.reach:
            reason = "the ledge is out of reach"
        else:
            # Of the moments at which it may be entered, the one that is as far from the edge as the character
            # is.
            times = [move.entry[0] + (move.entry[1] - move.entry[0]) * step / 8 for step in range(9)]
            time = min(times, key=lambda at: abs(hands[2] - database.travel(clip, 0, at)[0][2] - gap))
            own_speed = database.travel(clip, time, 0.1)[0][2] / 0.1
            cost = (
                3 * abs(math.log(ledge.height / hands[1]))
                + abs(speed - own_speed) / database.skeleton.unit_speed
            )
            plans.append(
                (cost, Climb(move, time, [held if window.by_hands else end for window in move.windows]))
            )
    return min(plans, key=lambda plan: plan[0])[1] if plans else reason
