"""Attacks, dodges, a block, reactions and a wave. Each starts and ends standing, but for the held block."""

from collections.abc import Iterator, Mapping

from tools.mannequin.body import Gesture
from tools.mannequin.course import Order
from tools.mannequin.footsteps import Spot, Stride
from tools.mannequin.script import LEFT, RIGHT, Script

Pose = dict[str, float]


def scripts() -> Iterator[Script]:
    yield from _combo()
    yield from _dodges()
    yield from _block()
    yield from _reactions()
    yield Script("Wave", "gesture", 2.4, gesture=_wave())
    flinch = _both(shrug=12, elbow=25, swing=10) | {"chest_pitch": 12, "head_pitch": 20, "head_yaw": 12}
    yield Script("Flinch", "additive", 0.5, gesture=_posed({0: {}, 0.08: flinch, 0.5: {}}))


def extras() -> Iterator[Script]:
    rifle = _arm("right", swing=38, spread=-6, twist=24, elbow=72) | _arm(
        "left", swing=66, spread=-22, twist=30, elbow=34
    )
    yield Script("Aim", "aim", 2.0, loop=True, gesture=_posed({0: rifle, 1.0: rifle | {"chest_pitch": 1}}))

    def offered(elbow: float) -> Pose:
        return _arm("right", swing=32, spread=-24, twist=22, elbow=elbow) | {
            "chest_pitch": 5,
            "chest_yaw": 10,
        }

    shakes = {0.55 + 0.16 * beat: offered(28 if beat % 2 else 44) for beat in range(5)}
    yield Script("Handshake", "gesture", 1.9, gesture=_posed({0: {}, **shakes, 1.9: {}}))


def _posed(poses: Mapping[float, Pose]) -> Gesture:
    """From whole poses by time. What a pose leaves out is as in the idle."""
    channels = sorted({channel for pose in poses.values() for channel in pose})
    return {channel: [(time, pose.get(channel, 0.0)) for time, pose in poses.items()] for channel in channels}


def _arm(side: str, **angles: float) -> Pose:
    return {f"{side}_{joint}": angle for joint, angle in angles.items()}


def _both(**angles: float) -> Pose:
    return _arm("left", **angles) | _arm("right", **angles)


def _turned(degrees: float) -> Pose:
    return {"hips_yaw": 0.55 * degrees, "chest_yaw": degrees, "head_yaw": 0.15 * degrees}


def _dash(start: float, end: float, speed: float, heading: float) -> list[Order]:
    return [Order(0, 0), Order(start, speed, heading, seconds=0.3), Order(end, 0, seconds=0.5)]


_GUARD = _both(swing=36, elbow=112, twist=12) | {"sink": 0.05, "chest_pitch": 9, "head_pitch": 7}


def _combo() -> Iterator[Script]:
    def punch(side: str, turn: float) -> Pose:
        arm = _arm(side, swing=98, spread=abs(turn) - 20, elbow=-6, twist=70, shrug=6)
        return _GUARD | _turned(turn) | arm | {"chest_pitch": 14, "hips_z": 0.04, "sink": 0.07}

    jab = {0: {}, 0.17: _GUARD | _turned(6), 0.3: punch("left", -38), 0.35: punch("left", -40)}
    yield Script(
        "Attack1",
        "attack",
        1.2,
        _dash(0.05, 0.25, 1.1, 0),
        strides=[
            Stride(LEFT, 0.07, 0.28, (0.12, 0.36, 0)),
            Stride(RIGHT, 0.55, 0.8),
            Stride(LEFT, 0.85, 1.1),
        ],
        gesture=_posed(jab | {0.55: _GUARD | _turned(-14), 0.7: _GUARD | _turned(-8), 1.2: {}}),
        events={"hit": 0.3},
    )
    cross = punch("right", 46) | {"right_foot_pitch": 28}
    poses = {0: {}, 0.2: _GUARD | _turned(-30), 0.35: cross, 0.42: cross, 0.68: _GUARD | _turned(8), 1.3: {}}
    yield Script(
        "Attack2",
        "attack",
        1.3,
        _dash(0.07, 0.32, 1.2, 0),
        strides=[Stride(LEFT, 0.07, 0.3, (0.14, 0.44, 5)), Stride(RIGHT, 0.7, 0.95), Stride(LEFT, 1.0, 1.22)],
        gesture=_posed(poses),
        events={"hit": 0.35},
    )

    def kick(up: float, forward: float, pitch: float, back: float) -> Pose:
        trunk = {"hips_pitch": -1.3 * back, "chest_pitch": -back, "hips_x": 0.07, "hips_z": 0.005 * back}
        arms = _arm("right", swing=30 - 4 * back, spread=back, elbow=100 - 3 * back) | {"sink": 0.03}
        return _GUARD | trunk | arms | _arm("right_foot", y=up, z=forward, pitch=pitch) | {"hips_yaw": back}

    shifted = _GUARD | {"hips_x": 0.06, "sink": 0.07}
    poses = {0: {}, 0.18: shifted, 0.36: kick(0.5, 0.2, 25, 6), 0.5: kick(0.86, 0.93, -55, 18)}
    poses |= {0.56: kick(0.85, 0.92, -55, 18), 0.74: kick(0.44, 0.24, 20, 7), 0.98: shifted, 1.5: {}}
    yield Script("Attack3", "attack", 1.5, gesture=_posed(poses), events={"hit": 0.5})


def _dodges() -> Iterator[Script]:
    """A low bound off the right foot, two steps to brake, and two to stand again."""
    low = _GUARD | _both(spread=14, elbow=60, swing=20) | {"sink": 0.17, "hips_pitch": 18, "chest_pitch": 32}

    def bound(first: Spot, second: Spot) -> list[Stride]:
        braking = [Stride(LEFT, 0.08, 0.4, first), Stride(RIGHT, 0.25, 0.57, second)]
        return [*braking, Stride(LEFT, 0.6, 0.88), Stride(RIGHT, 0.92, 1.13)]

    # Sideways the feet must not cross, so the right one comes down first.
    skip = [Stride(LEFT, 0.08, 0.52, (1.68, 0, 20)), Stride(RIGHT, 0.25, 0.45, (0.98, -0.04, -4))]
    for name, heading, strides in (
        ("Forward", 0, bound((0.12, 1.0, 5), (-0.13, 1.6, -8))),
        ("Back", 180, bound((0.14, -1.08, 14), (-0.14, -1.7, -16))),
        ("Left", 90, [*skip, Stride(RIGHT, 0.62, 0.87), Stride(LEFT, 0.92, 1.13)]),
    ):
        yield Script(
            f"Dodge{name}",
            "dodge",
            1.5,
            _dash(0.05, 0.39, 3.6, heading),
            strides=strides,
            gesture=_posed({0: {}, 0.18: low, 0.36: low | {"sink": 0.1}, 0.6: low, 1.3: {}}),
            twin="DodgeRight" if name == "Left" else "",
        )


def _block() -> Iterator[Script]:
    cover = _both(swing=72, spread=-12, elbow=108, twist=14, shrug=6)
    cover |= {"sink": 0.08, "hips_z": -0.03, "hips_pitch": 8, "chest_pitch": 15, "head_pitch": 18}
    breath = cover | {"sink": 0.09, "chest_pitch": 17}
    yield Script("BlockEnter", "block", 0.25, gesture=_posed({0: {}, 0.25: cover}))
    yield Script("BlockHold", "block", 1.6, loop=True, gesture=_posed({0: cover, 0.8: breath}))
    yield Script("BlockLeave", "block", 0.5, gesture=_posed({0: cover, 0.5: {}}))


def _reactions() -> Iterator[Script]:
    """Each is named for the side that the blow comes from, and staggers away from it."""
    thrown = _both(spread=22, elbow=35, shrug=8) | {"sink": 0.05}
    for name, heading, foot, jolt in (
        ("Front", 180, RIGHT, {"chest_pitch": -16, "head_pitch": -26, "chest_yaw": -12} | _both(swing=35)),
        ("Back", 0, LEFT, {"chest_pitch": 24, "hips_pitch": 6, "head_pitch": -12} | _both(swing=-25)),
        ("Left", -90, RIGHT, {"chest_roll": 18, "head_roll": 26, "head_yaw": -30, "chest_yaw": -16}),
    ):
        sagged = _both(spread=8, elbow=40, swing=12) | {"sink": 0.07, "chest_pitch": 14, "head_pitch": 14}
        yield Script(
            f"Hit{name}",
            "hit",
            1.1,
            _dash(0.02, 0.16, 1.3, heading),
            strides=[Stride(foot, 0.07, 0.32), Stride(1 - foot, 0.45, 0.75)],
            gesture=_posed({0: {}, 0.11: thrown | jolt, 0.45: sagged, 1.1: {}}),
            events={"impact": 0.0},
            twin="HitRight" if name == "Left" else "",
        )


def _wave() -> Gesture:
    def raised(elbow: float) -> Pose:
        arm = _arm("right", swing=20, spread=72 + (70 - elbow) / 6, twist=-78, elbow=elbow)
        return arm | {"chest_roll": -3, "head_roll": 4}

    beats = {0.5 + 0.22 * beat: raised(48 if beat % 2 else 92) for beat in range(6)}
    return _posed({0: {}, **beats, 2.4: {}})
