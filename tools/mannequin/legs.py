"""Fits the legs between the pelvis and the feet.

A straight leg is a singularity: a millimetre of reach turns the knee by degrees. So the height of the
pelvis and the swinging knee are solved over a whole take, as smooth curves that never need a leg's length.
"""

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker.ik import upper_bone
from tools.mannequin import rig
from tools.mannequin.curves import (
    GRAVITY,
    RATE,
    UP,
    ahead,
    blur,
    compose,
    dot,
    ease,
    fair,
    hermite,
    leftward,
    length,
    oriented,
    pitched,
)
from tools.mannequin.feet import Foot, Swing, ankle_offset

_BONE = float(length(rig.THIGH))
"""The thigh and the shin are equally long."""
_REST_BEND = float(np.arctan2(rig.THIGH[2], -rig.THIGH[1]))
_STRAIGHTEST = np.radians(7)
_KNEE_ROOM = 0.11

# The knee's bend over a stance, in degrees.
_STANCE = [0.0, 0.12, 0.25, 0.45, 0.65, 0.85, 1.0]
_WALKING_KNEE = [13, 17, 17, 9, 8, 14, 30]
_RUNNING_KNEE = [20, 33, 44, 50, 43, 28, 20]


def _reach(knees: Floats) -> Floats:
    return np.asarray(2 * _BONE * np.cos(knees / 2))


def _knee(reaches: Floats) -> Floats:
    return np.asarray(2 * np.arccos(np.minimum(reaches / (2 * _BONE), 1)))


def pelvis_height(hips: list[Floats], feet: list[Foot], run: Floats, effort: Floats, sink: Floats) -> Floats:
    """How high to carry hip joints that are given at height zero.

    Standing legs ask for the knee of their gait, less `sink`; with no foot down, the body falls freely.
    """
    weights, target = np.full(len(run), 1e-9), np.zeros(len(run))
    ceiling = np.full(len(run), 2.0)
    for hip, foot in zip(hips, feet, strict=True):
        down = ~np.isnan(foot.stance)
        stance = np.nan_to_num(foot.stance)
        walking = np.interp(stance, _STANCE, _WALKING_KNEE)
        knee = np.radians(walking + (np.interp(stance, _STANCE, _RUNNING_KNEE) - walking) * run + effort)
        # A knee that took or gave up the weight while straight would snap.
        straightest = _STRAIGHTEST + np.radians(6 + 7 * run) * (
            1 - ease(np.minimum(stance, 1 - stance) / 0.2)
        )
        leg = hip - foot.ankles
        spread = leg[:, 0] ** 2 + leg[:, 2] ** 2
        wanted, highest = (
            np.sqrt(np.maximum(_reach(bend) ** 2 - spread, 0.1)) - leg[:, 1] for bend in (knee, straightest)
        )
        weight = down * (0.008 + 0.04 * run) * (1 - 0.9 * (1 - run) * ease((stance - 0.7) / 0.3))
        weights += weight
        target += weight * wanted
        ceiling = np.where(down, np.minimum(ceiling, highest), ceiling)
    flying = np.isnan(feet[0].stance) & np.isnan(feet[1].stance)
    target = target / weights
    # Bent legs are springs rather than stilts, and do not vault the body over each step.
    target += (0.915 - target) * 0.75 * ease(sink / 0.2) - sink
    return -fair(-target, weights, -ceiling, flying * GRAVITY / RATE**2)


def solve_legs(
    hips: list[Floats], pelvis_yaws: Floats, feet: list[Foot], splay: Floats
) -> list[list[Floats]]:
    """World rotations of each thigh, shin, foot and toes. Knees turn out by `splay`, and more to pass."""

    def solve(splay: Floats) -> list[list[Floats]]:
        return [_solve_leg(hips[side], pelvis_yaws, feet[side], rig.SIGNS[side] * splay) for side in (0, 1)]

    both = solve(splay)
    left, right = (hip + quaternions.rotate(leg[0], rig.THIGH) for hip, leg in zip(hips, both, strict=True))
    overlap = np.maximum(_KNEE_ROOM - length(left - right), 0)
    return solve(splay + 0.6 * np.tanh(30 * blur(overlap, 0.07))) if overlap.any() else both


def _solve_leg(hip: Floats, pelvis_yaws: Floats, foot: Foot, splay: Floats) -> list[Floats]:
    ankles, pitches = foot.ankles.copy(), foot.pitches.copy()
    toes = np.minimum(pitches, 0) + np.maximum(pitches, 0) * ease(
        (ankles[:, 1] - ankle_offset(pitches)[0]) / 0.05
    )
    hinge = leftward(foot.yaws + 0.3 * (pelvis_yaws - foot.yaws) + splay)
    floor = np.zeros(len(hip))
    # How the foot hangs from the shin decides how high the ankle must be: twice round settles it.
    for _ in range(2):
        ankles = _ease_knee(hip, foot, floor)
        _, shin = _bones(hip, ankles, hinge)
        shin_pitches = np.arctan2(-dot(shin, ahead(foot.yaws)), -shin[:, 1])
        for swing in foot.swings:
            u, frames = swing.progress, swing.frames
            if frames.start < 2 or frames.stop > len(hip) - 2:
                continue
            pitches[frames] = _swing_pitch(foot, swing, shin_pitches)
            limp = ease(u / 0.35) * (1 - ease((u - 0.6) / 0.4))
            toes[frames] = np.minimum(pitches[frames], 0) + np.maximum(pitches[frames], 0) * limp
            tip = rig.TOE_LENGTH * np.sin(np.maximum(toes[frames], 0)) * 0.8
            floor[frames] = ankle_offset(pitches[frames])[0] + tip + swing.clearance * np.sin(np.pi * u) ** 2
    ankles = _ease_knee(hip, foot, floor)
    thigh, shin = _bones(hip, ankles, hinge)
    across = quaternions.normalize(
        hinge - quaternions.normalize(ankles - hip) * dot(hinge, quaternions.normalize(ankles - hip))[:, None]
    )
    return [
        compose(_aim(thigh, across), pitched(_REST_BEND)),
        compose(_aim(shin, across), pitched(-_REST_BEND)),
        oriented(foot.yaws, pitches, 0),
        oriented(foot.yaws, toes, 0),
    ]


def _swing_pitch(foot: Foot, swing: Swing, shin_pitches: Floats) -> Floats:
    """In a long step the foot hangs from the shin. In a short one the sole stays nearly level."""
    u, before, after = swing.progress, swing.frames.start - 1, swing.frames.stop
    start, end = foot.pitches[before], foot.pitches[after]
    flex = foot.pitches - shin_pitches
    hanging = (
        shin_pitches[swing.frames] + flex[before] * (1 - ease(u / 0.65)) + flex[after] * ease((u - 0.4) / 0.6)
    )
    level = hermite(u, start, 0.5 * start, end, 0)
    stride = length(foot.ankles[after] - foot.ankles[before])
    pitch = level + (hanging - level) * ease((stride - 0.1) / 0.9)
    # Near its ends the swing carries on the roll of the stance.
    leaving, arriving = np.diff(foot.pitches)[[before - 1, after]] * (len(u) + 1)
    pitch += (start + leaving * u * (1 - u) ** 4 - pitch) * (1 - ease(u / 0.3))
    pitch += (end - arriving * (1 - u) * u**8 - pitch) * ease((u - 0.7) / 0.3)
    return np.asarray(pitch)


def _ease_knee(hip: Floats, foot: Foot, floor: Floats) -> Floats:
    """Draws a swinging ankle toward the hip, until it is above `floor` and the knee turns smoothly."""
    leg = foot.ankles - hip
    reach = length(leg)
    knees = _knee(reach)
    down = ~np.isnan(foot.stance)
    longest = reach * (hip[:, 1] - floor) / np.maximum(-leg[:, 1], 0.01)
    least = np.where(down, 0, np.maximum(_knee(longest), _STRAIGHTEST))
    eased = fair(knees, np.where(down, 1e6, np.interp(knees, [0.2, 0.7], [0.01, 0.1])), least)
    return np.where(down[:, None], foot.ankles, hip + leg * (_reach(eased) / reach)[:, None])


def _bones(hip: Floats, ankles: Floats, hinge: Floats) -> tuple[Floats, Floats]:
    """The directions of the thigh and the shin."""
    along = quaternions.normalize(ankles - hip)
    front = quaternions.normalize(np.cross(along, hinge))
    span = np.minimum(length(ankles - hip), 2 * _BONE)[:, None]
    return upper_bone(along, front, _BONE, _BONE, span) / _BONE, upper_bone(
        along, -front, _BONE, _BONE, span
    ) / _BONE


def _aim(direction: Floats, across: Floats) -> Floats:
    """The rotation that takes -Y to `direction` and +X to `across`, which are at right angles."""
    yaws = np.arctan2(-across[:, 2], across[:, 0])
    frame = oriented(yaws, 0, np.arcsin(across[:, 1]))
    local = quaternions.rotate(quaternions.inverse(frame), direction)
    return compose(frame, pitched(np.arctan2(-local[:, 2], -dot(local, UP))))
