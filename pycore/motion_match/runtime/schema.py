"""A schema compiled to offsets: which floats a feature vector holds, and what each counts for."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

MAX_DIMENSIONS = 256

Kind = Literal[
    "position",  # of a bone
    "velocity",  # of a bone, in the world, along the character's axes
    "heading",  # where a bone points: the direction that is the character's front in the rest pose
    "character_velocity",
    "trajectory_position",
    "trajectory_facing",
    "contact",  # left and right foot, 0 or 1
    "phase",  # of the gait: cosine and sine
    "user",  # supplied by the clips and by the game
]


@dataclass(frozen=True)
class Channel:
    name: str
    """What weights and reports call it. The times of one trajectory share a name."""
    kind: Kind
    weight: float = 1.0
    bone: str = ""
    """A role or a bone name, for position, velocity and heading."""
    time: float = 0.0
    """Seconds from now; negative is the past."""
    axes: str = "xyz"
    """Which components of a vector are kept."""
    user_size: int = 1

    @property
    def size(self) -> int:
        if self.kind == "user":
            return self.user_size
        return 2 if self.kind in ("contact", "phase") else len(self.axes)


@dataclass(frozen=True)
class Schema:
    name: str
    channels: tuple[Channel, ...]

    @property
    def dimensions(self) -> int:
        return sum(channel.size for channel in self.channels)

    @property
    def offsets(self) -> tuple[int, ...]:
        """Where each channel starts in a feature vector."""
        return tuple(accumulate((channel.size for channel in self.channels), initial=0))[:-1]
