"""Bends retargeted legs so that a foot which was planted stays planted on legs of other proportions."""

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.clips.clip_preparation import PreparedClip
from motion_match.baker.ik import reach
from motion_match.baker.motion import FRONT, GROUND, UP, Flags, GroundPath, Motion, length, subtree, turn

_STRAIGHTEST = 0.998
"""Of a leg's length."""


def fit_legs(source: Body, target: Body, clip: PreparedClip, motion: Motion, path: GroundPath) -> Motion:
    """`motion` is the clip on the target with only its rotations copied, and `path` its path at that size."""
    if source.legs != target.legs or any(f"{leg}_knee" not in target.roles for leg in target.legs):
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
    held = np.stack(
        [_held(offsets[:, foot], contacts[:, foot], step) for foot in range(len(target.legs))], axis=1
    )
    toes = scaled + turn(held, -path.yaws[:, None])[own]

    feet = target.of_legs("foot")
    ankles = toes + motion.positions[:, feet] - motion.positions[:, target.toes]
    # A long foot that lands on its heel would sink it into the floor.
    ankles[..., 1] = np.maximum(ankles[..., 1], 0.9 * target.stance.positions[feet, 1])
    drop = spans.repeat_loop(_drop_to_reach(target, motion, ankles), cycles)
    motion.positions[:, subtree(target.parents, target.roles["hips"]), 1] -= _eased(drop, step)[own, None]
    for side, leg in enumerate(zip(target.of_legs("thigh"), target.of_legs("knee"), feet, strict=True)):
        turned = quaternions.multiply(
            motion.rotations[:, leg[0]], quaternions.inverse(target.stance.rotations[leg[0]])
        )
        reach(target.parents, motion, leg, ankles[:, side], quaternions.rotate(turned, FRONT))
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
    legs = motion.positions[:, body.of_legs("thigh")] - ankles
    highest = np.sqrt(np.maximum((_STRAIGHTEST * body.leg) ** 2 - length(legs * GROUND) ** 2, 0))
    return np.asarray(np.clip((legs @ UP - highest).max(axis=1), 0, 0.1 * body.leg))


def _eased(drop: Floats, step: float) -> Floats:
    """A smooth curve that is hardly ever under the given one."""
    frames = max(round(0.08 / step), 1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(drop, frames, mode="edge"), 2 * frames + 1)
    return spans.blur(windows.max(axis=1), frames / 2)
