"""Poses the whole body over its footsteps: weight shift, counter-rotation, lean and arm swing."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from tools.mannequin import legs, rig
from tools.mannequin.course import Course
from tools.mannequin.curves import (
    GRAVITY,
    UP,
    Keys,
    ahead,
    blur,
    compose,
    dot,
    ease,
    leftward,
    length,
    oriented,
    pitched,
    rate_of,
    rolled,
    through,
)
from tools.mannequin.feet import Foot, move_feet, tip
from tools.mannequin.footsteps import Footfall, running

Gesture = Mapping[str, Keys]
"""Keys that add to what the gait does, in degrees and metres, by channel:

- `hips_x`, `hips_z`, `sink`: where the pelvis goes, in the character's frame.
- `hips_`, `chest_`, `head_` + `yaw`, `pitch`, `roll`: in the character's frame, not the parent's.
- `left_`, `right_` + `swing` (forward), `spread` (outward), `twist` (inward), `elbow`, `wrist`, `shrug`.
- `left_`, `right_` + `foot_pitch` (the heel rises), `foot_y`, `foot_z` (the foot leaves the floor).
"""


@dataclass(frozen=True)
class Motion:
    """Transforms in parent space, shaped [frames, bones, 3 or 4], and which feet are down, [frames, 2]."""

    translations: Floats
    rotations: Floats
    contacts: NDArray[np.bool_]


def perform(course: Course, steps: list[Footfall], gesture: Gesture, *, crouch: bool, swing: bool) -> Motion:
    """Without `swing`, the trunk and arms take no part in the gait."""
    body = _Body(course, steps, gesture, crouch, swing)
    world = {"Root": quaternions.from_yaw(course.yaws), **body.trunk()}
    pelvis = body.pelvis_over_floor()
    hips = [
        quaternions.rotate(world["Hips"], rig.OFFSETS[rig.INDEX[f"{side}UpperLeg"]]) for side in rig.SIDES
    ]
    sink = 0.23 * crouch + body.keyed("sink")
    height = legs.pelvis_height([pelvis + hip for hip in hips], body.feet, body.run, body.effort, sink)
    pelvis += height[:, None] * UP
    body.leave_floor()
    both = legs.solve_legs(
        [pelvis + hip for hip in hips], body.pelvis_yaws, body.feet, 0.6 * np.maximum(sink, 0)
    )
    for side, name in enumerate(rig.SIDES):
        turns = both[side] + body.arm(side, world["UpperChest"])
        parts = ("UpperLeg", "LowerLeg", "Foot", "Toes", "Shoulder", "UpperArm", "LowerArm", "Hand")
        world |= {name + part: turn for part, turn in zip(parts, turns, strict=True)}

    rotations = np.stack([world[name] for name in rig.NAMES], axis=1)
    rotations[:, 1:] = compose(quaternions.inverse(rotations[:, rig.PARENTS[1:]]), rotations[:, 1:])
    translations = np.tile(rig.OFFSETS, (len(pelvis), 1, 1))
    translations[:, 0] = course.positions
    translations[:, 1] = quaternions.rotate(quaternions.inverse(world["Root"]), pelvis - course.positions)
    return Motion(translations, rotations, np.stack([~np.isnan(foot.stance) for foot in body.feet], axis=1))


class _Body:
    """The signals that a gait gives, one value a frame, and the poses that follow from them."""

    def __init__(
        self, course: Course, steps: list[Footfall], gesture: Gesture, crouch: float, swing: bool
    ) -> None:
        self.course, self.gesture, self.crouch = course, gesture, crouch
        self.feet: list[Foot] = move_feet(course, steps, crouch)
        for foot, name in zip(self.feet, ("left", "right"), strict=True):
            if f"{name}_foot_pitch" in gesture:
                tip(foot, self.angle(f"{name}_foot_pitch"))
        self.speeds = blur(course.speeds, 0.1)
        # A body that is slow for a moment, in the middle of a hard turn, is still running.
        self.run = blur(
            running(np.hypot(course.speeds, 0.42 * length(blur(course.accelerations, 0.1)))), 0.12
        )
        self.run *= swing
        self.push = blur(course.accelerations, 0.1)
        self.effort = np.interp(blur(length(course.accelerations), 0.12), [0, 5, 9], [0, 7, 15])
        """Degrees by which the knees give, to push or to brake."""
        self.strides = _stride_keys(course, steps) if swing else [(0.0, 0.0)]
        left, right = (~np.isnan(foot.stance) * 1.0 for foot in self.feet)
        self.support = left - right
        """1 on the left foot alone, -1 on the right."""
        feet_yaws = blur((self.feet[0].yaws + self.feet[1].yaws) / 2 - course.yaws, 0.1)
        self.twist = 0.55 * feet_yaws + 0.24 * course.lanes
        self.pelvis_yaws = (
            course.yaws + self.twist - self.stride() * self.by_gait(6, 7) + self.angle("hips_yaw")
        )

    def keyed(self, channel: str) -> Floats:
        return through(self.course.times, self.gesture.get(channel, [(0.0, 0.0)]))

    def angle(self, channel: str) -> Floats:
        return np.radians(self.keyed(channel))

    def by_gait(self, walk: float, run: float) -> Floats:
        """An angle, given in degrees for each gait."""
        return np.radians(walk + (run - walk) * self.run)

    def stride(self, delay: float = 0.0) -> Floats:
        """About 1 when the left leg is furthest ahead, and -1 when the right is."""
        return blur(through(self.course.times - delay, self.strides), 0.03)

    def leave_floor(self) -> None:
        """Moves the feet as a jump's keys say, once the pelvis no longer depends on them."""
        for foot, name in zip(self.feet, ("left", "right"), strict=True):
            up, forward = self.keyed(f"{name}_foot_y"), self.keyed(f"{name}_foot_z")
            foot.ankles[:] += up[:, None] * UP + forward[:, None] * ahead(self.course.yaws)
            foot.stance[up > 1e-9] = np.nan

    def pelvis_over_floor(self) -> Floats:
        course = self.course
        sway = blur(self.support, 0.11) * np.interp(
            self.speeds, [0, 0.7, 1.4, 2.6], [0.04, 0.032, 0.021, 0.014]
        )
        back = self.keyed("hips_z") - 0.09 * self.crouch
        position = course.positions + leftward(course.yaws + course.lanes) * sway[:, None]
        return (
            position
            + leftward(course.yaws) * self.keyed("hips_x")[:, None]
            + ahead(course.yaws) * back[:, None]
        )

    def trunk(self) -> dict[str, Floats]:
        course = self.course
        # The body leans into its acceleration, and a little into its speed.
        velocities = blur(course.velocities, 0.1)
        # Going backward it stays over its toes.
        velocities -= 1.6 * ahead(course.yaws) * np.minimum(dot(velocities, ahead(course.yaws)), 0)[:, None]
        lean = 0.42 * self.push / GRAVITY + velocities * (0.014 + 0.012 * self.run[:, None])
        lean = lean / np.sqrt(1 + dot(lean, lean) / 0.4**2)[:, None]

        def tilted(amount: float) -> Floats:
            return quaternions.from_axis_angle(
                quaternions.normalize(np.cross(UP, lean)), amount * length(lean)
            )

        # The hip of the swinging leg drops just after the other foot takes the weight.
        drop = blur(self.support, 0.06) * 0.5 + rate_of(blur(self.support, 0.11)) * 0.06 * (1 - self.run)
        drop *= np.radians(np.interp(self.speeds, [0, 1.4, 4.0], [2.5, 4.0, 8.0]))
        bounce = blur(np.abs(self.support), 0.05) * self.run * np.radians(2.5)
        # The eyes lead a turn, and the chest follows.
        early = [
            np.interp(course.times + lead, course.times, course.yaws) - course.yaws for lead in (0.07, 0.16)
        ]
        hunch = np.radians(self.crouch)
        pelvis = oriented(
            self.pelvis_yaws,
            self.by_gait(0, 3) + 22 * hunch + self.angle("hips_pitch"),
            drop + self.angle("hips_roll"),
        )
        chest_yaws = course.yaws + 0.35 * self.twist + early[0] + self.stride(0.02) * self.by_gait(5, 14)
        chest = oriented(
            chest_yaws + self.angle("chest_yaw"),
            self.by_gait(0.5, 2) + bounce + 40 * hunch + self.angle("chest_pitch"),
            -0.3 * drop + self.angle("chest_roll"),
        )
        head = oriented(
            course.yaws
            + 0.8 * np.tanh(early[1] / 0.8)
            + self.stride(0.04) * self.by_gait(0.7, 2)
            + self.angle("head_yaw"),
            self.by_gait(1, 2) + 0.5 * bounce + 8 * hunch + self.angle("head_pitch"),
            self.angle("head_roll"),
        )
        pelvis, chest, head = (
            compose(tilted(0.9), pelvis),
            compose(tilted(1.1), chest),
            compose(tilted(0.4), head),
        )
        return {
            "Hips": pelvis,
            "Spine": quaternions.slerp(pelvis, chest, 0.3),
            "Chest": quaternions.slerp(pelvis, chest, 0.68),
            "UpperChest": chest,
            "Neck": quaternions.slerp(chest, head, 0.5),
            "Head": head,
        }

    def arm(self, side: int, chest: Floats) -> list[Floats]:
        """World rotations from the clavicle to the hand. An arm swings against its own side's leg."""
        sign, name = rig.SIGNS[side], rig.SIDES[side].lower()
        calm = 1 - 0.6 * self.crouch
        forward, late, later = (-sign * calm * self.stride(delay) for delay in (0.0, 0.05, 0.1))
        moving = ease(self.speeds / 1.4)
        hunch = np.radians(self.crouch)
        swing = self.by_gait(-2, -13) - np.radians(2) * moving + forward * self.by_gait(19, 36) + 22 * hunch
        elbow = self.by_gait(13, 84) + np.radians(8) * moving + late * self.by_gait(11, 15) + 76 * hunch
        spread = (
            self.by_gait(9, 13) - forward * self.by_gait(1.5, 4) + np.radians(0.4 * self.effort) + 12 * hunch
        )
        twist = self.by_gait(6, 16) + forward * self.by_gait(3, 9) + 6 * hunch
        swing, elbow = swing + self.angle(f"{name}_swing"), elbow + self.angle(f"{name}_elbow")
        spread, twist = spread + self.angle(f"{name}_spread"), twist + self.angle(f"{name}_twist")
        wrist = (later - late) * np.radians(14) + self.angle(f"{name}_wrist")
        shrug = (
            np.radians(-4)
            + 0.16 * np.maximum(np.maximum(swing, spread) - 0.7, 0)
            + self.angle(f"{name}_shrug")
        )

        clavicle = compose(chest, oriented(-sign * 0.16 * np.tanh(swing), 0, sign * shrug))
        hanging = compose(chest, pitched(-swing), rolled(sign * (spread - np.pi / 2)))
        upper = compose(hanging, pitched(twist))
        lower = compose(upper, quaternions.from_yaw(-sign * elbow))
        return [clavicle, upper, lower, compose(lower, oriented(-sign * wrist, 0.1, -sign * 0.1))]


def _stride_keys(course: Course, steps: list[Footfall]) -> Keys:
    """A key for each step: how far it reaches past the other foot, when the legs are furthest apart."""
    keys = []
    for other, step in pairwise(steps):
        if step.land < course.times[0] - 10:
            keys.append((other.lift, 0.0))
            continue
        reach = float(dot(step.position - other.position, ahead((step.yaw + other.yaw) / 2)))
        full = np.interp(abs(reach), [0, 0.75, 1.0, 1.4], [0, 1, 0.85, 1])
        keys.append(
            (min(step.land, other.lift) - 0.02, float(np.copysign(full, reach)) * rig.SIGNS[step.side])
        )
    return keys
