"""Lays a manifest's events, actions and layers out as an `mm_repertoire`."""

from collections.abc import Callable, Mapping
from typing import Any

from motion_match._native._core import lib

MAX_WINDOWS: int = lib.MM_MAX_WINDOWS
MAX_LAYERS: int = lib.MM_MAX_LAYERS
_ACTION_FIELDS = ("priority", "buffer", "root_motion", "max_warp_distance", "max_warp_angle")
_MOVE_FIELDS = ("clip", "opens", "entry", "protect", "combo", "direction", "climbs")
Array = Callable[[str, list[Any]], Any]
"""Makes a C array of a type, and keeps it alive."""


def constant(prefix: str, word: str) -> int:
    """The enumerator that a manifest's word stands for. cffi cannot look up text that is not Unicode."""
    return int(getattr(lib, f"{prefix}_{word.upper()}".encode(errors="replace").decode()))


def _action_tables(entries: list[dict[str, Any]]) -> tuple[list[Any], list[Any], list[Any]]:
    actions: list[Any] = []
    moves: list[Any] = []
    cancels: list[Any] = []
    for action in entries:
        first = len(moves)
        by_stage = {move["stage"]: first + index for index, move in enumerate(action["moves"])}
        for move in action["moves"]:
            placed = {
                "action": len(actions),
                "stage": constant("MM_STAGE", move["stage"]),
                "next": -1 if move["next"] < 0 else first + move["next"],
                "windows": [
                    [window["span"], window["point"], window["by_hands"]] for window in move["windows"]
                ],
                "window_count": len(move["windows"]),
                "first_cancel": len(cancels),
                "cancel_count": len(move["cancels"]),
                "direction_kind": constant("MM_DIRECTION", move["direction_kind"]),
            }
            moves.append({field: move[field] for field in _MOVE_FIELDS} | placed)
            cancels += move["cancels"]
        placed = {
            "track": action["layer"] + 1,
            "hold": by_stage.get("hold", -1),
            "leave": by_stage.get("leave", -1),
        }
        actions.append({field: action[field] for field in _ACTION_FIELDS} | placed)
    return actions, moves, cancels


def repertoire(manifest: Mapping[str, Any], array: Array) -> dict[str, Any]:
    """Every field but `marks`, which is a section."""
    events, layers = manifest["events"], manifest["layers"]
    if len(events["first_marks"]) != len(manifest["clips"]) + 1:
        raise ValueError("its events do not fit its clips")
    if any(len(layer["weights"]) != len(manifest["skeleton"]["bones"]) for layer in layers):
        raise ValueError("a layer does not fit its skeleton")
    actions, moves, cancels = _action_tables(manifest["actions"])
    masks = [[array("float", layer["weights"]), layer["additive"], layer["blend_time"]] for layer in layers]
    fields = {
        "name_count": len(events["names"]),
        "mark_count": events["first_marks"][-1],
        "first_marks": array("int32_t", events["first_marks"]),
    }
    for kind, rows in [("action", actions), ("move", moves), ("cancel", cancels), ("layer", masks)]:
        fields |= {f"{kind}s": array(f"mm_{kind}", rows), f"{kind}_count": len(rows)}
    return fields
