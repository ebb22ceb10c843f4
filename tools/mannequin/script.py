"""What a take is to show, and how it is acted out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tools.mannequin import footsteps
from tools.mannequin.body import Gesture, perform
from tools.mannequin.course import Order, follow
from tools.mannequin.curves import RATE
from tools.mannequin.takes import Take

LEFT, RIGHT = 0, 1

_MARGIN = 1.6
"""Seconds acted before and after a take and then cut, so that its ends are as smooth as its middle."""


@dataclass(frozen=True)
class Script:
    name: str
    tags: str
    """Separated by spaces."""
    duration: float
    orders: Sequence[Order] = (Order(0, 0),)
    landing: tuple[int, float] = (LEFT, 0.0)
    """A foot and a time at which it comes down, which sets the phase of the gait."""
    strides: Sequence[footsteps.Stride] = ()
    """Steps to take in place of the planner's. The gesture then has the upper body to itself."""
    loop: bool = False
    turn_rate: float = 0.0
    gesture: Gesture = field(default_factory=dict)
    events: Mapping[str, float] = field(default_factory=dict)
    carried: float = 0.0
    """The speed at which a take in the air flies forward."""
    twin: str = ""
    """The name of this take's mirror image, if it is to have one."""

    def act(self) -> Take:
        course = follow(self.orders, -_MARGIN, self.duration + _MARGIN, self.turn_rate)
        tags = tuple(self.tags.split())
        side, landing = self.landing
        if self.strides:
            steps = footsteps.spell_out(course, self.strides)
        else:
            steps = footsteps.plan(course, side, round(landing * RATE) / RATE)
        gesture = self._repeated() if self.loop else self.gesture
        motion = perform(course, steps, gesture, crouch="crouch" in tags, swing=not self.strides)
        frames = slice(course.frame(0), course.frame(self.duration) + 1)
        translations, rotations = motion.translations[frames], motion.rotations[frames]
        if self.loop:
            translations[-1, 1:], rotations[-1, 1:] = translations[0, 1:], rotations[0, 1:]
        translations[:, 0, 2] += self.carried * course.times[frames]
        path, yaws = translations[:, 0].copy(), course.yaws[frames]
        return Take(
            self.name,
            self.loop,
            tags,
            translations,
            rotations,
            motion.contacts[frames],
            path,
            yaws,
            self.events,
        )

    def _repeated(self) -> Gesture:
        """A loop's keys lie within its duration, and come round again on both sides."""
        return {
            channel: [(time + turn * self.duration, value) for turn in range(-3, 4) for time, value in keys]
            for channel, keys in self.gesture.items()
        }
