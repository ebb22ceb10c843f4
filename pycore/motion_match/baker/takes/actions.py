"""Actions and layers that are ready to be assembled. Times are seconds of a take; angles are radians."""

import math
from dataclasses import dataclass
from typing import Literal

Span = tuple[float, float]


@dataclass(frozen=True)
class Cancel:
    """A window in which other actions may cut in, whatever their priority."""

    span: Span
    by: tuple[str, ...] = ()
    """None named means any."""


@dataclass(frozen=True)
class Window:
    """Root motion bends inside it, so that its end lands on a target."""

    name: str
    span: Span
    bone: str = ""
    """What lands: a role, a bone's name, or `hands` for the point between the two. By default, the
    character."""


@dataclass(frozen=True)
class Move:
    """One clip of an action."""

    clip: str
    stage: Literal["start", "follow", "hold", "leave"] = "start"
    """`play_action` chooses among those that `start`; one that does `follow` is reached only by a combo.
    An action with a `hold` is held: it starts (or, with no start, goes straight to its hold), loops the hold
    until it is released, and then plays its `leave` if it has one."""
    entry: Span = (0.0, 0.0)
    """Where in the clip it may be entered."""
    protected: Span | None = None
    """The whole clip by default.

    After it any action may start, and a character that is asked to move leaves.
    """
    cancels: tuple[Cancel, ...] = ()
    combo: Span | None = None
    """Asking for the same action again goes on to `next` in this window."""
    next: str = ""
    direction: float | Literal["travel"] | None = None
    """The yaw that it serves: the side that a hit comes from, say.

    `travel` is the way that its path leads.
    """
    windows: tuple[Window, ...] = ()
    """A clip that climbs and has none is given `edge` and `top`."""
    place: tuple[float, float, float] | None = None
    """For a paired move, where it starts in the scene: x, z and a yaw. By default, where its file has it."""


@dataclass(frozen=True)
class Action:
    name: str
    moves: tuple[Move, ...]
    priority: int = 0
    layer: str = ""
    """The whole body by default."""
    buffer: float = 0.4
    """How long before a combo window a request is kept for it."""
    root_motion: bool = True
    """Whether the clip moves the body while it plays, or the game's velocity still does."""
    max_warp_distance: float = 3.0
    max_warp_angle: float = math.pi


@dataclass(frozen=True)
class Layer:
    """Plays actions on some of the bones, over the locomotion. Later layers lie over earlier ones."""

    name: str
    bones: tuple[str, ...]
    """Roles or names; each brings all the bones below it."""
    without: tuple[str, ...] = ()
    """Taken out again, each with all the bones below it."""
    soft_edge: int = 0
    """Over how many bones, from the top of each subtree, the weight rises to full."""
    mode: Literal["override", "additive"] = "override"
    """An additive layer adds its clip's difference from that clip's first frame."""
    weight: float = 1.0
    blend_time: float = 0.15
    disjoint_from: tuple[str, ...] = ()
    """Layers that must share no bone with this one."""
