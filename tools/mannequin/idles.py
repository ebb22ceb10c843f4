"""Standing about."""

from collections.abc import Iterator

from tools.mannequin.body import Gesture
from tools.mannequin.curves import Keys
from tools.mannequin.script import Script


def scripts() -> Iterator[Script]:
    yield Script("Idle", "idle", 4.0, loop=True, gesture=_breathing())
    yield Script("CrouchIdle", "crouch idle", 4.0, loop=True, gesture=_breathing())
    yield Script("IdleLookAround", "idle variant", 5.0, gesture=_looking_around())
    yield Script("IdleStretch", "idle variant", 5.0, gesture=_stretching())


def _breathing() -> Gesture:
    def breath(depth: float) -> Keys:
        return [(0.0, 0.0), (1.7, depth)]

    def sway(reach: float) -> Keys:
        return [(1.0, reach), (3.0, -reach)]

    return {
        "chest_pitch": breath(-1.8),
        "head_pitch": [(0.3, 0.0), (2.0, -1.0)],
        "sink": breath(-0.001),
        "hips_x": sway(0.008),
        "hips_roll": sway(0.5),
        "chest_roll": sway(-0.4),
        **{f"{side}_shrug": breath(1.6) for side in ("left", "right")},
        **{f"{side}_elbow": breath(2.5) for side in ("left", "right")},
        **{f"{side}_swing": breath(-2.0) for side in ("left", "right")},
    }


def _looking_around() -> Gesture:
    def glances(reach: float, late: float) -> Keys:
        beats = [(0.3, 0), (1.0, 1), (1.8, 1.06), (2.7, -0.9), (3.5, -0.96), (4.3, 0)]
        return [(time + late, share * reach) for time, share in beats]

    return {
        "head_yaw": glances(58, 0.0),
        "head_pitch": [(0.3, 0), (1.2, -4), (2.2, 3), (3.0, -2), (4.4, 0)],
        "chest_yaw": glances(18, 0.15),
        "hips_yaw": glances(6, 0.25),
        "hips_x": glances(0.03, 0.3),
        "hips_roll": glances(2.5, 0.3),
        "chest_roll": glances(-1.5, 0.3),
    }


def _stretching() -> Gesture:
    def held(value: float, late: float = 0.0) -> Keys:
        return [(0.3 + late, 0), (1.4 + late, value), (3.3 + late, value), (4.4 + late, 0)]

    def side_to_side(value: float) -> Keys:
        return [(1.2, 0), (2.0, value), (2.9, -value), (3.7, 0)]

    arms: dict[str, Keys] = {}
    for side, late in (("left", 0.0), ("right", 0.1)):
        arms[f"{side}_swing"] = held(160, late)
        arms[f"{side}_spread"] = [(0.3, 0), (1.0, 18), (1.6, 4), (3.2, 4), (3.8, 28), (4.6, 0)]
        arms[f"{side}_elbow"] = [(0.2 + late, 0), (0.9 + late, 95), (1.6, 18), (3.2, 18), (3.9, 70), (4.7, 0)]
    return {
        **arms,
        "chest_pitch": held(-10),
        "head_pitch": held(-14, 0.1),
        "hips_z": held(0.025),
        "chest_roll": side_to_side(13),
        "head_roll": side_to_side(15),
        "hips_x": side_to_side(0.035),
        "hips_roll": side_to_side(2.5),
    }
