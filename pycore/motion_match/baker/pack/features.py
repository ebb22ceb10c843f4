"""Fills the feature matrix, and finds the scale that each channel is normalised by."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motion_match._native.database import DatabaseView
from motion_match.assets.quaternions import Floats
from motion_match.baker.pack.marks import landings
from motion_match.baker.takes.take import Take
from motion_match.runtime.limbs import SIDES
from motion_match.runtime.schema import Channel, Schema

_CONSTANT = 1e-4
"""A channel whose deviation is under this gets a scale of 1, so that it is not amplified."""
_LEAST_DIRECTION_SCALE = 0.15
"""Clips that hardly turn still wobble. Without a floor, a turning query would be matched on that wobble."""
_STROLL = 0.2235
"""A share of the unit speed.

No larger speed counts as one deviation, or a set with a sprint in it could hardly tell walking from standing.
"""


def _gait_phase(take: Take, times: Floats) -> Floats:
    """Cosine and sine of an angle: 0 as the left foot lands, pi as the right does. Zeros with no steps."""
    steps, feet = landings(take)
    steps, feet = steps[feet < len(SIDES)], feet[feet < len(SIDES)]
    if len(steps) == 0:
        return np.zeros((len(times), 2))
    if take.loop:
        steps = np.concatenate([steps + cycle * take.duration for cycle in (-1, 0, 1)])
        feet, times = np.tile(feet, 3), times % take.duration
    half_turns = feet[0] + np.concatenate([[0], np.cumsum(np.where(feet[1:] == feet[:-1], 2, 1))])
    angles = np.pi * np.interp(times, steps, half_turns)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _contacts(take: Take, times: Floats) -> Floats:
    times = times % take.duration if take.loop else np.clip(times, 0, take.duration)
    frames = np.floor(times / take.duration * (len(take.contacts) - 1) + 0.5).astype(int)
    return np.asarray(take.contacts[frames], float)


_OF_THE_CLIP = {"contact": _contacts, "phase": _gait_phase}


def _supplied(channel: Channel, take: Take) -> Floats:
    """A channel that cannot be measured from one moment of the pose."""
    times = np.linspace(0, take.duration, len(take.yaws))
    if channel._traits.source == "clip":
        return _OF_THE_CLIP[channel.kind](take, times + channel.time)
    return take.user_channels.get(channel.name, np.zeros((len(times), channel.size)))


def bake_features(view: DatabaseView, schema: Schema, takes: Sequence[Take]) -> NDArray[np.float32]:
    features = np.zeros((sum(len(take.yaws) for take in takes), schema.dimensions), "<f4")
    for channel, offset in zip(schema.channels, schema.offsets, strict=True):
        if channel._traits.source in ("clip", "game"):
            features[:, offset : offset + channel.size] = np.concatenate(
                [_supplied(channel, t) for t in takes]
            )
    view.bake_features(features.data)
    return features


def _scale(channel: Channel, deviation: float, stroll: float) -> float:
    if deviation < _CONSTANT:
        return 1.0
    return {
        "free": deviation,
        "direction": max(deviation, _LEAST_DIRECTION_SCALE),
        "speed": min(deviation, stroll),
        "distance": min(deviation, max(stroll * abs(channel.time), _CONSTANT)),
    }[channel._traits.scale]


def channel_scales(schema: Schema, features: NDArray[np.float32], unit_speed: float) -> NDArray[np.float32]:
    """One for each dimension. A channel's dimensions share theirs, so that no direction counts for more."""
    variances = features.var(axis=0, dtype=np.float64)
    scales = []
    for channel, offset in zip(schema.channels, schema.offsets, strict=True):
        deviation = float(np.sqrt(variances[offset : offset + channel.size].mean()))
        scales += [_scale(channel, deviation, _STROLL * unit_speed)] * channel.size
    return np.array(scales, "<f4")
