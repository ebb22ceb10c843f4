"""What an animation set says about an action or a layer."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from motion_match.baker.documents.base import Name, Part, Seconds, folded, listed, word_or_number
from motion_match.baker.documents.clip_entry import ClipEntry, Span, shorthand

Stage = Literal["start", "follow", "hold", "leave"]
Names = Annotated[tuple[Name, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
Direction = Annotated[
    Annotated[Literal["front", "back", "left", "right", "travel"], BeforeValidator(folded), Tag("<word>")]
    | Annotated[float, Field(ge=-360, le=360), Tag("<number>")],
    Discriminator(word_or_number),
]


class CancelEntry(Part):
    """A window in which other actions may cut in, whatever their priority."""

    start: Seconds = 0.0
    end: Seconds | None = None
    """By default, the clip's end."""
    by: Names = ()
    """The actions that may; by default, any."""


class WindowEntry(Part):
    span: Span
    bone: Name | None = None
    """What lands on the target: a role, a bone, or "hands". By default, the character's own place."""


Metres = Annotated[float, Field(ge=-1e4, le=1e4)]
Window = Annotated[
    WindowEntry,
    BeforeValidator(
        lambda given: given if isinstance(given, dict) else {"span": given},
        json_schema_input_type=WindowEntry | Span,
    ),
]
Warp = Annotated[
    Annotated[Span, Tag("<span>")] | Annotated[dict[Name, Window], Tag("<windows>")],
    Discriminator(lambda given: "<windows>" if isinstance(given, dict) else "<span>"),
]


class MoveEntry(ClipEntry):
    """One clip of an action. Its windows are [start, end], in the source clip's own seconds."""

    entry: tuple[Seconds, Seconds] | None = None
    """Where it may be entered; by default, only at its start."""
    protected: tuple[Seconds, Seconds] | None = None
    """What plays through unless a cancel or a higher priority cuts in; by default, all of it."""
    cancels: Annotated[
        tuple[CancelEntry, ...],
        BeforeValidator(listed, json_schema_input_type=CancelEntry | list[CancelEntry]),
    ] = ()
    combo_window: Span | None = None
    """When asking again goes on to the next clip of the combo; by default, its second half."""
    direction: Direction | None = None
    """The side that it serves, or degrees to the left; `travel` is the way that its path leads."""
    warp: Warp | None = None
    """The window in which root motion bends toward a target, or several by their names."""
    place: tuple[Metres, Metres, Annotated[float, Field(ge=-360, le=360)]] | None = None
    """For a paired move, where this character starts: x, z and degrees."""

    def clip_entry(self) -> ClipEntry:
        """Just the fields that prepare its clip."""
        given = self.model_fields_set & ClipEntry.model_fields.keys()
        return ClipEntry.model_construct(**{field: getattr(self, field) for field in given})


Move = Annotated[MoveEntry, shorthand("clip", MoveEntry)]
Moves = Annotated[tuple[Move, ...], BeforeValidator(listed, json_schema_input_type=Move | list[Move])]


class ActionEntry(Part):
    """Clips that the game plays by name, over or in place of the locomotion."""

    clips: Moves = ()
    """The one that best fits the pose and the direction is played."""
    combo: Moves = ()
    """A chain: the first is a choice like those of `clips`, and asking again goes on to the next."""
    hold: Move | None = None
    """Loops, after the clip that starts the action, until it is released."""
    leave: Move | None = None
    """Plays on release."""
    direction: Direction | None = None
    """For those of its clips that give none."""
    priority: int = Field(default=0, ge=-1000, le=1000)
    """A higher one interrupts a lower."""
    layer: Name | None = None
    """By default, the whole body."""
    buffer: float = Field(default=0.4, ge=0, le=10)
    """Seconds before a combo window in which a request is kept for it."""
    root_motion: bool = True
    """Whether the clip moves the body while it plays, or the game's velocity still does."""
    max_warp_distance: float = Field(default=3.0, ge=0, le=1e4)
    """Metres."""
    max_warp_degrees: float = Field(default=180.0, ge=0, le=180)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.clips or self.combo or self.hold):
            raise ValueError('the action has no clip. Give it "clips", a "combo" or a "hold".')
        if self.leave and not self.hold:
            raise ValueError('"leave" follows a "hold". Add one.')
        last = (*self.clips, *self.combo[-1:], self.hold, self.leave)
        if any(move.combo_window for move in last if move):
            raise ValueError('a "combo_window" belongs to a clip of a "combo" that another follows. Move it.')
        return self

    def moves(self) -> Iterator[tuple[str, Stage, MoveEntry]]:
        """Each with its place in this entry. The combo comes first."""
        for index, move in enumerate(self.combo):
            yield f"combo[{index}]", "follow" if index else "start", move
        for index, move in enumerate(self.clips):
            yield f"clips[{index}]", "start", move
        if self.hold:
            yield "hold", "hold", self.hold
        if self.leave:
            yield "leave", "leave", self.leave


class LayerEntry(Part):
    """Some of the bones, for actions that play over the locomotion."""

    bones: Names
    """Roles or names; each brings all the bones below it."""
    without: Names = ()
    """Taken out again, each with all the bones below it."""
    soft_edge: int = Field(default=0, ge=0, le=64)
    """Over how many bones, from the top of each subtree, the weight rises to full."""
    mode: Annotated[Literal["override", "additive"], BeforeValidator(folded)] = "override"
    """An additive layer adds its clip's difference from that clip's first frame."""
    weight: float = Field(default=1.0, ge=0, le=1)
    blend_time: float = Field(default=0.15, ge=0, le=10)
    """Seconds."""
    disjoint_from: Names = ()
    """Layers that must share no bone with this one."""
