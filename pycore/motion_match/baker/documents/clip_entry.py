"""What an animation set says about one clip."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from motion_match.baker.documents.base import FilePath, Name, Part, Seconds, folded, listed


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[1] <= span[0]:
        raise ValueError(f"the span ends at {span[1]:g} s, which is not after its start at {span[0]:g} s.")
    return span


def _spans(given: Any) -> Any:
    """One span where a list of them is asked for."""
    return [given] if isinstance(given, list) and given and isinstance(given[0], int | float) else given


def _vector(given: Any) -> Any:
    if not isinstance(given, list | tuple) or len(given) != 3:
        raise ValueError("this should be three numbers, such as [0, 0, 1.4] for 1.4 m/s forward.")
    return given


Span = Annotated[tuple[Seconds, Seconds], AfterValidator(_ordered)]
Spans = Annotated[tuple[Span, ...], BeforeValidator(_spans)]
Speed = Annotated[float, Field(ge=-1e4, le=1e4)]
Values = Annotated[tuple[float, ...], BeforeValidator(listed, json_schema_input_type=float | list[float])]


class TagEntry(Part):
    """A tag on a clip, or on a span of it."""

    tag: Name
    start: Seconds = 0.0
    """By default, the clip's start."""
    end: Seconds | None = None
    """By default, the clip's end."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.end is not None:
            _ordered((self.start, self.end))
        return self


class EventEntry(Part):
    """A named instant, at a `time`, or a span, from `start` to `end`."""

    name: Name
    time: Seconds | None = None
    start: Seconds = 0.0
    end: Seconds | None = None
    """By default, the clip's end."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.time is None) == self.model_fields_set.isdisjoint(("start", "end")):
            raise ValueError('give a "time" for an instant, or a "start" and an "end" for a span.')
        if self.end is not None:
            _ordered((self.start, self.end))
        return self


class Contacts(Part):
    """The spans in which a foot is planted. A foot that is left out is measured."""

    left: Spans | None = None
    right: Spans | None = None


class ChannelKeys(Part):
    """A user channel that changes, linearly between keys."""

    times: tuple[Seconds, ...] = Field(min_length=1)
    values: tuple[Values, ...]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.times) != len(self.values):
            raise ValueError(
                f"there are {len(self.times)} times and {len(self.values)} values. Give one each."
            )
        if any(after <= before for before, after in pairwise(self.times)):
            raise ValueError("each time must come after the one before it.")
        return self


def shorthand(field: str, kind: type[Part], lists: bool = False) -> BeforeValidator:
    """Lets a string, and with `lists` a list, stand for an object with just that field."""
    short = str | list if lists else str
    return BeforeValidator(
        lambda given: {field: given} if isinstance(given, short) else given,
        json_schema_input_type=short | kind,
    )


ChannelValue = Annotated[
    Annotated[Values, Tag("<constant>")] | Annotated[ChannelKeys, Tag("<keys>")],
    Discriminator(lambda given: "<keys>" if isinstance(given, dict | ChannelKeys) else "<constant>"),
]


class ClipEntry(Part):
    """One clip. Times are the source clip's own, and whatever is left out is guessed."""

    clip: Name | None = None
    """The clip's name in its file; not needed where the file has just one."""
    file: FilePath | None = None
    """By default, the model."""
    name: Name | None = None
    """What the database calls it."""
    start: Seconds | None = None
    """Where to start."""
    end: Seconds | None = None
    """Where to end."""
    loop: bool | None = None
    """Whether it repeats. A gap between its last pose and its first is spread over the clip."""
    path: Annotated[Literal["root", "hips", "feet", "file"], BeforeValidator(folded)] | None = None
    """Where its travel is read: the root bone, the hips, the planted feet of an in-place clip, or a
    .motion.json beside the file."""
    motion_file: FilePath | None = None
    """The .motion.json to take the path from, where it has another name or folder."""
    velocity: Annotated[tuple[Speed, Speed, Speed], BeforeValidator(_vector)] | None = None
    """For an in-place clip: metres a second to the left, up and forward, before `scale` and `speed`."""
    turn_degrees_per_second: float | None = Field(default=None, ge=-3600, le=3600)
    """For an in-place clip: how fast it turns; positive is to the left."""
    heading_degrees: float | None = Field(default=None, ge=-360, le=360)
    """Turns the pose, for a clip that faces the wrong way; positive is to the left."""
    speed: float = Field(default=1.0, ge=0.05, le=20)
    """Retimes it: 2 plays twice as fast."""
    mirror: bool | None = None
    """Adds a copy with left and right swapped."""
    tags: Annotated[tuple[Annotated[TagEntry, shorthand("tag", TagEntry)], ...], BeforeValidator(listed)] = ()
    """Names for the whole clip, or objects with a span."""
    guess_tags: bool = True
    """Whether to add the tags that the motion shows, such as walk, stop and crouch."""
    no_entry: Spans = ()
    """Spans, as [start, end], that play through but that a search may not land in."""
    cost_bias: float = Field(default=0.0, ge=-1e6, le=1e6)
    """Added to the cost of its poses: positive makes it a last resort."""
    events: tuple[EventEntry, ...] = ()
    """What the game is told of as the clip plays. Footsteps come from the contacts."""
    contacts: Contacts = Contacts()
    """Replaces the measured foot contacts."""
    channels: dict[Name, ChannelValue] = Field(default={})
    """Values of the schema's user channels."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.clip or self.file):
            raise ValueError('name a "clip" of the model, or a "file".')
        if self.end is not None:
            _ordered((self.start or 0.0, self.end))
        if self.declares_path and (self.path or self.motion_file):
            raise ValueError('a declared velocity or turn rate replaces "path" and "motion_file". Keep one.')
        if self.motion_file and self.path not in (None, "file"):
            raise ValueError(f'"motion_file" does not go with "path": "{self.path}". Keep one.')
        return self

    @property
    def only_names_a_clip(self) -> bool:
        return self.model_fields_set <= {"clip", "file", "comment"}

    @property
    def declares_path(self) -> bool:
        return self.velocity is not None or self.turn_degrees_per_second is not None
