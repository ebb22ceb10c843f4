"""Takes that leave the feet, keyed by where the hips, hands and feet are: climbs, and getting up."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.ik import reach
from motion_match.baker.motion import Motion, subtree
from tools.mannequin import rig
from tools.mannequin.curves import RATE, ease, pitched, through
from tools.mannequin.takes import Take

Spot = tuple[float, float]
"""Forward, then up."""
MANTLE_HEIGHT, VAULT_HEIGHT = 1.3, 0.9
_STANDING, _DOWN, _TOP = 0.96, 0.08, MANTLE_HEIGHT + 0.08


class Key(NamedTuple):
    hips: Spot
    pitch: float
    """Of the trunk, in degrees."""
    hands: Spot
    left: Spot
    right: Spot
    """The ankles."""
    aside: float = 0.0
    """How far the feet swing to the left."""
    toes: float = 0.0
    """The feet's pitch."""


def _stand(z: float, y: float = 0.0) -> Key:
    return Key((z, y + _STANDING), 0, (z + 0.03, y + 0.88), (z, y + _DOWN), (z, y + _DOWN))


_EDGE, _BAR = (0.58, MANTLE_HEIGHT + 0.03), (0.76, VAULT_HEIGHT + 0.03)
KEYS: dict[str, Mapping[float, Key]] = {
    "Mantle": {
        0.0: _stand(0),
        0.22: Key((-0.02, 0.78), 25, (0.3, 0.95), (0, _DOWN), (0, _DOWN)),
        0.45: Key((0.16, 1.2), 12, _EDGE, (0.14, 0.36), (0.1, 0.34), 0, 30),
        0.7: Key((0.24, 1.45), 38, _EDGE, (0.36, 0.85), (0.18, 0.62), 0, 30),
        0.92: Key((0.27, 1.62), 68, _EDGE, (0.46, 1.4), (0.24, 0.88), 0.08, 15),
        1.16: Key((0.6, 1.86), 48, (0.92, 1.7), (0.8, _TOP), (0.44, 1.44)),
        1.38: Key((0.8, 2.12), 18, (0.92, 2.05), (0.8, _TOP), (0.8, _TOP + 0.02)),
        1.7: _stand(0.8, MANTLE_HEIGHT),
    },
    "Vault": {
        0.0: Key((0, 0.92), 14, (0.25, 1.0), (0.22, _DOWN), (-0.3, 0.2)),
        0.22: Key((0.4, 1.04), 42, _BAR, (0.24, 0.2), (0.3, 0.5), 0, 30),
        0.4: Key((0.6, 1.22), 66, _BAR, (0.6, 1.06), (0.5, 1.03), 0.45, 20),
        0.58: Key((1.05, 1.28), 28, (1.15, 1.15), (1.42, 0.98), (1.28, 1.02), 0.2),
        0.85: Key((1.68, 0.82), 22, (1.9, 0.95), (1.9, _DOWN), (1.66, 0.2)),
        1.25: _stand(1.9),
    },
    "GetUpFront": {
        0.0: Key((-0.45, 0.13), 90, (0.05, 0.05), (-1.28, 0.14), (-1.28, 0.14), 0, 90),
        0.6: Key((-0.48, 0.46), 82, (0.05, 0.05), (-0.88, 0.16), (-0.88, 0.16), 0, 75),
        1.1: Key((-0.28, 0.5), 62, (0.18, 0.3), (0, _DOWN), (-0.6, 0.17), 0, 20),
        1.5: Key((-0.08, 0.78), 28, (0.15, 0.75), (0, _DOWN), (-0.04, 0.12)),
        2.0: _stand(0),
    },
    "GetUpBack": {
        0.0: Key((-0.52, 0.13), -90, (-0.55, 0.05), (0.32, 0.08), (0.32, 0.08), 0, -70),
        0.6: Key((-0.52, 0.14), -12, (-0.62, 0.08), (0, _DOWN), (0, _DOWN)),
        1.1: Key((-0.28, 0.42), 42, (0.2, 0.5), (0, _DOWN), (0, _DOWN)),
        1.5: Key((-0.1, 0.76), 28, (0.15, 0.75), (0, _DOWN), (0, _DOWN)),
        2.0: _stand(0),
    },
}


def act(name: str, idle: Take) -> Take:
    """It eases out of the idle's pose and into it, wherever a key stands."""
    keys = KEYS[name]
    times = np.arange(round(max(keys) * RATE) + 1) / RATE

    def curve(read: Callable[[Key], float]) -> Floats:
        return through(times, [(time, read(key)) for time, key in keys.items()])

    def track(read: Callable[[Key], Spot], x: Floats | float) -> Floats:
        return np.stack(
            [x + 0 * times, curve(lambda key: read(key)[1]), curve(lambda key: read(key)[0])], axis=1
        )

    hips, pitch = track(lambda key: key.hips, 0), np.radians(curve(lambda key: key.pitch))
    path = np.zeros_like(hips)
    if not name.startswith("GetUp"):
        path = np.maximum(hips - [0, _STANDING, 0], 0)
    translations, rotations = (
        np.tile(each[0], (len(times), 1, 1)) for each in (idle.translations, idle.rotations)
    )
    translations[:, 0] = path
    calm = translations.copy(), rotations.copy()
    translations[:, 1], rotations[:, 1] = hips - path, pitched(pitch)
    rotations[:, rig.INDEX["Head"]] = pitched(-0.5 * np.maximum(pitch, 0))
    motion = Motion(*rig.forward_kinematics(translations, rotations))

    def place(limb: list[str], goal: Floats, front: Floats, turn: Floats | None) -> None:
        joints = [rig.INDEX[joint] for joint in limb]
        reach(rig.PARENTS, motion, joints, goal, front)
        if turn is not None:
            below, end = subtree(rig.PARENTS, joints[2]), motion[:, [joints[2]]]
            turned = (
                motion[:, below]
                .moved(-end.positions)
                .turned(quaternions.multiply(turn[:, None], quaternions.inverse(end.rotations)))
            )
            motion.positions[:, below], motion.rotations[:, below] = (
                turned.positions + end.positions,
                turned.rotations,
            )

    aside, toes = curve(lambda key: key.aside), pitched(np.radians(curve(lambda key: key.toes)))
    for side, sign, ankle in zip(
        rig.SIDES, rig.SIGNS, (lambda key: key.left, lambda key: key.right), strict=True
    ):
        knees = quaternions.rotate(pitched(0.5 * pitch), np.array([0.15 * sign, 0.3, 1.0]))
        place(
            [side + part for part in ("UpperLeg", "LowerLeg", "Foot")],
            track(ankle, 0.1 * sign + aside),
            knees,
            toes,
        )
        elbows = quaternions.rotate(pitched(0.5 * pitch), np.array([0.6 * sign, 0.0, -1.0]))
        place(
            [side + part for part in ("UpperArm", "LowerArm", "Hand")],
            track(lambda key: key.hands, 0.24 * sign),
            elbows,
            None,
        )
    translations, rotations = motion.local(rig.PARENTS)
    own = ease((times[-1] - times) / 0.25) * (ease(times / 0.15) if keys[0.0] == _stand(0) else 1)
    translations = calm[0] + own[:, None, None] * (translations - calm[0])
    rotations = quaternions.slerp(calm[1], rotations, own[:, None])
    return Take(
        name, False, (), translations, rotations, np.zeros((len(times), 2), bool), path, np.zeros(len(times))
    )
