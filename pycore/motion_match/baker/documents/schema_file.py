"""A schema as users write it, and its compilation to channels."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from motion_match._native.channels import CHANNEL_KINDS
from motion_match.baker.documents.base import Document, FilePath, Name, Part, folded
from motion_match.baker.documents.inheritance import Json, channel_name
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.schema import MAX_DIMENSIONS, Channel, Schema

Offset = Annotated[float, Field(ge=-10, le=10)]
Weight = Annotated[float, Field(ge=0, le=1e6)]
if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[*CHANNEL_KINDS]


class ChannelEntry(Part):
    """Some of the floats that a pose is matched on."""

    kind: Annotated[Kind, BeforeValidator(folded)]
    """What is measured."""
    name: Name | None = None
    """What weights and reports call it. By default the bone and the kind, as in `left_foot_position`."""
    bone: Name | None = None
    """A role or a bone name, for position, velocity and heading."""
    time: Offset | None = None
    """Seconds from now; negative is the past."""
    times: tuple[Offset, ...] | None = Field(default=None, min_length=1)
    """Several times, each with floats of its own."""
    axes: Annotated[Literal["x", "y", "z", "xy", "xz", "yz", "xyz"], BeforeValidator(folded)] | None = None
    """The components kept: xz for a trajectory, else xyz."""
    size: int | None = Field(default=None, ge=1, le=MAX_DIMENSIONS)
    """How many floats a user channel holds."""
    weight: Weight = 1.0
    """What each squared difference counts for."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        traits = CHANNEL_KINDS[self.kind]
        if traits.source == "pose" and not self.bone:
            raise ValueError(f'a {self.kind} channel needs a "bone": a role or a bone name.')
        if traits.source != "pose" and self.bone:
            raise ValueError(f'a {self.kind} channel has no "bone". Remove it.')
        if self.time is not None and self.times is not None:
            raise ValueError('give "time" or "times", not both.')
        if traits.needs_time and self.time is None and self.times is None:
            raise ValueError('a trajectory needs "times", such as [0.2, 0.4, 0.6].')
        if traits.source == "game" and not self.name:
            raise ValueError('a user channel needs a "name".')
        if traits.size != "own" and self.size:
            raise ValueError('only a user channel has a "size". Choose components with "axes".')
        if traits.size != "axes" and self.axes:
            raise ValueError(f'a {self.kind} channel has no "axes". Remove them.')
        return self

    def compile(self) -> list[Channel]:
        name = channel_name(self.model_dump())
        axes = self.axes or CHANNEL_KINDS[self.kind].axes
        return [
            Channel(name, self.kind, self.weight, self.bone or "", time, axes, self.size or 1)
            for time in self.times or (self.time or 0.0,)
        ]


class SchemaFile(Document):
    """Which features a pose is matched on, and what each counts for."""

    name: Name | None = None
    """By default, the file's name."""
    extends: FilePath | None = None
    """A built-in schema or a file, whose channels come first."""
    channels: tuple[ChannelEntry, ...] = ()
    """In the order of the feature vector."""
    weights: dict[str, Weight] = Field(default={})
    """New weights by channel name, inherited channels included."""


def compile_schema(name: str, entries: list[Json], place: str) -> Schema:
    """`place` starts each error: the file, and the field that holds this schema."""
    schema = Schema(name, tuple(channel for entry in entries for channel in ChannelEntry(**entry).compile()))
    if not entries:
        raise MotionMatchError(
            f'{place}channels: the schema has no channels. Add some, or "extends": "locomotion".'
        )
    _refuse_clashes(schema.channels, place)
    if not any(channel.weight for channel in schema.channels):
        raise MotionMatchError(f"{place}channels: every weight is 0, so nothing is matched. Raise one.")
    if schema.dimensions > MAX_DIMENSIONS:
        raise MotionMatchError(
            f"{place}channels: they hold {schema.dimensions} floats, and the limit is {MAX_DIMENSIONS}. "
            "Remove some channels, times or axes."
        )
    return schema


def _refuse_clashes(channels: tuple[Channel, ...], place: str) -> None:
    seen = set()
    for channel in channels:
        if (channel.name, channel.time) in seen:
            raise MotionMatchError(
                f'{place}channels: "{channel.name}" at time {channel.time:g} is there twice. '
                'Remove one, or give it another "name".'
            )
        seen.add((channel.name, channel.time))
