"""Turns chosen clips into takes: on the model, in parent space, scaled and retimed."""

from dataclasses import dataclass, replace

import numpy as np

from motion_match.assets.model import Asset
from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.bodies.body import Body
from motion_match.baker.bodies.space import AXES
from motion_match.baker.clips.clip_preparation import PreparedClip, prepare_clip
from motion_match.baker.clips.in_place import Pace
from motion_match.baker.documents.clip_entry import ChannelKeys
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.guesses import Guess, Notes
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import yaw_of
from motion_match.baker.takes.take import Event, Origin, Rig, TagRange, Take
from motion_match.baker.transfer.mirror import Mirror
from motion_match.baker.transfer.source_bodies import Bodies
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime.schema import Schema

Reading = tuple[PreparedClip, list[Guess]]
_ROUNDING = 0.01
"""Seconds by which a time that was copied from a report may pass the end of its clip."""


@dataclass(frozen=True)
class TakeRecord:
    """A clip's take, with what was decided on the way."""

    source: SourceClip
    take: Take
    pace: Pace | None
    loop_gap: float
    is_mirrored: bool

    def window(self, place: str, start: float, end: float | None) -> tuple[float, float]:
        """From seconds of the source clip to seconds of the take, cut to what was kept of it."""
        origin, duration = self.take.origin, self.take.duration
        last = origin.start + duration * origin.speed
        end = max(last, start) if end is None else end
        if not (
            origin.start <= end
            and start <= min(end, last)
            and end <= max(self.source.clip.duration, last) + _ROUNDING
        ):
            raise MotionMatchError(
                f'{place}: {start:g} to {end:g} s is not a window inside "{self.take.name}", which runs from '
                f"{origin.start:g} to {last:.3f} s. Give a start and an end, in seconds of the source clip."
            )
        return max(start - origin.start, 0.0) / origin.speed, min(
            (end - origin.start) / origin.speed, duration
        )


def make_rig(body: Body, model: Asset, scale: float) -> Rig:
    translations, rotations = body.rest.local(body.parents)
    rig = Rig(
        body.names,
        body.parents,
        translations * scale,
        rotations,
        body.roles,
        0.0,
        scale,
        legless=body.legless,
    )
    if not body.authored:
        return rig
    yaw, size = (
        float(yaw_of(AXES[body.space.forward] + 0.0)) + body.space.askew,
        scale * body.space.metres_per_unit,
    )
    armature = model.skeleton.parents[model.skeleton.joints.argmax()]
    unit = abs(np.linalg.det(model.skeleton.rest_matrices()[armature])) ** (1 / 3) if armature >= 0 else 1.0
    return replace(rig, model_yaw=yaw, model_scale=size, bone_unit=float(size * unit))


def mirrored_name(name: str) -> str:
    return f"{name}_mirrored"


class TakeMaker:
    def __init__(self, recipe: Recipe, model: Asset, bodies: Bodies, rate: float) -> None:
        self._recipe, self._model, self._bodies, self._rate = recipe, model, bodies, rate
        self._mirror: Mirror | None = None
        self.takes: dict[str, Take] = {}
        self.records: list[TakeRecord] = []

    def read(self, source: SourceClip) -> Reading:
        notes = Notes(source.name, [], is_clip=True)
        return prepare_clip(
            self._bodies.by_file[source.asset.path].body, source, self._rate, notes
        ), notes.guesses

    def add(self, source: SourceClip, clip: PreparedClip) -> None:
        """Adds the clip's takes."""
        source_body, body = self._bodies.by_file[source.asset.path], self._bodies.model
        if source_body.retarget:
            clip = source_body.retarget(clip)
        elif source.asset is not self._model or (body.space.up, body.space.floor) != ("+y", 0):
            clip = replace(clip, as_authored=False)
        take, mirror = self._add_take(source.name, source, clip), source.entry.mirror
        if mirror is None:
            mirror = self._recipe.animations.mirror and not source.moves
        if mirror:
            self._mirror = self._mirror or Mirror(body)
            self._add_take(mirrored_name(source.name), source, self._mirror(clip))
        self.records.append(
            TakeRecord(source, take, clip.pace, clip.loop_gap * self._recipe.profile.scale, mirror)
        )

    def _add_take(self, name: str, source: SourceClip, clip: PreparedClip) -> Take:
        if name in self.takes:
            raise MotionMatchError(
                f'{source.place}.name: two clips are called "{name}". Give one another name.'
            )
        entry, scale, clock = source.entry, self._recipe.profile.scale, _Clock(source, clip.times)
        body, start = self._bodies.model, clip.path.positions[0] * scale
        translations, rotations = clip.motion.local(body.parents)
        self.takes[name] = Take(
            name=name,
            duration=clock.duration,
            loop=clip.loop,
            translations=(translations * scale).astype(np.float32),
            rotations=rotations.astype(np.float32),
            path=(clip.path.positions - clip.path.positions[0]) * scale,
            yaws=clip.path.yaws,
            path_source=clip.path_source,
            contacts=clip.contacts[:, :0] if body.legless else clip.contacts,
            origin=Origin(
                source.asset.path.name, source.clip.name, clock.start, entry.speed, clip.as_authored
            ),
            tags=_tags(source, clip, clock),
            no_entry=tuple(clock.span("no_entry", *span) for span in entry.no_entry),
            cost_bias=entry.cost_bias,
            events=_events(source, clock),
            user_channels=_user_channels(source, clip.times, self._recipe.schema),
            start=(float(start[0]), float(start[2]), float(clip.path.yaws[0])),
            scales=_scales(source, clip.times, body.names),
        )
        return self.takes[name]


class _Clock:
    """Converts seconds of the source clip to seconds of the take."""

    def __init__(self, source: SourceClip, times: Floats) -> None:
        self._source, self._last = source, max(source.clip.duration, float(times[-1]))
        self.start = float(times[0])
        self.duration = self.at(times[-1])

    def at(self, time: float) -> float:
        return float(time - self.start) / self._source.entry.speed

    def span(self, field: str, start: float, end: float | None) -> tuple[float, float]:
        if start > self._last + _ROUNDING:
            raise self._source.past_the_end(field, start)
        return self.at(min(start, self._last)), np.inf if end is None else self.at(end)


def _tags(source: SourceClip, clip: PreparedClip, clock: _Clock) -> tuple[TagRange, ...]:
    declared = [(tag.tag, *clock.span("tags", tag.start, tag.end)) for tag in source.entry.tags]
    tags = [TagRange(tag, max(start, 0.0), end) for tag, start, end in declared if end >= 0]
    for tag, frames in clip.guessed_tags.items():
        for first, after in spans.runs(frames):
            end = clock.at(clip.times[after - 1]) if after < len(frames) else np.inf
            tags.append(TagRange(tag, clock.at(clip.times[first]), end))
    return tuple(tags)


def _events(source: SourceClip, clock: _Clock) -> tuple[Event, ...]:
    """Those that a trim cuts away are dropped."""
    events = []
    for event in source.entry.events:
        start, end = clock.span("events", event.start if event.time is None else event.time, event.end)
        if event.time is not None and 0 <= start <= clock.duration:
            events.append(Event(event.name, start))
        elif event.time is None and max(start, 0.0) < min(end, clock.duration):
            events.append(Event(event.name, max(start, 0.0), min(end, clock.duration)))
    return tuple(events)


def _scales(source: SourceClip, times: Floats, names: tuple[str, ...]) -> dict[int, Floats]:
    skeleton, scales = source.asset.skeleton, dict[int, Floats]()
    for track in source.clip.tracks:
        name, rest = skeleton.names[track.bone], skeleton.rest.scales[track.bone]
        if track.target == "scales" and skeleton.joints[track.bone] and name in names:
            ratios = track.sample(times) / np.where(rest == 0, 1, rest)
            if np.abs(ratios - 1).max() > 0.005:
                scales[names.index(name)] = ratios
    return scales


def _user_channels(source: SourceClip, times: Floats, schema: Schema) -> dict[str, Floats]:
    sizes = {channel.name: channel.size for channel in schema.channels if channel.kind == "user"}
    channels: dict[str, Floats] = {}
    for name, value in source.entry.channels.items():
        place = f"{source.place}.channels.{name}"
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
