"""Checks actions against their clips, and resolves their names to indices."""

import math
from collections.abc import Sequence
from itertools import pairwise

from motion_match._native.repertoire import MAX_WINDOWS
from motion_match.assets import quaternions
from motion_match.baker.pack.manifest import StoredAction, StoredMove, StoredWindow
from motion_match.baker.pack.marks import TOLERANCE
from motion_match.baker.pack.warp_windows import climbs, found_windows, landing_point
from motion_match.baker.takes.actions import Action, Layer, Move, Span
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take
from motion_match.base.errors import MotionMatchError, suggestion

_LEAST_TRAVEL = 0.02
"""Metres."""


def _index(place: str, kind: str, wanted: str, known: Sequence[str]) -> int:
    if wanted not in known:
        raise MotionMatchError(f'{place}: there is no {kind} "{wanted}". {suggestion(wanted, known)}')
    return known.index(wanted)


def _window(place: str, span: Span | None, take: Take, *, may_be_empty: bool = False) -> Span:
    if span is None:
        return 0.0, 0.0
    start, end = span[0], take.duration if span[1] == math.inf else span[1]
    if not 0 <= start <= end <= take.duration + TOLERANCE or not (
        may_be_empty or start < min(end, take.duration)
    ):
        raise MotionMatchError(
            f'{place}: {start:g} to {end:g} s is not a window inside "{take.name}", which lasts '
            f"{take.duration:.3f} s. Give a start and then an end within it."
        )
    return min(start, take.duration), min(end, take.duration)


def _direction(place: str, move: Move, take: Take) -> tuple[str, float]:
    if move.direction is None:
        return "none", 0.0
    if move.direction != "travel":
        return "side", float(move.direction)
    x, _, z = quaternions.rotate(quaternions.from_yaw(-take.yaws[0]), take.path[-1] - take.path[0])
    if math.hypot(x, z) < _LEAST_TRAVEL:
        raise MotionMatchError(
            f'{place}: "{take.name}" does not travel. Name its direction, or give it a path.'
        )
    return "travel", math.atan2(x, z)


def _protected(place: str, move: Move, take: Take) -> Span:
    if move.protected is not None:
        return _window(place, move.protected, take, may_be_empty=True)
    # A hold stays protected at its very end, where a clip that does not loop waits.
    return 0.0, {"hold": 2 * take.duration, "leave": 0.0}.get(move.stage, take.duration)


def _move_entry(
    place: str, action: Action, move: Move, takes: Sequence[Take], names: Sequence[str], chains: Chains
) -> StoredMove:
    clip = _index(place, "clip", move.clip, [take.name for take in takes])
    take, place = takes[clip], f"{place}: {move.clip}"
    if bool(move.next) != bool(move.combo):
        raise MotionMatchError(
            f"{place}: a combo needs both a window and the clip that comes next. Give both."
        )
    moves_body = action.root_motion and not action.layer
    windows = move.windows or (found_windows(chains, take) if moves_body else ())
    if len(windows) > MAX_WINDOWS or any(a.span[1] > b.span[0] for a, b in pairwise(windows)):
        raise MotionMatchError(f"{place}: warp: give it at most {MAX_WINDOWS} windows, one after another.")
    if move.windows and (action.layer or not action.root_motion):
        raise MotionMatchError(
            f"{place}: warp: this action does not move the body. Give it root motion, and no layer."
        )
    kind, yaw = _direction(f"{place}: direction", move, take)
    has_start = any(other.stage == "start" for other in action.moves)
    return StoredMove(
        clip=clip,
        stage=move.stage,
        opens=move.stage == ("start" if has_start else "hold"),
        entry=_window(f"{place}: entry", move.entry, take, may_be_empty=True),
        protect=_protected(f"{place}: protected", move, take),
        combo=_window(f"{place}: combo", move.combo, take),
        windows=[
            StoredWindow(
                each.name,
                _window(f"{place}: warp", each.span, take),
                *landing_point(f"{place}: warp", chains, take, each),
            )
            for each in windows
        ],
        climbs=moves_body and climbs(chains, take),
        start=move.place or take.start,
        next=_index(f"{place}: next", "clip", move.next, [m.clip for m in action.moves]) if move.next else -1,
        cancels=[
            (_window(f"{place}: cancel", cancel.span, take), by)
            for cancel in move.cancels
            for by in [_index(f"{place}: cancel", "action", each, names) for each in cancel.by] or [-1]
        ],
        direction_kind=kind,
        direction=yaw,
    )


def _check_stages(place: str, action: Action) -> None:
    stages = [move.stage for move in action.moves]
    if "start" not in stages and "hold" not in stages:
        raise MotionMatchError(f"{place}: it has no clip to start with. Name one.")
    if stages.count("hold") > 1 or stages.count("leave") > stages.count("hold"):
        raise MotionMatchError(
            f"{place}: a held action has one clip to hold and at most one to leave by. Give it those."
        )


def action_entries(
    name: str, actions: Sequence[Action], layers: Sequence[Layer], takes: Sequence[Take], chains: Chains
) -> list[StoredAction]:
    entries, names = [], [action.name for action in actions]
    for action in actions:
        place = f"{name}: actions.{action.name}"
        _check_stages(place, action)
        layer = _index(place, "layer", action.layer, [each.name for each in layers]) if action.layer else -1
        moves = [_move_entry(place, action, move, takes, names, chains) for move in action.moves]
        warp = action.max_warp_distance, action.max_warp_angle
        entries.append(
            StoredAction(action.name, action.priority, layer, action.buffer, action.root_motion, *warp, moves)
        )
    return entries
