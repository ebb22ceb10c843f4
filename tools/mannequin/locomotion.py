"""The takes that get the mannequin about: loops, starts, stops, pivots and turns."""

from collections.abc import Iterator
from dataclasses import replace

from tools.mannequin.course import CROUCH_SPEED, RUN_SPEED, WALK_SPEED, Order
from tools.mannequin.footsteps import step_seconds
from tools.mannequin.script import LEFT, RIGHT, Script

_STILL = Order(0, 0)
_BEARINGS = {"ForwardLeft": 45, "Left": 90, "BackLeft": 135, "Back": 180}
_WAIT = 0.25
"""How long a take stands before it moves."""


def scripts() -> Iterator[Script]:
    for script in _left_handed():
        twin = script.name.replace("Left", "?").replace("Right", "Left").replace("?", "Right")
        yield replace(script, twin=twin) if twin != script.name else script


def _left_handed() -> Iterator[Script]:
    for gait, speed, seconds in (
        ("Walk", WALK_SPEED, 0.68),
        ("Run", RUN_SPEED, 0.88),
        ("Crouch", CROUCH_SPEED, 0.68),
    ):
        tag = gait.lower()
        name = "CrouchWalk" if gait == "Crouch" else gait
        yield _loop(name, tag, speed)
        for bearing, heading in _BEARINGS.items():
            yield _loop(name + bearing, f"{tag} strafe", speed, heading)
        yield _loop(f"{name}ArcLeft", tag, speed, turn_rate=45)
        yield _loop(f"{name}CircleLeft", tag, speed, turn_rate=95)

        yield _start(f"{gait}StartLeftFoot", tag, Order(_WAIT, speed, seconds=seconds))
        for angle in (90, 180) if gait == "Crouch" else (45, 90, 135, 180):
            order = Order(_WAIT, speed, angle, angle, seconds * (1 + angle / 900), _turn_seconds(angle))
            yield _start(f"{gait}StartLeft{angle}", tag, order)
        yield _change(f"{gait}StopLeftFoot", f"{tag} stop", speed, Order(0, 0, seconds=seconds))
        for angle in (90, 180) if gait == "Crouch" else (45, 90, 135, 180):
            order = Order(0, speed, angle, angle, seconds * (0.92 + angle / 900), _turn_seconds(angle))
            kind = "Pivot" if angle > 90 else "Turn"
            tags = f"{tag} {kind.lower()}"
            # The outside foot pushes the body round. In a running pivot it waits for the turning point.
            delay = 0.18 if angle <= 90 else 0.36 if gait == "Run" else 0.1
            yield _change(f"{gait}{kind}Left{angle}", tags, speed, order, (RIGHT, delay))
            if gait != "Crouch" and angle == 90:
                yield _change(
                    f"{gait}TurnLeft90Inside", tags, speed, order, (LEFT, 0.1 if gait == "Run" else 0.26)
                )
        if gait == "Crouch":
            continue
        for bearing in ("Left", "Back"):
            heading = _BEARINGS[bearing]
            yield _start(
                f"{gait}StrafeStart{bearing}", f"{tag} strafe", Order(_WAIT, speed, heading, 0, seconds)
            )
            stop = Order(0, 0, seconds=seconds)
            yield _change(
                f"{gait}StrafeStop{bearing}", f"{tag} strafe stop", speed, stop, (RIGHT, 0.22), heading
            )

        for name, heading in (("Forward", 0), ("Left", 90), ("Back", 180)):
            back = Order(0, speed, heading - 180, 0, 1.2 * seconds)
            push = (LEFT, 0.47 * seconds)
            yield _change(f"{gait}Reverse{name}", f"{tag} strafe pivot", speed, back, push, heading)

    yield _loop("Stroll", "walk", 0.7)
    yield _loop("Jog", "run", 2.6)
    yield _change("WalkToRunLeftFoot", "run", WALK_SPEED, Order(0, RUN_SPEED, seconds=0.85))
    yield _change("RunToWalkLeftFoot", "walk", RUN_SPEED, Order(0, WALK_SPEED, seconds=0.85))
    for prefix, tag, angles in (("", "", (45, 90, 180)), ("Crouch", "crouch", (90,))):
        for angle in angles:
            order = Order(_WAIT, 0, facing=angle, turn_seconds=0.55 + angle / 300)
            duration = _WAIT + (1.9 if angle > 90 else 1.3)
            name = f"{prefix}SpotTurnLeft{angle}"
            yield Script(name, f"{tag} turn_in_place", duration, (_STILL, order), (LEFT, _WAIT + 0.35))


def _turn_seconds(angle: float) -> float:
    return 0.55 + angle / 450


def _step(speed: float, heading: float) -> float:
    return step_seconds(speed, backward=abs(heading) > 100)


def _loop(name: str, tags: str, speed: float, heading: float = 0, turn_rate: float = 0) -> Script:
    return Script(
        name, tags, 2 * _step(speed, heading), [Order(0, speed, heading)], loop=True, turn_rate=turn_rate
    )


def _start(name: str, tags: str, order: Order) -> Script:
    # A runner's first step is quick, unless it has to turn the body round.
    first_step = 0.38 if order.speed < 2 else 0.42 if order.facing > 90 else 0.3
    return Script(name, f"{tags} start", _WAIT + 2.3, (_STILL, order), (LEFT, _WAIT + first_step))


def _change(
    name: str,
    tags: str,
    speed: float,
    order: Order,
    push: tuple[int, float] = (LEFT, 0.2),
    heading: float = 0,
) -> Script:
    """Steady going, and then an order. `push` is a foot, and how long after the order it comes down."""
    time = 0.6
    duration = time + (1.7 if order.speed == 0 else 2.2)
    orders = (Order(0, speed, heading), replace(order, time=time))
    return Script(name, tags, duration, orders, (push[0], time + push[1]))
