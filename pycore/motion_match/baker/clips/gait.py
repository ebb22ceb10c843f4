"""A clip as seen from outside, in the world: what contacts and tags are read from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.inputs import clip_names
from motion_match.baker.motion import GROUND, UP, Flags, GroundPath, Motion, length

_FASTEST_WALK = 2.4
"""Metres a second, for a person."""


@dataclass(frozen=True)
class Gait:
    """Lengths are scaled to a person's, so that one set of thresholds serves every size.

    A loop is repeated on both sides, so that its seam is like any other moment.
    """

    body: Body
    step: float
    loop: bool
    words: frozenset[str]
    """The words of the clip's name."""
    path: GroundPath
    joints: dict[str, Floats]
    """[frames, 3] by role."""
    toes: Floats
    """[frames, legs, 3], with heights from where a planted toe lies."""
    own: slice
    """The clip's own frames."""

    def frames(self, seconds: float) -> float:
        return seconds / self.step

    def blur(self, values: Floats, seconds: float) -> Floats:
        return spans.blur(values, self.frames(seconds))

    @cached_property
    def pace(self) -> Floats:
        return spans.speeds(self.path.positions * GROUND, self.step)

    @cached_property
    def turn_rate(self) -> Floats:
        return np.asarray(np.gradient(self.path.yaws, self.step))

    @cached_property
    def toe_speeds(self) -> Floats:
        return spans.speeds(self.toes * GROUND, self.step)

    @cached_property
    def ground(self) -> Floats:
        """The height of what the character stands on. Capture floors slope, and some takes climb on boxes."""
        lowest = self.toes[..., 1].min(axis=1)
        reach = round(self.frames(0.45))
        troughs = spans.windows(lowest, reach).min(axis=-1)
        ground = self.blur(spans.windows(troughs, reach).max(axis=-1), 0.05)
        travels = length(np.ptp(self.path.positions, axis=0)) > 0.5
        return ground if travels else np.minimum(ground, 0.08)

    @cached_property
    def running(self) -> Flags:
        """Hips are lowest at the widest of a walking stride, and highest at the widest of a running one."""
        walks, runs = (bool(self.words & names) for names in (clip_names.WALK, clip_names.RUN))
        if self.loop and walks != runs:
            return np.full(len(self.pace), runs)
        stride = length((self.joints["left_foot"] - self.joints["right_foot"]) * GROUND)
        bob, stride = (signal - self.blur(signal, 0.15) for signal in (self.joints["hips"][:, 1], stride))
        both, bobs, strides = (self.blur(product, 0.35) for product in (bob * stride, bob**2, stride**2))
        bounces = (both > 0.3 * np.sqrt(bobs * strides)) & (bobs > 0.008**2)
        running = (bounces & (self.blur(self.pace, 0.3) > 0.8)) | (self.pace > _FASTEST_WALK)
        running = spans.without_short_gaps(running, self.frames(0.7))
        running = running if running.all() else spans.without_short_runs(running, self.frames(0.6))
        # The first steps of a run, its last, and those of a pivot are slow, but they are no walk.
        changing = np.abs(np.gradient(self.blur(self.pace, 0.1), self.step)) > 0.8
        running |= spans.grown_from(running, running | changing) & spans.widened(running, self.frames(0.6))
        return spans.without_short_gaps(running, self.frames(0.7))


def observe(
    body: Body, motion: Motion, path: GroundPath, step: float, loop: bool, words: frozenset[str]
) -> Gait:
    points, own = motion.positions[:, [*body.roles.values(), *body.toes]], slice(0, len(motion))
    if loop:
        cycles = spans.cycles_for(2, len(motion), step)
        points, path = spans.repeat_loop(points, cycles), path.repeated(cycles)
        own = spans.middle_cycle(len(motion), cycles)
    points = path.carry(points) / body.size
    joints = {role: points[:, index] for index, role in enumerate(body.roles)}
    toes = points[:, -len(body.legs) :] - np.outer(body.toe_heights / body.size, UP)
    return Gait(body, step, loop, words, GroundPath(path.positions / body.size, path.yaws), joints, toes, own)
