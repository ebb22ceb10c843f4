"""The hero's animations, pose by pose."""

import math
from dataclasses import replace

from tools.sprites.fox import Pose, Weapon


def animations(weapon: Weapon) -> dict[str, list[Pose]]:
    return {
        "idle": [_idle(step / 6 * math.tau) for step in range(6)],
        "run": [_run(step / 8 * math.tau) for step in range(8)],
        "turn": [
            Pose(20j, -10, feet=(-11 + 3j, 9 + 3j), gaze=0, hands=(-6 - 9j, 18 - 8j), weapon=58),
            Pose(21j, 8, feet=(-12 + 3j, 6 + 3j), gaze=0.55, hands=(-4 - 11j, 17 - 8j), weapon=48, tail=-15),
        ],
        "jump": [_jump(step) for step in range(2)],
        "fall": [_fall(step) for step in range(2)],
        "land": [
            Pose(16j, 14, 8, (-10 + 3j, 10 + 3j), (-6 - 8j, 16 - 6j), 20, -15, squash=0.86, eyes="shut"),
            Pose(20j, 7, 4, (-9 + 3j, 9 + 3j), (-2 - 11j, 15 - 8j), 35, 8, squash=0.96),
        ],
        "attack": _attack(-18 if weapon == "hammer" else -28),
        "hurt": [
            Pose(24j, -22, -14, (2 + 7j, 13 + 11j), (-8 - 2j, 17 - 1j), 40, 38, 0.8, eyes="hurt", gaze=0.7),
            Pose(22j, -13, -6, (-3 + 3j, 11 + 6j), (-7 - 8j, 16 - 5j), 25, 20, 0.5, 2, eyes="hurt", gaze=0.8),
            Pose(20j, 6, 10, weapon=20, tail=12, eyes="shut"),
        ],
    }


def _idle(phase: float) -> Pose:
    breath, lag = math.sin(phase), math.sin(phase - 1)
    hands = 1 - 13j + 0.6j * lag, 14 - 9j + 0.8j * lag
    return Pose(
        22.3j + 1.1j * breath, 2, 1.5 * lag, hands=hands, weapon=42 + 3 * lag, tail=5 * lag, wave=phase
    )


def _run(phase: float) -> Pose:
    def foot(at: float) -> complex:
        return complex(15 * math.cos(at) - 1, 3 + 12 * max(0, -math.sin(at + 0.45)))

    swing = math.cos(phase)
    return Pose(
        hip=complex(1, 22.5 + 2.2 * math.cos(2 * phase + 0.5)),
        lean=15,
        nod=2 * math.sin(2 * phase),
        feet=(foot(phase), foot(phase + math.pi)),
        hands=(complex(-2 - 9 * swing, -11), complex(13 + 3 * swing, -10 + swing)),
        weapon=28 + 7 * swing,
        tail=16 + 7 * math.sin(2 * phase),
        wind=1,
        wave=2 * phase,
    )


def _jump(step: int) -> Pose:
    feet = -8 + 3j + 2j * step, 9 + 13j
    return Pose(25j, 5, -8, feet, (-7 - 12j, 16 - 3j), 55, 32 + 6 * step, 0.2, 3 * step, 1.07 - 0.04 * step)


def _fall(step: int) -> Pose:
    pose = Pose(25j, -3, 9, (-8 + 9j, 8 + 4j), (-11 - 1j, 18 - 2j), 35, -6, 1.2, squash=1.02)
    return replace(pose, tail=-12, wave=3, hands=(-11 + 1j, 18), weapon=40) if step else pose


def _attack(low: float) -> list[Pose]:
    back, lunge = (-10 + 3j, 8 + 3j), (-12 + 3j, 16 + 3j)
    poses = [
        Pose(-2 + 21j, -8, 0, back, (-4 - 11j, 21 + 1j), 66, 5),
        Pose(-4 + 21j, -16, -4, back, (-6 - 9j, 22 + 11j), 88, 15, squash=1.04),
        Pose(6 + 19j, 22, 0, lunge, (-9 - 7j, 19 - 7j), low + 12, -12, 1, sweep=(100, low + 8)),
        Pose(7 + 18j, 25, 3, lunge, (-10 - 5j, 17 - 11j), low, -22, 0.7, 2, 0.97, sweep=(20, low - 2)),
    ]
    return [replace(pose, eyes="fierce") for pose in poses] + [
        Pose(3 + 21j, 10, feet=(-9 + 3j, 12 + 3j), weapon=15)
    ]
