"""What a database says of the clips of its actions, for choices that are made in Python."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from motion_match.runtime.skeleton import Vector


@dataclass(frozen=True)
class Window:
    name: str
    start: float
    end: float
    point: Vector
    """What lands on the target, in the character's frame."""
    by_hands: bool


@dataclass(frozen=True)
class Move:
    index: int
    """Among those of all actions."""
    number: int
    """Among those of its action."""
    action: int
    clip: int
    opens: bool
    entry: tuple[float, float]
    windows: tuple[Window, ...]
    start: Vector
    """Where it starts in the scene that it was made in: x, z and a yaw."""
    reach: float
    """How far its root motion may be bent."""


def read_moves(actions: Sequence[Mapping[str, Any]]) -> tuple[Move, ...]:
    moves: list[Move] = []
    for action, entry in enumerate(actions):
        for number, move in enumerate(entry["moves"]):
            windows = tuple(
                Window(str(w["name"]), w["span"][0], w["span"][1], tuple(w["point"]), w["by_hands"])
                for w in move["windows"]
            )
            x, z, yaw = map(float, move["start"])
            facts = move["clip"], move["opens"], tuple(move["entry"]), windows, (x, z, yaw)
            moves.append(Move(len(moves), number, action, *facts, entry["max_warp_distance"]))
    return tuple(moves)


def plain_action_name(clip: str) -> str:
    """What an action that the bake found is called."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", clip).lower()))
