"""Jumping, falling and landing. Height is the game's, so in the air the root stays level, under the feet."""

from collections.abc import Iterator

from tools.mannequin.body import Gesture
from tools.mannequin.course import RUN_SPEED, WALK_SPEED, Order
from tools.mannequin.curves import Keys
from tools.mannequin.script import Script

# Push-off, rising, the top, reaching for the floor, and holding there if the drop goes on.
_FLIGHT = (-0.1, 0.1, 0.36, 0.68, 1.2)


def scripts() -> Iterator[Script]:
    yield Script("Jump", "jump", 1.2, gesture=_hop())
    for gait, speed, reach in (("Walk", WALK_SPEED, 0.6), ("Run", RUN_SPEED, 1.0)):
        name = f"{gait}JumpLeftFoot"
        yield Script(name, "jump", 1.2, gesture=_leap(reach), carried=speed, twin=f"{gait}JumpRightFoot")
        name = f"{gait}LandLeftFoot"
        yield Script(name, "land", 1.3, [Order(0, speed)], gesture=_absorb(0.5), twin=f"{gait}LandRightFoot")
    yield Script("Fall", "fall", 1.2, loop=True, gesture=_falling())
    yield Script("Land", "land", 1.3, gesture=_absorb(1.0))


def _flight(*values: float, scale: float = 1.0) -> Keys:
    return [(time, value * scale) for time, value in zip(_FLIGHT, values, strict=True)]


def _hop() -> Gesture:
    keys = {
        "sink": _flight(0.14, 0, 0.03, 0.05, 0.05),
        "chest_pitch": _flight(20, -3, 8, 8, 6),
        "hips_pitch": _flight(12, 0, -2, 5, 4),
        "head_pitch": _flight(4, -6, 2, 10, 12),
    }
    for side, tuck in (("left", 1.0), ("right", 0.72)):
        keys |= {
            f"{side}_foot_y": _flight(0.006, 0.02, 0.32, 0.02, 0.05, scale=tuck),
            f"{side}_foot_z": _flight(0, -0.07, 0.5 * tuck - 0.45, 0.02, 0.3 * tuck - 0.26),
            f"{side}_foot_pitch": _flight(10, 48, 38, 20, 24),
            f"{side}_swing": _flight(-25, 40, 26, 8, 10, scale=0.4 + 0.6 * tuck),
            f"{side}_spread": _flight(4, 14, 32, 38, 44),
            f"{side}_elbow": _flight(20, 85, 70, 30, 26),
        }
    return keys


def _leap(reach: float) -> Gesture:
    """Off the left foot, with the right knee driving up and reaching out to land."""
    return {
        "sink": _flight(0.08, 0.05, 0.05, 0.06, 0.06),
        "chest_pitch": _flight(12, 5, 8, 9, 6),
        "chest_yaw": _flight(-6, -14, -10, -2, 0, scale=reach),
        "hips_yaw": _flight(2, 8, 6, 4, 2, scale=reach),
        "head_pitch": _flight(0, -3, 3, 8, 10),
        "left_foot_y": _flight(0.001, 0.1, 0.36, 0.27, 0.16, scale=reach),
        "left_foot_z": _flight(-0.2, -0.56, -0.48, -0.36, -0.22, scale=reach),
        "left_foot_pitch": _flight(30, 80, 90, 75, 50, scale=0.4 + 0.6 * reach),
        "right_foot_y": _flight(0.22, 0.36, 0.3, 0.05, 0.04, scale=reach),
        "right_foot_z": _flight(-0.15, 0.16, 0.36, 0.28, 0.14, scale=reach),
        "right_foot_pitch": _flight(55, 28, 10, 2, 12),
        "left_swing": _flight(5, 42, 36, 8, 8, scale=reach),
        "right_swing": _flight(-20, -52, -40, -15, 4, scale=reach),
        **{f"{side}_spread": _flight(4, 10, 24, 26, 40) for side in ("left", "right")},
        "left_elbow": _flight(70, 92, 85, 60, 30, scale=reach),
        "right_elbow": _flight(65, 50, 38, 48, 34, scale=reach),
    }


def _falling() -> Gesture:
    def pedal(middle: float, reach: float, start: float) -> Keys:
        return [(start, middle + reach), (start + 0.6, middle - reach)]

    keys: dict[str, Keys] = {"sink": [(0, 0.04)], "chest_pitch": pedal(6, 1.5, 0.2), "head_pitch": [(0, 13)]}
    for side, sign in (("left", 1), ("right", -1)):
        keys |= {
            f"{side}_foot_y": pedal(0.11, 0.06 * sign, 0.0),
            f"{side}_foot_z": pedal(-0.05, 0.12 * sign, 0.25),
            f"{side}_foot_pitch": [(0, 30)],
            f"{side}_swing": pedal(14, -16 * sign, 0.2),
            f"{side}_spread": pedal(52, 9 * sign, 0.45),
            f"{side}_elbow": pedal(34, -8 * sign, 0.3),
        }
    return keys


def _absorb(weight: float) -> Gesture:
    """From the moment of touching down. `weight` is 1 for a landing that stays put."""

    def give(before: float, deepest: float, late: float = 0.0) -> Keys:
        beats = [(-0.12, before), (0.13 + late, deepest), (0.35 + 0.35 * weight + late, 0)]
        return [(time, value * weight) for time, value in beats]

    keys = {
        "sink": give(0, 0.2 * weight),
        "hips_z": give(0, -0.07 * weight),
        "hips_pitch": give(3, 16),
        "chest_pitch": give(6, 28, 0.04),
        "head_pitch": give(8, 16, 0.08),
    }
    for side in ("left", "right"):
        keys |= {
            f"{side}_swing": give(18, 34, 0.06),
            f"{side}_spread": give(36, 10, 0.05),
            f"{side}_elbow": give(34, 36, 0.08),
        }
    return keys
