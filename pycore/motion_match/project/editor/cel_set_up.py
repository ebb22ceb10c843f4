"""Saves a drafted cel graph for the editor's set-up. It runs inside the editor too, so it reads no images."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.base.json_writing import write_json
from motion_match.base.names import word_set, words
from motion_match.cels.drafting import Draft

_BOXES = word_set("hit hurt box hitbox hurtbox attack damage collision collider")
_MOVING = ("run", "running", "walk", "walking", "move", "moving", "fly", "swim")
_STRIKING = word_set("attack slash swing stab punch kick shoot")
_MOST_SLICES = 8


def save_draft(draft: Draft, stem: Path) -> dict[str, Any]:
    """No file is replaced, and a graph that is there for the same art is used. Returns what set-up needs."""
    for number in count(1):
        path = stem.with_name(f"{stem.name}{f'_{number}' * (number > 1)}.cels.json")
        if not path.exists():
            write_json(path, draft.document)
            break
        with suppress(MotionMatchError):
            if _is_like(read_json(path), draft.document):
                break
    names = list(draft.states)
    moving = next((name for word in _MOVING for name in names if word in words(name)), names[0])
    once = [name for name in names if draft.states[name].play == "once" and _STRIKING & set(words(name))]
    has_pivots = {
        track.name: any(
            key and key.pivot != (key.x + key.width / 2, key.y + key.height / 2)
            for key in track.keys.values()
        )
        for track in draft.atlas.slices[:_MOST_SLICES]
    }
    return {
        "graph": path.as_posix(),
        "states": names,
        "moving": moving,
        "attack": once[0] if once else "",
        "from_above": any({*state.directions} - {"left", "right"} for state in draft.states.values()),
        "size": draft.atlas.frames[0].size or (32, 32),
        "areas": {name: not pivot or bool(_BOXES & set(words(name))) for name, pivot in has_pivots.items()},
        "notes": [note.replace("use --grid", "change the cell in the graph's file") for note in draft.notes],
    }


def _is_like(saved: object, drafted: dict[str, Any]) -> bool:
    if "atlas" not in drafted:
        return saved == drafted
    return isinstance(saved, dict) and "root" in saved and saved.get("atlas") == drafted["atlas"]
