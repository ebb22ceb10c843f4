"""A database's clips as arrays, read back through the sampling that plays them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.mapped_skeleton import HUMAN_LEG
from motion_match.baker.motion import Flags, GroundPath, Motion, compose, turn
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database
from motion_match.runtime.pose import pose_bytes
from motion_match.runtime.skeleton import Skeleton


def body_size(skeleton: Skeleton) -> float:
    """The length of its leg over a person's. Limits and speeds scale with it."""
    return skeleton.leg_length / HUMAN_LEG


@dataclass(frozen=True)
class Playback:
    """One clip. Each part is worked out when it is first asked for."""

    database: Database
    clip: Clip

    @cached_property
    def times(self) -> Floats:
        return np.linspace(0, self.clip.duration, self.clip.frame_count)

    @property
    def step(self) -> float:
        return float(self.times[1])

    @cached_property
    def motion(self) -> Motion:
        """Every bone, in the character's frame."""
        database, skeleton = self.database, self.database.skeleton
        data = b"".join(pose_bytes(database.sample(self.clip.name, t), skeleton) for t in self.times.tolist())
        transforms = np.frombuffer(data, np.float32).reshape(len(self.times), -1, 7)
        parents = np.array([bone.parent for bone in skeleton.bones], np.int32)
        return compose(parents, transforms[..., 4:], transforms[..., :4])

    def positions(self, *roles: str) -> Floats:
        """[frames, roles, 3], in the character's frame."""
        return self.motion.positions[:, [self.database.skeleton.roles[role] for role in roles]]

    @cached_property
    def path(self) -> GroundPath:
        places, yaws = zip(
            *(self.database.travel(self.clip.name, 0, t) for t in self.times.tolist()), strict=True
        )
        return GroundPath(np.array(places), np.unwrap(yaws))

    @cached_property
    def velocities(self) -> Floats:
        """[frames, 3]: the character's, along its own axes."""
        return turn(np.gradient(self.path.positions, self.step, axis=0), -self.path.yaws)

    @cached_property
    def turn_rates(self) -> Floats:
        return np.asarray(np.gradient(self.path.yaws, self.step))

    @cached_property
    def contacts(self) -> Flags:
        return np.array([self.database.contacts(row) for row in self.clip.rows])

    def tagged(self, tags: tuple[str, ...]) -> Flags:
        """The frames that carry any of the tags."""
        wanted = set(tags)
        return np.array([not wanted.isdisjoint(self.database.row_tags(row)) for row in self.clip.rows])


def playbacks(database: Database) -> Iterator[Playback]:
    return (Playback(database, clip) for clip in database.clips)
