"""The stick figure, with a repertoire whose every time is known."""

import math
from dataclasses import replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.baker.takes.actions import Action, Cancel, Layer, Move, Window
from motion_match.baker.takes.take import Event
from tests import walker

SIDES = {"front": 0, "left": math.pi / 2, "back": math.pi, "right": -math.pi / 2}


def gesture(name, lean=0.4, travel=(0, 0, 0), events=(), loop=False):
    """One second in which the spine and head bow and come back, and the body slides by `travel`."""
    take = walker.take(name, loop=loop, events=tuple(events), rate=60)
    times = np.linspace(0, 1, len(take.yaws))
    take.rotations[:, 1:3] = quaternions.from_axis_angle([1, 0, 0], lean * np.sin(np.pi * times) ** 2)[
        :, None
    ]
    path = np.outer(times**2 * (3 - 2 * times), travel)
    return replace(take, path=path, contacts=take.contacts & (not any(travel)))


BLOW = [Event("trail", 0.2, 0.7), Event("hit", 0.4), Event("done", 1.0)]
TAKES = [
    walker.take("idle", tags=["idle"], events=(Event("breath", 0), Event("sigh", 0.25, 0.75))),
    *walker.gaits()[1:],
    *(gesture(f"attack{i}", events=BLOW) for i in (1, 2, 3)),
    *(
        gesture(f"dodge_{side}", travel=(2 * math.sin(yaw), 0, 2 * math.cos(yaw)))
        for side, yaw in SIDES.items()
    ),
    *(gesture(f"hit_{side}", -0.3) for side in SIDES),
    gesture("raise"),
    gesture("guard", 0.1, events=[Event("shield", 0, 1)], loop=True),
    gesture("lower"),
    gesture("lunge", travel=(0, 0, 1.5), events=[Event("hit", 0.6)]),
    gesture("wave", events=[Event("hello", 0.1, 0.9)]),
    gesture("flinch", -0.2),
]
LATE_DODGE = (Cancel((0.5, 0.8), ("dodge",)),)
ACTIONS = [
    Action(
        "attack",
        (
            Move("attack1", protected=(0, 0.8), combo=(0.6, 0.9), next="attack2", cancels=LATE_DODGE),
            Move(
                "attack2", "follow", protected=(0, 0.8), combo=(0.6, 0.9), next="attack3", cancels=LATE_DODGE
            ),
            Move("attack3", "follow"),
        ),
        priority=1,
        buffer=0.3,
    ),
    Action("dodge", tuple(Move(f"dodge_{side}", direction="travel") for side in SIDES), priority=1),
    Action("hit", tuple(Move(f"hit_{side}", direction=yaw) for side, yaw in SIDES.items()), priority=5),
    Action("block", (Move("raise"), Move("guard", "hold"), Move("lower", "leave"))),
    Action("lunge", (Move("lunge", windows=(Window("", (0.1, 0.6)),)),), max_warp_distance=2),
    Action("wave", (Move("wave"),), layer="upper"),
    Action("flinch", (Move("flinch"),), layer="jolt"),
]
LAYERS = [Layer("upper", ("spine",), soft_edge=1), Layer("jolt", ("head",), mode="additive")]
DB = walker.database(*TAKES, actions=ACTIONS, layers=LAYERS)
