"""Derives a character's path from its hips, for clips with no root motion of their own."""

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.motion import GROUND, Flags, GroundPath, Motion, length, wrap
from motion_match.baker.numerics import solve_bands

_CUTOFF = 0.45
"""Hertz: half the pace of a slow stride, so that the sway of each step stays in the pose."""
_LEEWAY = 0.06
"""Metres that the hips may stray from the path before it is pulled after them."""
_YAW_LEEWAY = np.radians(9)
_STRAIGHT = np.radians(5)
"""A loop that turns less than this in a cycle goes straight."""


def path_of_hips(body: Body, motion: Motion, step: float, loop: bool) -> GroundPath:
    raw = GroundPath(motion.positions[:, body.roles["hips"]] * GROUND, body.facing(motion))
    feet = motion.positions[:, body.toes]
    if not loop:
        return _smoothed(raw, feet, step, body.size)
    if length(np.ptp(feet, axis=0)).max() < 0.05 * body.size:
        place, yaw = raw.positions.mean(axis=0), raw.yaws.mean()
        return GroundPath(np.tile(place, (len(motion), 1)), np.full(len(motion), yaw))
    frames, turned = len(motion), raw.yaws[-1] - raw.yaws[0]
    if abs(wrap(turned)) < _STRAIGHT:
        raw = GroundPath(raw.positions, raw.yaws - np.linspace(0, wrap(turned), frames))
    cycles = spans.cycles_for(6, frames, step)
    feet = spans.repeat_loop(raw.taken_out_of(motion[:, body.toes]).positions, cycles)
    raw = raw.repeated(cycles)
    path, middle = _smoothed(raw, raw.carry(feet), step, body.size), spans.middle_cycle(frames, cycles)
    return GroundPath(path.positions[middle], path.yaws[middle])


def _smoothed(raw: GroundPath, feet: Floats, step: float, size: float) -> GroundPath:
    still = _standing(raw, feet, step, size)
    positions = follow(raw.positions, still, step, _LEEWAY * size)
    # The body may turn a long way on feet that only pivot.
    turning = np.zeros_like(still)
    for start, end in spans.runs(still):
        turning[start:end] = abs(raw.yaws[end - 1] - raw.yaws[start]) > np.radians(45)
    return GroundPath(positions, follow(raw.yaws[:, None], still & ~turning, step, _YAW_LEEWAY)[:, 0])


def _standing(raw: GroundPath, feet: Floats, step: float, size: float) -> Flags:
    """Both feet are down, and the body has come to rest over them. It may then sway as it likes."""
    down: Flags = spans.speeds(spans.blur(feet, 0.03 / step), step).max(axis=1) < 0.2 * size
    settled = spans.speeds(spans.blur(raw.positions, 0.05 / step), step) < 0.15 * size
    settled &= np.abs(np.gradient(spans.blur(raw.yaws, 0.05 / step), step)) < np.radians(25)
    still = np.zeros_like(down)
    for start, end in spans.runs(down):
        calm = start + np.flatnonzero(settled[start:end])
        if len(calm):
            still[0 if start == 0 else calm[0] : end if end == len(down) else calm[-1] + 1] = True
    # A clip may begin or end with just a moment of standing.
    edges = np.zeros_like(still)
    edges[[0, -1]] = True
    brief = spans.without_short_runs(spans.grown_from(edges, still), min(0.1 / step, len(still)))
    return brief | spans.without_short_runs(still, 0.25 / step)


def follow(target: Floats, still: Flags, step: float, leeway: float) -> Floats:
    """The least accelerating curve that keeps within about `leeway` of [frames, n], and holds where `still`.

    A plain low-pass filter that is slow enough to ignore sway also cuts the corners of stops and pivots.
    Here the pull toward the target grows, pass by pass, only where the curve has strayed too far.
    """
    frames = len(target)
    if frames < 3:
        return np.repeat(target.mean(axis=0, keepdims=True), frames, axis=0) if still.all() else target
    bands = np.zeros((3, frames))
    for offset, (own, following) in enumerate(((1, -2), (4, -2), (1, 0))):  # squared second differences
        bands[0, offset : frames - 2 + offset] += own
        bands[1, offset : frames - 2 + offset] += following
    bands[2, :-2] = 1
    held = 1e3 * (still[1:] & still[:-1])  # squared first differences
    bands[0, :-1] += held
    bands[0, 1:] += held
    bands[1, :-1] -= held

    centre = target.mean(axis=0)
    boost = np.zeros(frames)
    for _ in range(8):
        pull = (2 * np.pi * _CUTOFF * step) ** 4 * np.exp(boost)
        system = np.vstack([bands[0] + pull, bands[1:]])
        curve: Floats = centre + solve_bands(system, pull[:, None] * (target - centre))
        excess = np.log(np.maximum(length(curve - target) / leeway, 1)) * ~still
        if not excess.any():
            break
        boost = np.minimum(boost + 3 * spans.blur(excess, 0.12 / step), 6)
    for start, end in spans.runs(still):
        curve[start:end] = curve[start]
    return curve
