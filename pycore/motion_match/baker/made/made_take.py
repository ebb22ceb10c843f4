"""Turns made poses into a take."""

import numpy as np

from motion_match.baker.clips.context_tags import CONTEXTS
from motion_match.baker.clips.gait_tags import GAITS
from motion_match.baker.motion import Flags, GroundPath, Motion
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Event, TagRange, Take
from motion_match.runtime.clip import Origin

MADE_BIAS = 3.0
"""What a made loop costs more than its source. It is over the margin for a switch, so a real clip that fits
as well takes over."""
_OF_THE_MOTION = {*GAITS, *CONTEXTS, "stop", "turn_in_place"} - {"crouch"}


def made_take(
    chains: Chains,
    source: Take,
    at: int,
    name: str,
    tag: str,
    seconds: float,
    motion: Motion,
    contacts: Flags,
    path: GroundPath | None = None,
    source_seconds: float = 1e-3,
) -> Take:
    """A loop of these frames, with the other tags and the user channels of its source at frame `at`.

    It stands for that many seconds of the source from there, and has their events and their other tracks.
    """
    closed = np.arange(len(motion) + 1) % len(motion)
    translations, rotations = chains.with_shoes(motion)[closed].local(chains.parents)
    path, time = path or GroundPath.still(len(closed)), at / (len(source.yaws) - 1) * source.duration
    kept = {span.tag for span in source.tags if span.start - 1e-6 <= time <= span.end} - _OF_THE_MOTION
    pace, origin = source_seconds / seconds, source.origin
    span = at, at + source_seconds / source.duration * (len(source.yaws) - 1)
    events = [
        Event(event.name, (event.time - time) / pace, event.end and min((event.end - time) / pace, seconds))
        for event in source.events
        if 0 <= event.time - time < source_seconds
    ]
    return Take(
        name=f"{source.name}_{name}",
        duration=seconds,
        loop=True,
        translations=translations.astype(np.float32),
        rotations=rotations.astype(np.float32),
        path=path.positions,
        yaws=path.yaws,
        path_source="declared",
        contacts=contacts[closed],
        origin=Origin(
            origin.file,
            origin.clip,
            origin.start + time * origin.speed,
            origin.speed * pace,
            False,
            source.name,
        ),
        events=tuple(events),
        tags=tuple(map(TagRange, sorted({tag, *kept}))),
        cost_bias=source.cost_bias + MADE_BIAS,
        scales={
            bone: ratios[
                np.rint(np.interp(closed, [0, len(motion)], span)).astype(int).clip(0, len(ratios) - 1)
            ]
            for bone, ratios in source.scales.items()
        },
        user_channels={
            key: np.tile(values[at], (len(closed), 1)) for key, values in source.user_channels.items()
        },
    )
