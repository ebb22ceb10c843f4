"""Moves a foot through its footfalls: heel strike, roll, push-off and swing."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motion_match.assets.quaternions import Floats
from tools.mannequin import rig
from tools.mannequin.course import Course
from tools.mannequin.curves import RATE, UP, ahead, bump, dot, ease, hermite, leftward, length
from tools.mannequin.footsteps import Footfall, running

_EPSILON = 1e-6


@dataclass(frozen=True)
class Swing:
    frames: slice
    progress: Floats
    """From 0 to 1, both left out."""
    clearance: float


@dataclass(frozen=True)
class Foot:
    """One row a frame. In a swing the pitch is left to the leg, which knows where the shin points."""

    ankles: Floats
    yaws: Floats
    pitches: Floats
    stance: Floats
    """From 0 at landing to 1 at lift; NaN in the air."""
    swings: list[Swing]


def ankle_offset(pitches: Floats) -> tuple[Floats, Floats]:
    """How far up and forward of its footfall the ankle is, when the foot tips about its ball or its heel."""
    _, y, z = np.where(pitches[:, None] > 0, rig.BALL, rig.HEEL).T
    cosine, sine = np.cos(pitches), np.sin(pitches)
    return rig.ANKLE_HEIGHT + y - (y * cosine - z * sine), z - (y * sine + z * cosine)


def tip(foot: Foot, angles: Floats) -> None:
    """Pitches a foot further, about whatever it stands on."""
    up, forward = np.subtract(ankle_offset(foot.pitches + angles), ankle_offset(foot.pitches))
    foot.ankles[:] += up[:, None] * UP + forward[:, None] * ahead(foot.yaws)
    foot.pitches[:] += angles


def move_feet(course: Course, steps: list[Footfall], crouch: float) -> list[Foot]:
    feet = [_move(course, [step for step in steps if step.side == side], crouch) for side in (0, 1)]
    for side, foot in enumerate(feet):
        for swing in foot.swings:
            _go_round(foot, feet[1 - side], swing, rig.SIGNS[side])
    return feet


def _move(course: Course, steps: list[Footfall], crouch: float) -> Foot:
    times = course.times
    count = len(times)
    foot = Foot(np.zeros((count, 3)), np.zeros(count), np.zeros(count), np.full(count, np.nan), [])
    stances = [_Stance(course, step, crouch) for step in steps]
    for step, stance in zip(steps, stances, strict=True):
        down = (times > step.land - _EPSILON) & (times < step.lift + _EPSILON)
        foot.ankles[down], foot.pitches[down] = stance.ankles(times[down]), stance.pitches(times[down])
        foot.yaws[down] = step.yaw
        start, end = max(step.land, step.lift - 0.7), min(step.lift, step.land + 0.7)
        since, until = np.minimum(times[down] - step.land, 0.35), np.minimum(step.lift - times[down], 0.35)
        brief = start == step.land and end == step.lift
        foot.stance[down] = (times[down] - start) / (end - start) if brief else 0.5 + (since - until) / 0.7
    for before, after in pairwise(stances):
        up = np.flatnonzero((times > before.step.lift + _EPSILON) & (times < after.step.land - _EPSILON))
        if len(up):
            _swing(foot, course, slice(up[0], up[-1] + 1), before, after, crouch)
    return foot


class _Stance:
    """A foot that lands ahead strikes with its heel, and one left behind peels off from its ball."""

    def __init__(self, course: Course, step: Footfall, crouch: float) -> None:
        self.step = step
        run = float(running(course.speeds[course.frame(step.land)]))

        def reach(time: float) -> float:
            return float(dot(step.position - course.positions[course.frame(time)], ahead(step.yaw)))

        strike = np.interp(reach(step.land), [-0.45, -0.2, 0.0, 0.12, 0.35], [36, 20, 7, -4, -21])
        self.strike = np.radians(strike * (1 if strike > 0 else (1 - 0.5 * run) * (1 - 0.4 * crouch)))
        aside = dot(step.position - course.positions[course.frame(step.lift)], leftward(step.yaw))
        behind = reach(step.lift) - 0.6 * max(abs(float(aside)) - 0.12, 0)
        push = np.interp(behind, [-0.55, -0.3, -0.1, 0.05, 0.15, 0.35], [67, 36, 18, 10, -4, -16])
        # A runner leaves from the ball of the foot whichever way the body goes.
        self.push = np.radians(push + max(14 - push, 0) * run)
        seconds = min(step.lift - step.land, 0.7)
        self.settle = seconds * (0.45 if strike > 0 else 0.22)
        self.peel = seconds * float(np.interp(abs(push), [10, 50], [0.25, 0.62 + 0.05 * run]))
        self.peel = min(self.peel, seconds - self.settle)
        self.power = 3.3 - 1.1 * run

    def pitches(self, times: Floats) -> Floats:
        landing = np.maximum(1 - (times - self.step.land) / self.settle, 0)
        leaving = np.maximum(1 - (self.step.lift - times) / self.peel, 0)
        return np.asarray(self.strike * landing**2 + self.push * leaving**self.power)

    def ankles(self, times: Floats) -> Floats:
        up, forward = ankle_offset(self.pitches(times))
        return np.asarray(self.step.position + up[:, None] * UP + forward[:, None] * ahead(self.step.yaw))

    def state(self, time: float) -> tuple[Floats, Floats]:
        """The ankle's position and velocity."""
        before, now, after = self.ankles(time + np.array([-0.25, 0, 0.25]) / RATE)
        return now, (after - before) * 2 * RATE


def _swing(foot: Foot, course: Course, frames: slice, before: _Stance, after: _Stance, crouch: float) -> None:
    lift, land = before.step.lift, after.step.land
    seconds = land - lift
    u = (course.times[frames] - lift) / seconds
    (start, leaving), (end, arriving) = before.state(lift), after.state(land)
    ankles = hermite(u[:, None], start, leaving * seconds, end, arriving * seconds)

    stride = after.step.position - before.step.position
    distance = float(length(stride))
    forward = float(dot(stride, ahead(after.step.yaw))) / max(distance, 0.1)
    speed = float(course.speeds[course.frame(lift + 0.4 * seconds)])
    # A runner's heel flies up behind, and the knee then carries it through high.
    kick = float(np.interp(speed, [1.6, 2.6, 4.0], [0, 0.13, 0.24]) * np.interp(forward, [-1, 1], [0.35, 1]))
    rise = float(np.interp(distance, [0, 0.4, 1.0, 1.5], [0.02, 0.035, 0.025, 0.0])) * (1 - 0.3 * crouch)
    # Leaving and arriving speeds fade quickly in height, or they would carry the foot through the floor.
    height = start[1] + (end[1] - start[1]) * ease(u / 0.75 if forward > 0 else u)
    height += seconds * (leaving[1] * u * (1 - u) ** 4 - arriving[1] * (1 - u) * u**5)
    ankles[:, 1] = height + rise * bump(u, 0.45) + kick * bump(u, 0.4, 1.6)

    # The foot trails the knee, so the leg is not straight until it is about to land.
    trail = max(forward, 0) * (0.04 * bump(u, 0.75, 1.6) + 0.2 * kick * bump(u, 0.55))
    foot.ankles[frames] = ankles - stride * trail[:, None] * 0.6
    foot.yaws[frames] = before.step.yaw + (after.step.yaw - before.step.yaw) * ease(u)
    foot.swings.append(Swing(frames, u, 0.015))


def _go_round(foot: Foot, other: Foot, swing: Swing, sign: float) -> None:
    """Bows a swing aside where it would brush the other foot: outward, unless the step crosses over."""
    frames = swing.frames
    yaws = foot.yaws[frames], other.yaws[frames]
    apart = (foot.ankles[frames] - other.ankles[frames] + 0.06 * (ahead(yaws[0]) - ahead(yaws[1]))) * (1 - UP)
    stride = foot.ankles[frames][-1] - foot.ankles[frames][0]
    aside = leftward(np.arctan2(stride[0], stride[2]))
    nearest = length(apart).argmin()
    aside *= np.sign(dot(aside, apart[nearest] + 0.3 * sign * leftward(yaws[1][nearest])))
    gap = dot(apart, aside)
    beside = np.exp(-(dot(apart, apart) - gap**2) / 0.2**2)
    # Feet are longer than they are wide, and a high one passes the calf.
    room = (
        0.115
        + 0.1 * np.minimum(foot.ankles[frames, 1] - 0.08, 0.2)
        + 0.06 * sum(np.abs(dot(ahead(yaw), aside)) for yaw in yaws)
    )
    shape = bump(swing.progress, 0.5)
    needed = float(np.max((room - gap) * beside * shape / np.maximum(shape, 0.5) ** 2, initial=0))
    foot.ankles[frames] += aside * (needed * shape)[:, None]
