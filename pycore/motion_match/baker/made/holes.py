"""Finds the velocities that a context has no loop for, and fills each from its nearest stride."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.clips.in_place import Pace
from motion_match.baker.made.cycles import Cycle, Stride
from motion_match.baker.made.made_take import made_take
from motion_match.baker.made.pacing import LEAST_DUTY, Aim, pace
from motion_match.baker.made.synthesis import LoopMaker, Posture
from motion_match.baker.motion import FRONT, Motion, turn, wrap
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take

_FORWARD = {
    "creep": 0.09,
    "amble": 0.17,
    "stroll": 0.3,
    "walk": 0.46,
    "brisk": 0.68,
    "jog": 0.98,
    "run": 1.3,
    "fast": 1.7,
    "sprint": 2.25,
}
"""Speeds, as shares of sqrt(9.81 x leg). Warping reaches from each to the next."""
_ANY_WAY = ("amble", "walk", "jog", "fast")
_WAYS = ("", "_forward_left", "_left", "_back_left", "_back", "_back_right", "_right", "_forward_right")
_FASTEST_WALK = 0.8
_SMALLEST_LEG, _LONGEST_LEG = 0.25, 1.5
"""Metres."""
_SPOT_TURN = 0.75
"""Radians in the time that it takes to go a leg's length at a share of 1."""


def unit_speed(leg: float, strides: Sequence[Stride]) -> float:
    """sqrt(9.81 x leg), unless the rig is larger or smaller than life and kept the timing of its clips."""
    unit = float(np.sqrt(9.81 * leg))
    walks, runs = ([stride.speed for stride in strides if stride.runs == runs] for runs in (False, True))
    if not strides or _SMALLEST_LEG < leg < _LONGEST_LEG:
        return unit
    shown = float(np.median(walks) / _FORWARD["walk"] if walks else min(runs) / _FORWARD["fast"])
    return shown if not 1 / 1.5 < shown / unit < 1.5 and (shown > unit) == (leg > _LONGEST_LEG) else unit


def _aims(unit: float, leg: float, may_run: bool) -> Iterator[tuple[str, Aim]]:
    for eighth, way in enumerate(_WAYS):
        for name in _ANY_WAY if way else _FORWARD:
            if may_run or _FORWARD[name] < _FASTEST_WALK:
                velocity = turn(FRONT * _FORWARD[name] * unit, eighth * np.pi / 4)
                yield name + way, Aim(velocity, _FORWARD[name] > _FASTEST_WALK)
    for name, sign in (("turn_left", 1), ("turn_right", -1)):
        yield name, Aim(np.zeros(3), False, sign * _SPOT_TURN * unit / leg)


def _covers(stride: Stride, aim: Aim) -> bool:
    """Whether a real loop does this well enough, with a little warping."""
    duty = stride.take.contacts.mean(axis=0).min()
    return bool(
        stride.runs == aim.runs
        and duty > 0.8 * LEAST_DUTY
        and 0.85 * aim.speed < stride.speed < aim.speed / 0.85
        and abs(wrap(stride.direction - aim.direction)) < np.radians(20)
    )


def _costs(facts: Floats, aim: Aim, unit: float) -> Floats:
    """[2, strides]: how badly each would serve as the source, as it is and in reverse."""
    (runs, speeds, directions, flaws, loops), reverse = facts, np.array([[0], [1]])
    swerves = np.abs(wrap(aim.direction - directions - np.pi * reverse))
    # A stride that was captured going backward or aside is more often part of a turn than a way of going.
    odd = np.abs(directions) * np.where(loops, 0.1, 0.4)
    hastes = np.abs(np.log(max(aim.speed, 0.3 * unit) / speeds))
    return np.asarray(3 * (runs != aim.runs) + hastes + 0.8 * swerves + 0.7 * reverse + flaws + odd)


def _posture(cycle: Cycle) -> Posture:
    return Posture(cycle.posture, Motion(cycle.positions.mean, cycle.rotations.mean))


def fill_holes(
    chains: Chains, strides: Sequence[Stride], standing: Posture, rate: float, *, may_run: bool, turns: bool
) -> Iterator[Take]:
    """With `turns`, the context needs turns on the spot too."""
    unit = chains.rig.unit_speed
    facts = np.array([(s.runs, s.speed, s.direction, s.flaw, s.take.loop) for s in strides]).T

    @cache
    def maker_of(reverse: int, index: int) -> LoopMaker:
        cycle = maker_of(0, index).cycle.reversed() if reverse else Cycle.of(chains, strides[index])
        return LoopMaker(chains, cycle)

    def nearest(aim: Aim) -> LoopMaker:
        return maker_of(*divmod(int(np.argmin(_costs(facts, aim, unit))), len(strides)))

    walk = nearest(Aim(FRONT * _FORWARD["walk"] * unit, False)).cycle
    walking, loops = (
        standing if walk.stride.runs else _posture(walk),
        [s for s in strides if s.take.loop and not s.flaw],
    )
    # Where the clips' own walk or run is at an unusual speed, no loop of the other gait is made beside it.
    walks, runs = (
        [s.speed for s in loops if s.runs == gait and abs(s.direction) < 0.4] for gait in (False, True)
    )
    slowest_run, fastest_walk = min(runs, default=np.inf), max(walks, default=0.0)
    for name, aim in _aims(unit, chains.leg, may_run):
        if 1.3 * fastest_walk < slowest_run:
            goes_fast = aim.speed > 0.8 * slowest_run or (aim.runs and aim.speed > 1.15 * fastest_walk)
            aim = replace(aim, runs=goes_fast)
        if (aim.turn_rate and not (turns and chains.bends)) or any(_covers(loop, aim) for loop in loops):
            continue
        maker = nearest(aim)
        pacing, source = pace(chains, maker.cycle, aim), maker.cycle.stride
        frames = max(round(pacing.seconds * rate), 12)
        motion, contacts = maker.make(aim, pacing, walking if aim.runs else standing, frames)
        path = Pace(aim.velocity, np.array(aim.turn_rate)).path(frames + 1, pacing.seconds / frames)
        tag = "turn_in_place" if aim.turn_rate else "run" if aim.runs else "walk"
        yield made_take(
            chains,
            source.take,
            source.first,
            name,
            tag,
            pacing.seconds,
            motion,
            contacts,
            path,
            source.seconds,
        )
