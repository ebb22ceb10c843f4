"""Turns an animation set's actions and layers into those that are assembled, in the times of their takes."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from motion_match.baker.documents.action_entry import ActionEntry, MoveEntry, Stage
from motion_match.baker.documents.loading import Recipe
from motion_match.baker.takes.actions import Action, Cancel, Layer, Move, Span, Window
from motion_match.baker.takes.take_making import TakeRecord, mirrored_name
from motion_match.base.errors import MotionMatchError, suggestion

_DEGREES = {"front": 0.0, "left": 90.0, "back": 180.0, "right": -90.0}


def make_layers(recipe: Recipe) -> tuple[Layer, ...]:
    return tuple(Layer(name, **entry.model_dump()) for name, entry in recipe.animations.layers.items())


def make_actions(recipe: Recipe, records: Sequence[TakeRecord]) -> tuple[Action, ...]:
    clips = {place: each for each in records for place in each.source.moves}
    actions = []
    for name, entry in recipe.animations.actions.items():
        place = f"{recipe.animations_place}actions.{name}"
        if entry.layer and entry.layer not in recipe.animations.layers:
            hint = suggestion(entry.layer, recipe.animations.layers)
            raise MotionMatchError(f'{place}.layer: there is no layer "{entry.layer}". {hint}')
        actions.append(
            Action(
                name,
                _moves(entry, place, clips, list(recipe.animations.actions)),
                entry.priority,
                entry.layer or "",
                entry.buffer,
                entry.root_motion,
                entry.max_warp_distance,
                math.radians(entry.max_warp_degrees),
            )
        )
    return tuple(actions)


def _moves(
    action: ActionEntry, place: str, clips: Mapping[str, TakeRecord], actions: list[str]
) -> tuple[Move, ...]:
    listed = [(f"{place}.{within}", stage, entry) for within, stage, entry in action.moves()]
    chain = [clips[at].take.name for at, _, _ in listed[: len(action.combo)]]
    if len(set(chain)) < len(chain):
        raise MotionMatchError(f'{place}.combo: a clip comes twice. Give the second a "name" of its own.')
    moves = []
    for index, (at, stage, entry) in enumerate(listed):
        for wrong in (by for cancel in entry.cancels for by in cancel.by if by not in actions):
            raise MotionMatchError(
                f'{at}.cancels: there is no action "{wrong}". {suggestion(wrong, actions)}'
            )
        following = clips[listed[index + 1][0]] if index + 1 < len(action.combo) else None
        for mirrored in (False, True)[: 1 + (clips[at].is_mirrored and stage in ("start", "follow"))]:
            moves.append(_move(at, stage, entry, action, clips[at], following, mirrored))
    return tuple(moves)


def _move(
    place: str,
    stage: Stage,
    entry: MoveEntry,
    action: ActionEntry,
    clip: TakeRecord,
    following: TakeRecord | None,
    mirrored: bool,
) -> Move:
    def name(of: TakeRecord) -> str:
        return mirrored_name(of.take.name) if mirrored and of.is_mirrored else of.take.name

    def window(field: str, span: Span | None) -> Span | None:
        return clip.window(f"{place}.{field}", *span) if span else None

    duration, side = clip.take.duration, -1 if mirrored else 1
    direction = entry.direction if entry.direction is not None or stage != "start" else action.direction
    return Move(
        clip=name(clip),
        stage=stage,
        entry=window("entry", entry.entry) or (0.0, 0.0),
        protected=window("protected", entry.protected),
        cancels=tuple(
            Cancel(clip.window(f"{place}.cancels", cancel.start, cancel.end), cancel.by)
            for cancel in entry.cancels
        ),
        combo=(window("combo_window", entry.combo_window) or (duration / 2, duration)) if following else None,
        next=name(following) if following else "",
        direction=_yaw(direction, mirrored),
        windows=tuple(
            Window(key, clip.window(f"{place}.warp", *span), bone or "")
            for key, span, bone in _windows(entry)
        ),
        place=entry.place and (entry.place[0] * side, entry.place[1], math.radians(entry.place[2]) * side),
    )


def _windows(entry: MoveEntry) -> list[tuple[str, Span, str | None]]:
    if isinstance(entry.warp, dict):
        return sorted(
            ((name, each.span, each.bone) for name, each in entry.warp.items()), key=lambda each: each[1]
        )
    return [("", entry.warp, None)] if entry.warp else []


def _yaw(direction: str | float | None, mirrored: bool) -> float | Literal["travel"] | None:
    if direction is None:
        return None
    if direction == "travel":
        return "travel"
    degrees = _DEGREES[direction] if isinstance(direction, str) else direction
    return math.radians(-degrees if mirrored else degrees)
