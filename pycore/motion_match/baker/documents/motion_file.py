"""A `.motion.json`: the path of an in-place clip."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from motion_match.baker.documents.base import Document, Seconds

Metres = Annotated[float, Field(ge=-1e6, le=1e6)]


class MotionFile(Document):
    """Where an in-place clip's character is over time, linearly between keys."""

    times: tuple[Seconds, ...] = Field(min_length=2)
    """Seconds of the clip."""
    positions: tuple[Annotated[tuple[Metres, ...], Field(min_length=2, max_length=3)], ...]
    """On the ground, in metres, as [x, z] or [x, y, z]: +X is to the left and +Z forward at yaw 0."""
    yaws: tuple[Annotated[float, Field(ge=-1e6, le=1e6)], ...] = ()
    """Radians; positive turns to the left. By default, 0."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        for field, count in (("positions", len(self.positions)), ("yaws", len(self.yaws or self.times))):
            if count != len(self.times):
                raise ValueError(f"there are {len(self.times)} times and {count} {field}. Give one each.")
        if any(after <= before for before, after in pairwise(self.times)):
            raise ValueError("times: each must come after the one before it.")
        return self
