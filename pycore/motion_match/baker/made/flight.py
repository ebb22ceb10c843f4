"""Fits jumps and falls to a body that the game moves through the air."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.made.cycles import Cycle, Stride, tagged
from motion_match.baker.made.made_take import made_take
from motion_match.baker.made.standing import sample, to_and_fro
from motion_match.baker.motion import UP, compose
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take

_OFF_THE_GROUND, _HARDLY = 0.04, 0.03
"""In leg lengths."""
_ENTRY, _TOUCHING_DOWN, _FALL_SECONDS = 0.05, 0.06, 1.6
"""Seconds."""


def without_rise(chains: Chains, take: Take, standing: float) -> Take:
    """The body's rise is the game's, so it goes from the pose to the path. `standing` is the pelvis's height.

    A jump is then entered only where it leaves the ground, and a landing only where it is about to touch.
    """
    jumping, landing = tagged(take, "jump"), tagged(take, "land")
    aloft = jumping | tagged(take, "fall") | landing
    if not aloft.any() or not chains.legs:
        return take
    times, at = np.linspace(0, take.duration, len(take.yaws)), chains.posed(take).positions
    pelvis, toes = at[:, chains.pelvis, 1], at[:, chains.toes, 1].min(axis=1)
    low = toes < chains.rest.positions[chains.toes, 1].min() + _OFF_THE_GROUND * chains.leg
    rise: Floats = np.zeros(len(times))
    barred = []
    for start, end in spans.runs(aloft):
        # Legs stretch as they push off, so only what both the hips and the toes gain is a rise.
        gained = np.minimum(pelvis - standing, toes - chains.rest.positions[chains.toes, 1].min())
        rise[start:end] = np.maximum(gained[start:end], 0) * ~take.contacts[start:end].any(axis=1)
    for start, end in spans.runs(jumping & (not take.loop)):
        top = start + int(np.argmax(toes[start:end]))
        leaves = start + max(np.flatnonzero(low[start:top]), default=0)
        leaves = max(
            min(leaves, int(np.searchsorted(times, max(take.duration - 0.3, 0.4 * take.duration)))), start
        )
        barred += [(times[start], times[leaves] - 1e-3)] * bool(leaves > start)
        barred.append((times[leaves] + _ENTRY, times[end - 1]))
    for start, end in spans.runs(landing & (not take.loop)):
        touches = times[start + min(np.flatnonzero(low[start:end]), default=0)] - _TOUCHING_DOWN
        barred += [(times[start], touches)] * bool(touches > times[start])
        barred.append((touches + _TOUCHING_DOWN + 2 * _ENTRY, times[end - 1]))
    no_entry = (*take.no_entry, *((float(a), float(b)) for a, b in barred if a <= b))
    # A profile that leaves another way in has the last word.
    if any(not any(a <= time <= b for a, b in no_entry) for time in times[aloft]):
        take = replace(take, no_entry=no_entry)
    if rise.max() < _HARDLY * chains.leg:
        return take
    rise = np.full(len(rise), rise.min()) if take.loop else spans.blur(rise, 0.02 / times[1])
    translations, above = take.translations.copy(), chains.parents[chains.pelvis]
    up = (
        UP
        if above < 0
        else quaternions.rotate(quaternions.inverse(chains.posed(take).rotations[:, above]), UP)
    )
    translations[:, chains.pelvis] -= rise[:, None] * up
    path, origin = take.path + np.outer(rise, UP), replace(take.origin, as_authored=False)
    return replace(take, translations=translations, path=path, origin=origin)


def make_fall(chains: Chains, takes: Sequence[Take], strides: Sequence[Stride], rate: float) -> Take | None:
    """A pose to fall in, swaying a little: from late in the longest flight, or else from mid-step."""
    frames = round(_FALL_SECONDS * rate)
    flights = [
        ((end - start) * take.duration / len(take.yaws), start, end, take)
        for take in takes
        for start, end in spans.runs(tagged(take, "jump", "fall") & ~take.contacts.any(axis=1))
    ]
    if flights:
        seconds, at, end, take = max(flights, key=lambda flight: flight[0])
        last = at + 0.8 * (end - 1 - at)
        motion = sample(
            chains, take, to_and_fro(last - min(0.3, 0.12 / seconds) * (end - 1 - at), last, frames)
        )
    elif strides and chains.legs:
        stride = min(strides, key=lambda each: (not each.runs, each.direction**2 + each.flaw))
        cycle, take, at = Cycle.of(chains, stride), stride.take, stride.first
        phases = cycle.middles[0] + to_and_fro(0.1, 0.17, frames)
        motion = compose(chains.parents, *cycle.local(phases, 0.8))
        if chains.upright and chains.head >= 0:
            chains.turn(
                motion, chains.pelvis, quaternions.swing(chains.trunk(motion)[0], chains.trunk(chains.rest))
            )
    else:
        return None
    return made_take(
        chains, take, at, "fall", "fall", _FALL_SECONDS, motion, np.zeros((frames, len(chains.legs)), bool)
    )
