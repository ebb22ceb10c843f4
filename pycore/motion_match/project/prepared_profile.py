"""A profile for an exported GLB.

It holds what glTF has no place for: loops, tags, contacts, actions and the schema.
"""

import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from motion_match.baker import spans
from motion_match.baker.preparation import Prepared
from motion_match.baker.takes.actions import Action, Move
from motion_match.baker.takes.take import Take
from motion_match.runtime.schema import Channel


def export_profile(prepared: Prepared, glb: str, root: str) -> dict[str, Any]:
    """Baking it gives the features of `prepared`. `glb` is the file's path from the profile."""
    rig = prepared.rig
    return {
        "name": prepared.name,
        "model": glb,
        "sample_rate": prepared.sample_rate,
        "up": "+y",
        "forward": "+z",
        "floor": 0,
        "bones": {role: rig.names[bone] for role, bone in rig.roles.items()} | {"root": root},
        "schema": {"name": prepared.schema.name, "channels": list(map(_channel, prepared.schema.channels))},
        "animations": {
            "contexts": list(prepared.contexts),
            "clips": list(map(_clip, prepared.takes)),
            "actions": {action.name: _action(action) for action in prepared.actions},
            "layers": {layer.name: _without(asdict(layer), "name") for layer in prepared.layers},
        },
    }


def _channel(channel: Channel) -> dict[str, Any]:
    entry = {"name": channel.name, "kind": channel.kind, "time": channel.time, "weight": channel.weight}
    sized: dict[str, dict[str, Any]] = {"own": {"size": channel.size}, "axes": {"axes": channel.axes}}
    return _without(entry | sized.get(channel._traits.size, {}) | {"bone": channel.bone})


def _without(fields: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names and value not in (None, "")}


def _action(action: Action) -> dict[str, Any]:
    def entry(move: Move) -> dict[str, Any]:
        fields = asdict(move) | {"combo_window": move.combo}
        fields["cancels"] = [{"start": c.span[0], "end": c.span[1], "by": c.by} for c in move.cancels]
        if isinstance(move.direction, float):
            fields["direction"] = math.degrees(move.direction)
        named = {w.name: _without({"span": w.span, "bone": w.bone}) for w in move.windows}
        fields["warp"] = move.windows[0].span if "" in named else named or None
        fields["place"] = move.place and (*move.place[:2], math.degrees(move.place[2]))
        return _without(fields, "stage", "combo", "next", "windows")

    # An entry holds one chain, so a mirrored copy of a combo is kept as its first clip alone.
    combo = [move for move in action.moves if move.stage == "start" and move.next][:1]
    rest = [move for move in action.moves if move not in combo]
    while combo and combo[-1].next:
        combo.append(rest.pop(next(at for at, move in enumerate(rest) if move.clip == combo[-1].next)))
    return (
        _without(asdict(action), "name", "moves", "max_warp_angle")
        | {"max_warp_degrees": math.degrees(action.max_warp_angle), "combo": list(map(entry, combo))}
        | {"clips": [entry(replace(move, combo=None)) for move in rest if move.stage == "start"]}
        | {move.stage: entry(move) for move in rest if move.stage in ("hold", "leave")}
    )


def _clip(take: Take) -> dict[str, Any]:
    times = np.linspace(0, take.duration, len(take.yaws))

    def span(start: float, end: float) -> list[float]:
        """A little wider, so that rounding keeps the frames at both ends."""
        return [round(max(start - 1e-3, 0), 4), round(min(end, take.duration) + 1e-3, 4)]

    tags = [
        tag.tag
        if tag.start <= 0 and tag.end >= take.duration
        else {"tag": tag.tag} | dict(zip(("start", "end"), span(tag.start, tag.end), strict=True))
        for tag in take.tags
    ]
    contacts = {
        side: [span(times[first], times[after - 1]) for first, after in spans.runs(planted)]
        for side, planted in zip(("left", "right"), take.contacts.T, strict=True)
    }
    optional = {
        "tags": tags,
        "no_entry": [span(*barred) for barred in take.no_entry if barred[1] > 0],
        "cost_bias": take.cost_bias,
        "events": [
            {"name": event.name}
            | ({"time": event.time} if event.end is None else {"start": event.time, "end": event.end})
            for event in take.events
        ],
        "channels": {
            name: {"times": times.tolist(), "values": values.tolist()}
            if np.ptp(values, axis=0).any()
            else values[0].tolist()
            for name, values in take.user_channels.items()
        },
    }
    entry = {"clip": take.name, "name": take.name, "start": 0, "loop": bool(take.loop), "path": "root"}
    return entry | {"guess_tags": False, "contacts": contacts} | {k: v for k, v in optional.items() if v}
