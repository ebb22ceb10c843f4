"""A schema compiled to offsets: which floats a feature vector holds, and what each counts for."""

from dataclasses import dataclass
from itertools import accumulate

from motion_match._native.channels import CHANNEL_KINDS, ChannelKind

MAX_DIMENSIONS = 256


@dataclass(frozen=True)
class Channel:
    name: str
    """What weights and reports call it. The times of one trajectory share a name."""
    kind: str
    """One of CHANNEL_KINDS."""
    weight: float = 1.0
    bone: str = ""
    """A role or a bone name, for position, velocity and heading."""
    time: float = 0.0
    """Seconds from now; negative is the past."""
    axes: str = "xyz"
    """Which components of a vector are kept."""
    user_size: int = 1
    leg_count: int = 2

    @property
    def _traits(self) -> ChannelKind:
        return CHANNEL_KINDS[self.kind]

    @property
    def size(self) -> int:
        sizes = {"axes": len(self.axes), "pair": 2, "legs": self.leg_count, "own": self.user_size}
        return sizes[self._traits.size]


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
