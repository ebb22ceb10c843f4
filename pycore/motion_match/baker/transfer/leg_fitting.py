"""Bends retargeted legs so that a foot which was planted stays planted on legs of other proportions."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.clip_preparation import PreparedClip
from motion_match.baker.motion import (
    FRONT,
    GROUND,
    UP,
    Flags,
    GroundPath,
    Motion,
    length,
    subtree,
    swing,
    turn,
)

_STRAIGHTEST = 0.998
"""Of a leg's length."""


def fit_legs(source: Body, target: Body, clip: PreparedClip, motion: Motion, path: GroundPath) -> Motion:
    """`motion` is the clip on the target with only its rotations copied, and `path` its path at that size."""
    if not (target.has("thigh") and target.has("knee")):
        return motion
    step = float(clip.times[1] - clip.times[0])
    cycles = spans.cycles_for(1, len(motion), step) if clip.loop else 0
    own, ratio = spans.middle_cycle(len(motion), cycles), target.leg / source.leg
    path = path.repeated(cycles)

    # The source's toes, scaled, keep still when they should. The target's are beside them, by an offset that
    # comes from its wider hips or longer feet; holding that offset through each contact keeps them still too.
    scaled = clip.motion.positions[:, source.toes] * ratio
    scaled[..., 1] += target.stance.positions[target.toes, 1] - source.toe_height * ratio
    offsets = (motion.positions[:, target.toes] - scaled) * GROUND
    offsets = turn(spans.repeat_loop(offsets, cycles), path.yaws[:, None])
    contacts = spans.repeat_loop(clip.contacts, cycles)
    held = np.stack([_held(offsets[:, foot], contacts[:, foot], step) for foot in range(2)], axis=1)
    toes = scaled + turn(held, -path.yaws[:, None])[own]

    feet = target.pair("foot")
    ankles = toes + motion.positions[:, feet] - motion.positions[:, target.toes]
    # A long foot that lands on its heel would sink it into the floor.
    ankles[..., 1] = np.maximum(ankles[..., 1], 0.9 * target.stance.positions[feet, 1])
    drop = spans.repeat_loop(_drop_to_reach(target, motion, ankles), cycles)
    motion.positions[:, subtree(target.parents, target.roles["hips"]), 1] -= _eased(drop, step)[own, None]
    for side, leg in enumerate(zip(target.pair("thigh"), target.pair("knee"), feet, strict=True)):
        _reach(target, motion, *leg, ankles[:, side])
    return motion


def _held(offsets: Floats, planted: Flags, step: float) -> Floats:
    """Constant through each contact, and easing back to the given offsets between contacts."""
    change = np.zeros_like(offsets)
    for start, end in spans.runs(planted):
        change[start:end] = offsets[start:end].mean(axis=0) - offsets[start:end]
    if not planted.any():
        return offsets
    frames, known = np.arange(len(offsets)), np.flatnonzero(planted)
    between = np.stack([np.interp(frames, known, column) for column in change[known].T], axis=1)
    return spans.blur(offsets + between, 0.015 / step)


def _drop_to_reach(body: Body, motion: Motion, ankles: Floats) -> Floats:
    """How far the hips must sink for both legs to reach."""
    reach = motion.positions[:, body.pair("thigh")] - ankles
    highest = np.sqrt(np.maximum((_STRAIGHTEST * body.leg) ** 2 - length(reach * GROUND) ** 2, 0))
    return np.asarray(np.clip((reach @ UP - highest).max(axis=1), 0, 0.1 * body.leg))


def _eased(drop: Floats, step: float) -> Floats:
    """A smooth curve that is hardly ever under the given one."""
    reach = max(round(0.08 / step), 1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(drop, reach, mode="edge"), 2 * reach + 1)
    return spans.blur(windows.max(axis=1), reach / 2)


def _reach(body: Body, motion: Motion, thigh: int, knee: int, foot: int, goal: Floats) -> None:
    """Two-bone IK, in place. The knee keeps pointing where it did, and the foot keeps its rotation."""
    hip, bend, ankle = (motion.positions[:, bone].copy() for bone in (thigh, knee, foot))
    upper, lower = length(bend - hip)[:, None], length(ankle - bend)[:, None]
    was, line = quaternions.normalize(ankle - hip), quaternions.normalize(goal - hip)
    span = np.clip(length(goal - hip)[:, None], np.abs(upper - lower) + 1e-6, (upper + lower) * 0.9999)
    # A straight knee points nowhere, so the front of the thigh has a say.
    turned = quaternions.multiply(
        motion.rotations[:, thigh], quaternions.inverse(body.stance.rotations[thigh])
    )
    pole: Floats = bend - hip + 0.1 * upper * quaternions.rotate(turned, FRONT)
    pole = quaternions.normalize(pole - was * np.sum(pole * was, axis=1, keepdims=True))
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    out = np.sqrt(np.maximum(upper**2 - along**2, 0)) * quaternions.rotate(swing(was, line), pole)
    new_bend, new_ankle = hip + along * line + out, hip + span * line

    thighs, shins, feet = (subtree(body.parents, bone) for bone in (thigh, knee, foot))
    for bones, old, new, rotation in (
        (thighs & ~shins, hip, hip, swing(bend - hip, new_bend - hip)),
        (shins & ~feet, bend, new_bend, swing(ankle - bend, new_ankle - new_bend)),
    ):
        moved = motion[:, bones].moved(-old[:, None]).turned(rotation[:, None]).moved(new[:, None])
        motion.positions[:, bones], motion.rotations[:, bones] = moved.positions, moved.rotations
    motion.positions[:, feet] += (new_ankle - ankle)[:, None]
