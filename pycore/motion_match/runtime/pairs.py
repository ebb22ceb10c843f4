"""Chooses the clips, the moment and the places for a move that two characters make together."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from motion_match.base import geometry as g
from motion_match.runtime.database import Database
from motion_match.runtime.moves import Move

Place = tuple[float, float, float, float]
"""A position, then a yaw."""
MEETING_SECONDS = 0.35
_A_METRE, _A_RADIAN = 30.0, 15.0
"""What it costs to be that far out of place, beside the cost of a pose."""


@dataclass(frozen=True)
class Dancer:
    database: Database
    moves: Sequence[Move]
    place: Place
    size: float
    """What its own lengths are multiplied by in the world that `place` is in."""
    entry_cost: Callable[[int, float], float]
    """For a clip and a time."""


@dataclass(frozen=True)
class Pairing:
    moves: tuple[Move, Move]
    time: float
    until: float
    places: tuple[Place, Place]
    """Where each should be by then."""


def _composed(a: Place, b: Place) -> Place:
    return *g.add(a[:3], g.turned(b[:3], a[3])), a[3] + b[3]


def _undone(a: Place) -> Place:
    return *g.turned(g.scaled(a[:3], -1), -a[3]), -a[3]


def _in_scene(dancer: Dancer, move: Move, time: float) -> Place:
    step, turn = dancer.database.travel(dancer.database.clips[move.clip].name, 0, time)
    x, y, z, yaw = _composed((move.start[0], 0, move.start[1], move.start[2]), (*step, turn))
    return x * dancer.size, y * dancer.size, z * dancer.size, yaw


def _stands_apart(dancers: Sequence[Dancer], moves: Sequence[Move]) -> bool:
    """Whether the clips were made beside each other. If not, the two are put face to face."""
    hips = []
    for dancer, move in zip(dancers, moves, strict=True):
        own = dancer.database.sample(dancer.database.clips[move.clip].name, 0).bone_position("hips")
        hips.append(_composed(_in_scene(dancer, move, 0), (*g.scaled(own, dancer.size), 0)))
    return math.dist(hips[0][:3:2], hips[1][:3:2]) > 0.3 * dancers[0].database.skeleton.leg_length


def _forward_reach(dancer: Dancer, move: Move) -> float:
    """To its palms at their furthest, or to its chest."""
    clip, skeleton = dancer.database.clips[move.clip], dancer.database.skeleton
    poses = [dancer.database.sample(clip.name, clip.duration * step / 12) for step in range(13)]
    wrists = [
        pose.bone_position(skeleton.bones[arm.bones[2]].name)[2] for pose in poses for arm in skeleton.arms
    ]
    return dancer.size * (max([0.15 * skeleton.leg_length, *wrists]) + 0.07 * skeleton.leg_length)


def plan_pair(first: Dancer, second: Dancer) -> Pairing | str:
    """The first clip of one goes with the first of the other, and so on. Returns why, if no pair will do."""
    if len(first.moves) != len(second.moves):
        return "the two actions do not have as many clips as each other"
    plans, dancers = [], (first, second)
    for moves in zip(first.moves, second.moves, strict=True):
        apart = sum(map(_forward_reach, dancers, moves))
        seat: Place = (0, 0, 0, 0) if _stands_apart(dancers, moves) else (0, 0, apart, math.pi)
        start, end = max(move.entry[0] for move in moves), min(move.entry[1] for move in moves)
        last = min(each.database.clips[move.clip].duration for each, move in zip(dancers, moves, strict=True))
        for time in sorted({start + max(end - start, 0) * step / 8 for step in range(9)}):

            def places(at: float, moves: tuple[Move, Move] = moves, seat: Place = seat) -> list[Place]:
                return [_in_scene(first, moves[0], at), _composed(seat, _in_scene(second, moves[1], at))]

            scene = _scene_between([each.place for each in dancers], places(time))
            now = [_composed(scene, place) for place in places(time)]
            shifts = [math.dist(each.place[:3], place[:3]) for each, place in zip(dancers, now, strict=True)]
            if any(
                shift > move.reach * each.size
                for shift, move, each in zip(shifts, moves, dancers, strict=True)
            ):
                continue
            turns = [
                abs(math.remainder(each.place[3] - place[3], math.tau))
                for each, place in zip(dancers, now, strict=True)
            ]
            cost = sum(each.entry_cost(move.clip, time) for each, move in zip(dancers, moves, strict=True))
            until = min(time + MEETING_SECONDS, last)
            one, other = (_composed(scene, place) for place in places(until))
            met = (one[0], first.place[1], *one[2:]), (other[0], second.place[1], *other[2:])
            plans.append(
                (cost + _A_METRE * sum(shifts) + _A_RADIAN * sum(turns), Pairing(moves, time, until, met))
            )
    return min(plans, key=lambda plan: plan[0])[1] if plans else "the other character is out of reach"


def _scene_between(actual: Sequence[Place], staged: Sequence[Place]) -> Place:
    """Where to lay the clips' scene so that each has half of the way to go."""
    real, made = (g.between(each[0][:3], each[1][:3]) for each in (actual, staged))
    yaw = actual[0][3] - staged[0][3]
    if min(math.hypot(real[0], real[2]), math.hypot(made[0], made[2])) > 0.05:
        yaw = math.atan2(real[0], real[2]) - math.atan2(made[0], made[2])
    middle, centre = (g.scaled(g.add(each[0][:3], each[1][:3]), 0.5) for each in (actual, staged))
    return _composed((*middle, yaw), _undone((*centre, 0)))
