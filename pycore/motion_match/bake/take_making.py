"""Turns a prepared clip into a take: in parent space, at the profile's scale and the clip's speed."""

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.bake import spans
from motion_match.bake.bodies.body import Body
from motion_match.bake.choices import Choice
from motion_match.bake.clips.clip_preparation import Performance
from motion_match.bake.documents.animation_set import ChannelKeys
from motion_match.bake.takes import Origin, TagRange, Take
from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime.schema import Schema


def make_take(name: str, body: Body, choice: Choice, clip: Performance, scale: float, schema: Schema) -> Take:
    entry, start = choice.entry, float(clip.times[0])
    moments = (clip.times - start) / entry.speed

    def in_take(field: str, begin: float, end: float) -> tuple[float, float]:
        if begin > max(choice.clip.duration, clip.times[-1]):
            raise choice.past_the_end(field, begin)
        return (begin - start) / entry.speed, (end - start) / entry.speed

    declared = [(tag.tag, in_take("tags", tag.start, tag.end or np.inf)) for tag in entry.tags]
    tags = [TagRange(tag, max(begin, 0.0), end) for tag, (begin, end) in declared if end >= 0]
    for tag, frames in clip.guessed_tags.items():
        for first, after in spans.runs(frames):
            tags.append(
                TagRange(
                    tag, float(moments[first]), float(moments[after - 1]) if after < len(frames) else np.inf
                )
            )
    translations, rotations = clip.motion.local(body.parents)
    return Take(
        name=name,
        duration=float(moments[-1]),
        loop=clip.loop,
        translations=(translations * scale).astype(np.float32),
        rotations=rotations.astype(np.float32),
        path=(clip.path.positions - clip.path.positions[0]) * scale,
        yaws=clip.path.yaws,
        path_source=clip.path_source,
        contacts=clip.contacts,
        origin=Origin(choice.asset.path.name, choice.clip.name, start, entry.speed, clip.as_authored),
        tags=tuple(tags),
        no_entry=tuple(in_take("no_entry", *span) for span in entry.no_entry),
        cost_bias=entry.cost_bias,
        user_channels=_user_channels(choice, clip.times, schema),
    )


def _user_channels(choice: Choice, times: Floats, schema: Schema) -> dict[str, Floats]:
    sizes = {channel.name: channel.size for channel in schema.channels if channel.kind == "user"}
    channels: dict[str, Floats] = {}
    for name, value in choice.entry.channels.items():
        place = f"{choice.place}.channels.{name}"
        if name not in sizes:
            hint = suggestion(name, sizes) if sizes else f'Add {{"kind": "user", "name": "{name}"}} to it.'
            raise MotionMatchError(f"{place}: the schema has no such user channel. {hint}")
        keys = value if isinstance(value, ChannelKeys) else ChannelKeys(times=(0,), values=(value,))
        if any(len(key) != sizes[name] for key in keys.values):
            raise MotionMatchError(f"{place}: the channel's size is {sizes[name]}. Give that many numbers.")
        channels[name] = np.stack(
            [np.interp(times, keys.times, c) for c in np.transpose(keys.values)], axis=1
        )
    return channels
