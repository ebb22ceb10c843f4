"""Animation that is ready to be assembled into a database.

Everything is in the character's frame: metres, Y up, facing +Z, the floor at 0. Scales are folded into the
translations, and whatever stood above the joints is folded into the bones that have no parent.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.quaternions import Floats
from motion_match.runtime.clip import Origin

__all__ = ["Event", "Origin", "Rig", "TagRange", "Take"]


@dataclass(frozen=True)
class Rig:
    """The joints of the model, each after its parent, with the model's own names and bone axes."""

    names: tuple[str, ...]
    parents: NDArray[np.int32]
    translations: Floats
    """[bones, 3] at rest, in parent space."""
    rotations: Floats
    """[bones, 4] at rest, in parent space."""
    roles: dict[str, int]
    """`hips`, `left_foot` and `right_foot` always. With `left_thigh` and `left_knee`, and the same on the
    right, the legs get IK. With no `left_toe` and `right_toe`, the feet stand for them. Any other
    role that ends in `_foot`, such as `front_left_foot`, is one more leg. A leg's `_shoe` is a foot that
    hangs from elsewhere, and goes wherever the leg ends. The name of a bone that the model lacks ends in
    +."""
    model_yaw: float = 0.0
    """The way the model faces in its own file: 0 for +Z, as glTF asks, and for bare mocap."""
    model_scale: float = 1.0
    """What the profile multiplies the model's size by, beyond converting its units."""
    unit_speed: float = 0.0
    """The speed of a jog, which other speeds are shares of; 0 for sqrt(9.81 x leg)."""
    legless: bool = False
    """Its feet are then two points under its body, and no legs."""
    bone_unit: float = 1.0
    """Metres for each unit of the model's skeleton, inside its armature."""


@dataclass(frozen=True)
class TagRange:
    tag: str
    start: float = 0.0
    end: float = float("inf")


@dataclass(frozen=True)
class Event:
    """A named instant, or with an `end` a span."""

    name: str
    time: float
    end: float | None = None


@dataclass(frozen=True)
class Take:
    """One clip, in place, with its path beside it.

    Its two or more frames are evenly spaced from 0 to `duration`, both included. The last pose of a loop is
    its first again, and the last point of its path is where the next cycle starts.
    """

    name: str
    duration: float
    loop: bool
    translations: Floats
    """[frames, bones, 3], in parent space."""
    rotations: Floats
    """[frames, bones, 4], in parent space."""
    path: Floats
    """[frames, 3]: where the character's frame is."""
    yaws: Floats
    """[frames]: the way it faces; continuous, never wrapped."""
    path_source: Literal["declared", "feet", "root", "hips", "file"]
    contacts: NDArray[np.bool_]
    """[frames, legs]: whether each foot is planted."""
    origin: Origin
    tags: tuple[TagRange, ...] = ()
    no_entry: tuple[tuple[float, float], ...] = ()
    """Spans of time that play through but that a search may not land in."""
    cost_bias: float = 0.0
    events: tuple[Event, ...] = ()
    """Footsteps are added from the contacts."""
    user_channels: dict[str, Floats] = field(default_factory=dict)
    """[frames, size] by channel name. A channel that is missing holds 0."""
    start: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Where its path began in its file: x, z and a yaw."""
    scales: dict[int, Floats] = field(default_factory=dict)
    """[frames, 3] for each bone that the clip scales: its scale over that at rest."""
