"""Decides when and where each foot comes down along a course."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion_match.assets.quaternions import Floats
from tools.mannequin.course import Course
from tools.mannequin.curves import RATE, ahead, dot, leftward, length, rate_of
from tools.mannequin.rig import SIGNS

LEGS_TURN = 0.8
"""How much of a strafe's angle the feet take."""

# The gait at each speed, in m/s. Overlap is how long both feet are down: a run's is negative.
_SPEEDS = [0.0, 0.7, 1.4, 1.9, 2.6, 4.0]
_STEP_SECONDS = [0.44, 0.6, 0.5333, 0.44, 0.3833, 0.35]
_OVERLAP = [0.09, 0.11, 0.0667, 0.02, -0.1167, -0.15]
_LEAD = [0.5, 0.42, 0.378, 0.37, 0.35, 0.33]
_HALF_WIDTH = [0.11, 0.085, 0.068, 0.065, 0.06, 0.055]
_TOE_OUT = np.radians([8.0, 7.0, 6.0, 5.0, 4.0, 3.0])

_MOST_OPEN, _MOST_CLOSED = np.radians(100), np.radians(20)
_LEAST_GAP = 0.13
_LONGEST_REACH = 0.37
_FOREVER = 1e3


@dataclass(frozen=True)
class Footfall:
    side: int
    land: float
    lift: float
    position: Floats
    """On the floor, under the ankle of the flat foot."""
    yaw: float


Spot = tuple[float, float, float]
"""X, Z and yaw in degrees."""


@dataclass(frozen=True)
class Stride:
    """A step that a take spells out. With no spot, the foot goes to where it stands at the end."""

    side: int
    lift: float
    land: float
    spot: Spot | None = None


def running(speeds: Floats | float) -> Floats:
    """0 in a walk, 1 in a run."""
    return np.asarray(np.interp(speeds, [1.6, 2.6], [0.0, 1.0]))


def step_seconds(speed: float, backward: bool = False) -> float:
    """In whole frames, so that a loop closes. Steps backward are shorter and quicker."""
    return round(float(np.interp(speed, _SPEEDS, _STEP_SECONDS)) * (0.84 if backward else 1) * RATE) / RATE


def standing(course: Course, side: int, frame: int) -> Footfall:
    yaw = float(course.yaws[frame])
    position = course.positions[frame] + SIGNS[side] * _HALF_WIDTH[0] * leftward(yaw) - 0.035 * ahead(yaw)
    return Footfall(side, -_FOREVER, _FOREVER, position, yaw + SIGNS[side] * _TOE_OUT[0])


def plan(course: Course, side: int, landing: float) -> list[Footfall]:
    """Footfalls in order, the feet taking turns. The foot on `side` comes down at time `landing`.

    On a course that starts at rest, that is the first step. One that ends at rest ends standing.
    """
    planner = _Planner(course)
    known = [landing]
    if course.speeds[0] > 0:
        while landing > course.times[0] - 1:
            side, landing = 1 - side, landing - planner.step_before(landing)
            known.insert(0, landing)
        steps: list[Footfall] = []
    else:
        steps = [standing(course, side, 0), standing(course, 1 - side, 0)]
        if not planner.moving.any():
            return steps
        steps[0] = replace(steps[0], lift=float(course.times[planner.moving.argmax()]) + 1 / RATE)
    final = [standing(course, foot, -1) for foot in (0, 1)]
    while landing < course.times[-1] + 1.5:
        following = next((time for time in known if time > landing), landing + planner.step_at(landing))
        if steps:
            steps[-1] = replace(steps[-1], lift=planner.lift(steps[-1], landing))
        step = planner.place(side, landing, following + planner.overlap_at(following))
        if not planner.moving[-1] and _near(step, final[side]):
            step = replace(final[side], land=landing)
        step = _clear_of(step, steps[-1], course) if steps else step
        steps.append(step)
        if not planner.moving[-1] and all(_near(last, final[last.side], 0.01) for last in steps[-2:]):
            steps[-2:] = [replace(last, lift=_FOREVER) for last in steps[-2:]]
            break
        side, landing = 1 - side, following
    return steps


def spell_out(course: Course, strides: Sequence[Stride]) -> list[Footfall]:
    steps = [standing(course, strides[0].side, 0), standing(course, 1 - strides[0].side, 0)]
    for stride in strides:
        last = max(index for index, step in enumerate(steps) if step.side == stride.side)
        steps[last] = replace(steps[last], lift=round(stride.lift * RATE) / RATE)
        step = replace(standing(course, stride.side, -1), land=round(stride.land * RATE) / RATE)
        if stride.spot:
            x, z, yaw = stride.spot
            step = replace(step, position=np.array([x, 0, z]), yaw=np.radians(yaw))
        steps.append(step)
    return steps


class _Planner:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.speeds = course.speeds
        self.accelerations = course.accelerations
        turning = np.abs(rate_of(course.yaws))
        self.moving = (self.speeds > 1e-6) | (turning > 1e-6)
        self.backward = dot(course.velocities, ahead(course.yaws + course.lanes)) < -0.5 * self.speeds
        # People take quick steps while they change speed or direction.
        self.hurry = np.maximum(np.abs(rate_of(self.speeds)) / 3, np.maximum(turning - 1.7, 0) / 1.5).clip(
            0, 1
        )

    def step_at(self, time: float) -> float:
        first, middle, last = (self.course.frame(time + later) for later in (0.0, 0.2, 0.4))
        speed = float(self.speeds[middle])
        steady = step_seconds(speed, bool(self.backward[middle]))
        quick = min(steady, float(np.interp(self.speeds[first : last + 1].max(), [1.4, 2.6], [0.39, 0.28])))
        hurry = float(self.hurry[first : last + 1].max())
        return round((steady + (quick - steady) * hurry) * RATE) / RATE

    def step_before(self, time: float) -> float:
        return self.step_at(time - self.step_at(time - 0.4))

    def overlap_at(self, time: float) -> float:
        return round(float(np.interp(self.speeds[self.course.frame(time)], _SPEEDS, _OVERLAP)) * RATE) / RATE

    def lift(self, step: Footfall, other_lands: float) -> float:
        """When the other foot has taken the weight or, if sooner, when the body has left this one behind."""
        lift = other_lands + self.overlap_at(other_lands)
        frames = slice(self.course.frame(max(step.land + 0.12, other_lands - 0.18)), self.course.frame(lift))
        gone = length(self.course.positions[frames] - step.position) > 0.55
        return float(self.course.times[frames][gone][0]) if gone.any() else lift

    def place(self, side: int, land: float, lift: float) -> Footfall:
        """Under where the body will be partway through the stance."""
        course = self.course
        frame = course.frame((land + lift) / 2)
        speed = float(self.speeds[frame])
        lead = 0.6 if self.backward[frame] else float(np.interp(speed, _SPEEDS, _LEAD))
        time = land + lead * (lift - land)
        frame = course.frame(time)
        position = course.positions[frame] + course.velocities[frame] * (time - course.times[frame])
        # A foot pushes from the side opposite to the acceleration.
        push = self.accelerations[course.frame(land) : course.frame(lift) + 1].mean(axis=0)
        position = position - 0.035 * push / max(1.0, float(length(push)) / 6)
        reach = position - course.positions[course.frame(land)]
        position = position - reach * max(1 - _LONGEST_REACH / max(float(length(reach)), 1e-9), 0)
        yaw, lane = course.yaws[frame], course.lanes[frame]
        width = np.interp(speed, _SPEEDS, _HALF_WIDTH)
        toe_out = np.interp(speed, _SPEEDS, _TOE_OUT)
        position = position + SIGNS[side] * width * leftward(yaw + lane)
        return Footfall(side, land, lift, position, float(yaw + LEGS_TURN * lane + SIGNS[side] * toe_out))


def _near(step: Footfall, goal: Footfall, metres: float = 0.13) -> bool:
    return float(length(step.position - goal.position)) < metres and abs(step.yaw - goal.yaw) < 2 * metres


def _clear_of(step: Footfall, other: Footfall, course: Course) -> Footfall:
    """Keeps a step within what hips can turn, and on its own side of the standing foot."""
    sign = SIGNS[step.side]
    opening = float(np.clip(sign * (step.yaw - other.yaw), -_MOST_CLOSED, _MOST_OPEN))
    yaw = other.yaw + sign * opening
    lane = course.lanes[course.frame(step.land)]
    outward = sign * leftward((yaw + other.yaw) / 2 + (1 - LEGS_TURN) * lane)
    apart = step.position - other.position
    # A long step may cross the line of the other foot, since the swing has room to go round it.
    least = np.interp(length(apart), [0.25, 0.6], [_LEAST_GAP + 0.15 * max(-opening, 0), -0.3])
    return replace(
        step, position=step.position + outward * np.clip(least - dot(apart, outward), 0, 0.14), yaw=yaw
    )
