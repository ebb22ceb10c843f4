"""A clip as seen from outside, in the world: what contacts and tags are read from."""

from dataclasses import dataclass

from motion_match.assets.quaternions import Floats
from motion_match.bake import spans
from motion_match.bake.body import Body
from motion_match.bake.motion import GroundPath, Motion


@dataclass(frozen=True)
class Gait:
    """A loop is repeated on both sides, so that its seam is like any other moment."""

    body: Body
    step: float
    path: GroundPath
    joints: dict[str, Floats]
    """[frames, 3] by role."""
    toes: Floats
    """[frames, 2, 3]."""
    own: slice
    """The clip's own frames."""

    def frames(self, seconds: float) -> float:
        return seconds / self.step


def observe(body: Body, motion: Motion, path: GroundPath, step: float, loop: bool) -> Gait:
    points, own = motion.positions[:, [*body.roles.values(), *body.toes]], slice(0, len(motion))
    if loop:
        cycles = spans.cycles_for(2, len(motion), step)
        points, path = spans.repeat_loop(points, cycles), path.repeated(cycles)
        own = spans.middle_cycle(len(motion), cycles)
    points = path.carry(points)
    joints = {role: points[:, index] for index, role in enumerate(body.roles)}
    return Gait(body, step, path, joints, points[:, -2:], own)
