"""How a schema extends another. It works on plain JSON, so the editor's dock can ask it too."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from motion_match.baker.documents.finder import existing, locate
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import portable_path
from motion_match.base.names import as_typed

Json = dict[str, Any]
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("built_in").glob("*.json"))}
_DEEPEST = 16


def find_schema(reference: str, folder: Path, place: str) -> Path:
    if as_typed(reference) in BUILT_IN:
        return BUILT_IN[as_typed(reference)]
    if not Path(reference).suffix:
        raise MotionMatchError(
            f'{place}: no schema is called "{reference}". {suggestion(reference, BUILT_IN)}'
        )
    return existing(locate(reference, folder), place)


def channel_name(entry: Json) -> str:
    kind = as_typed(str(entry.get("kind")))
    return str(entry.get("name") or (f"{entry['bone']}_{kind}" if entry.get("bone") else kind))


def all_channels(
    schema: Json, folder: Path, place: str, read: Callable[[Path], Json], depth: int = 0
) -> list[Json]:
    """The entries that it inherits and then its own, with its `weights` applied. `place` starts an error."""
    entries = list(schema.get("channels") or ())
    if reference := schema.get("extends"):
        if depth >= _DEEPEST:
            raise MotionMatchError(f'{place}extends: "{reference}" extends itself. Break the circle.')
        path = find_schema(portable_path(reference), folder, f"{place}extends")
        entries[:0] = all_channels(read(path), path.parent, f"{path}: ", read, depth + 1)
    weights, names = schema.get("weights") or {}, list(map(channel_name, entries))
    for wrong in (key for key in weights if key not in (*names, "comment")):
        raise MotionMatchError(f"{place}weights.{wrong}: no such channel. {suggestion(wrong, names)}")
    return reweighted(entries, weights)


def reweighted(entries: list[Json], weights: Json) -> list[Json]:
    named = ((entry, channel_name(entry)) for entry in entries)
    return [entry | {"weight": weights[name]} if name in weights else entry for entry, name in named]
