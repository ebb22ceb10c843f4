"""A file's units, axes and floor: as declared, else guessed from the poses that its skeleton takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.bodies.mapped_skeleton import HUMAN_LEG, MappedSkeleton
from motion_match.baker.documents.skeleton_settings import METRES_PER_UNIT, AxisName, SkeletonSettings
from motion_match.baker.guesses import Notes
from motion_match.baker.motion import Motion, length

AXES: dict[AxisName, Floats] = {
    cast(AxisName, sign + letter): (1.0 if sign == "+" else -1.0) * axis
    for sign in "+-"
    for letter, axis in zip("xyz", np.eye(3), strict=True)
}
_CLEARLY = np.cos(np.radians(30))


@dataclass(frozen=True)
class Space:
    units: str | float
    up: AxisName
    forward: AxisName
    floor: float = 0.0
    askew: float = 0.0
    """Radians by which it is turned to the left of `forward`."""

    @property
    def metres_per_unit(self) -> float:
        return METRES_PER_UNIT[self.units] if isinstance(self.units, str) else self.units

    def convert(self, motion: Motion) -> Motion:
        """To metres, with Y up, +Z forward and the floor at 0."""
        if (self.up, self.forward) != ("+y", "+z"):
            up, forward = AXES[self.up], AXES[self.forward]
            motion = motion.turned(quaternions.from_matrix(np.array([np.cross(up, forward), up, forward])))
        if self.askew:
            motion = motion.turned(quaternions.from_yaw(-self.askew))
        return Motion(motion.positions * self.metres_per_unit - [0, self.floor, 0], motion.rotations)


def find_space(
    skeleton: MappedSkeleton,
    rest: Motion,
    poses: Motion,
    gaits: Sequence[Motion],
    in_metres: bool,
    settings: SkeletonSettings,
    notes: Notes,
) -> Space:
    """`in_metres`: the format promises metres and +Y up, and it takes clear evidence to overrule that."""
    up = settings.up or _up(skeleton, rest, poses, in_metres, settings.forward, notes)
    forward, askew = (
        (settings.forward, 0.0)
        if settings.forward
        else _forward(skeleton, rest, poses, gaits, up, in_metres, notes)
    )
    leg = skeleton.leg_length(poses)
    space = Space(settings.units or ("m" if in_metres else _units(leg, notes)), up, forward, 0.0, askew)
    if settings.floor is not None or skeleton.legless:
        return replace(space, floor=settings.floor or 0.0)
    return replace(space, floor=_floor(skeleton, space.convert(rest), space.convert(poses), in_metres, notes))


def _nearest_axis(direction: Floats, across: AxisName | None = None) -> tuple[AxisName, float]:
    """The axis, and the cosine of the angle to it. It is at right angles to `across`."""
    choices = [name for name in AXES if not across or name[1] != across[1]]
    best = max(choices, key=lambda name: float(AXES[name] @ direction))
    return best, float(AXES[best] @ quaternions.normalize(direction))


def _up(
    skeleton: MappedSkeleton,
    rest: Motion,
    poses: Motion,
    in_metres: bool,
    forward: AxisName | None,
    notes: Notes,
) -> AxisName:
    directions = _upward(skeleton, poses)
    up, _ = _nearest_axis(directions.mean(axis=0), forward)
    choices = {f"{axis} is up": {"up": axis, "forward": None} for axis in (up, "+y", "+z")}
    if in_metres:
        if up == "+y" or _upward(skeleton, rest) @ AXES[up] < _CLEARLY:
            return "+y" if not forward or forward[1] != "y" else up
        notes.doubt(
            "up", f"the format has +y up, but the character stands along {up}, so that is up", choices
        )
    elif np.mean(directions @ AXES[up] > _CLEARLY) < 0.5:
        notes.doubt("up", f"{up} is up, though the character seldom stands along it", choices)
    else:
        notes.guess("up", f"{up} is up")
    return up


def _upward(skeleton: MappedSkeleton, motion: Motion) -> Floats:
    tops = skeleton.of_legs("thigh", "foot") if skeleton.has("thigh") else [skeleton.roles["hips"]]
    feet = motion.positions[..., skeleton.of_legs("foot"), :].mean(axis=-2)
    return quaternions.normalize(motion.positions[..., tops, :].mean(axis=-2) - feet)


def _forward(
    skeleton: MappedSkeleton,
    rest: Motion,
    poses: Motion,
    gaits: Sequence[Motion],
    up: AxisName,
    authored: bool,
    notes: Notes,
) -> tuple[AxisName, float]:
    """The nearest axis, and how far it is turned from that both at rest and in its clips."""

    def front(motion: Motion) -> Floats:
        left, right = (motion.positions[:, bone] for bone in skeleton.pair("flank", "thigh", "foot"))
        return np.asarray(np.cross(quaternions.normalize(left - right), AXES[up]).mean(axis=0))

    at_rest, in_clips = front(rest[None]), front(poses)
    if (
        gaits and not skeleton.legless
    ):  # Hips may be held at an angle, but feet swing along the way of travel.
        toes = gaits[0].positions[:, skeleton.toes] - gaits[0].positions[:, [skeleton.roles["hips"]]]
        swings = np.cross(toes - toes.mean(axis=0), AXES[up]).reshape(-1, 3)
        line = np.cross(np.linalg.eigh(swings.T @ swings)[1][:, -1], AXES[up])
        if abs(along := line @ in_clips) > 0.6:
            in_clips = line * np.sign(along)
    stays_turned = authored and min(length(at_rest), length(in_clips)) > 0.8 and at_rest @ in_clips > 0.85
    for motion, ahead in ((rest[None], at_rest), (poses, in_clips)):
        forward, cosine = _nearest_axis(ahead, up)
        if stays_turned and max(cosine, _nearest_axis(in_clips, up)[1]) < np.cos(np.radians(6)):
            askew = float(np.arctan2(np.cross(AXES[forward], ahead) @ AXES[up], AXES[forward] @ ahead))
            notes.guess("forward", f"it faces {np.degrees(askew):.0f} degrees to the left of {forward}")
            return forward, askew
        stands = skeleton.legs[2:] or np.median(_upward(skeleton, motion) @ AXES[up]) > 0.7
        if cosine > _CLEARLY and length(ahead) > 0.8 and stands:
            notes.guess("forward", f"it faces {forward}")
            return forward, 0.0
    usual: dict[str, AxisName] = {"z": "-y", "y": "+z", "x": "+z"}
    notes.guess("forward", f"it faces no one way, so {usual[up[1]]} stands for forward")
    return usual[up[1]], 0.0


def _units(leg: float, notes: Notes) -> str | float:
    # A small stylised character in metres or centimetres is likelier than a person in a rare unit.
    if 0.2 < leg < 1.6:
        unit = "m"
    else:
        unit = min(METRES_PER_UNIT, key=lambda name: abs(np.log(leg * METRES_PER_UNIT[name] / HUMAN_LEG)))
    choices = {f"The unit is {name}": {"units": name} for name in (unit, "m", "cm", "in")}
    metres = leg * METRES_PER_UNIT[unit]
    if 0.68 < metres < 1.02:
        notes.guess("units", f"the unit is {unit}, which makes its legs {metres:.2f} m long")
    elif unit == "m" or 0.5 < metres < 1.3:
        notes.doubt("units", f"the unit is {unit}, though that makes its legs {metres:.2f} m long", choices)
    else:
        fitted = float(np.clip(float(f"{HUMAN_LEG / leg:.4g}"), 1e-6, 1e6))
        text = f"no usual unit fits, so its legs are made {HUMAN_LEG} m long"
        notes.doubt("units", text, {"Keep that size": {"units": fitted}, **choices})
        return fitted
    return unit


def hover(skeleton: MappedSkeleton, rest: Motion, poses: Motion, in_metres: bool, floor: float) -> float:
    """How far above `floor` the soles are at their lowest. The poses have that floor at 0."""
    level, (low, _, high) = skeleton.planted_height(poses), _planted_heights(skeleton, poses)
    if low <= level + floor <= high:  # They stand on the file's origin, which shows where the soles are.
        return -floor
    if floor == 0 and _floor(skeleton, rest, poses, in_metres, Notes("", [])) == 0:
        return 0.0
    return level - float(np.clip(level, low, high))


def _planted_heights(skeleton: MappedSkeleton, poses: Motion) -> list[float]:
    """The least, the usual and the most for a foot's lowest joint: how far up it lies, no file says."""
    shares = (-0.03, 0.025, 0.06) if skeleton.has("toe") else (-0.03, 0.09, 0.17)
    leg = skeleton.leg_length(poses)
    return [share * leg for share in shares]


def _floor(skeleton: MappedSkeleton, rest: Motion, poses: Motion, in_metres: bool, notes: Notes) -> float:
    """0, unless the feet are clearly off it."""
    level, leg = skeleton.planted_height(poses), skeleton.leg_length(poses)
    low, usual, high = _planted_heights(skeleton, poses)
    if low <= level <= high:
        return 0.0
    # A modeller stands a character on the origin, though its boots may be thick and its clips loose.
    heights = (level, float(rest.positions[skeleton.toes, 1].min()))
    if in_metres and any(-0.12 * leg <= height <= 0.45 * leg for height in heights):
        return 0.0
    floor = round(level - usual, 3)
    text = f"the planted feet put the floor at {floor:g} m"
    if in_metres or abs(floor) > 0.15 * leg:
        notes.doubt("floor", text, {"That is the floor": {"floor": floor}, "The floor is at 0": {"floor": 0}})
    else:
        notes.guess("floor", text)
    return floor
