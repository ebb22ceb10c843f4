"""`init` for sprites."""

import re
from collections.abc import Sequence
from pathlib import Path

from motion_match.assets.sprites import draft_graph
from motion_match.base import outputs
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_writing import write_json
from motion_match.base.ownership import owns, project_of
from motion_match.cels.model import Grid
from motion_match.cli import options
from motion_match.cli.cels.inputs import GRAPH_SUFFIX, files_of, kind_of
from motion_match.cli.terminal import say, say_json

_PLAYS: dict[str | None, str] = {"once": "plays once and returns", "hold": "holds its last cel"}


def init(
    paths: Sequence[Path],
    output: Path | None,
    *,
    grid: str | None = None,
    force: bool = False,
    as_json: bool = False,
) -> None:
    if kind_of(paths[0]) == "graph":
        raise MotionMatchError(
            f"{paths[0]}: this is a cel graph already. Name an atlas, a sheet or a folder."
        )
    output = options.output_path(output, paths, GRAPH_SUFFIX)
    draft = draft_graph(paths, output.parent, None if grid is None else _grid(grid))
    target = outputs.DRAFT.check(output, [*paths, *files_of(draft.atlas)], force=force)
    if project_of(output) and not owns(output, draft.atlas.path):
        raise MotionMatchError(f"{paths[0]}: it is outside the project that {output} is in. Copy it there.")
    write_json(target, draft.document)

    notes, slices = list(draft.notes), list(dict.fromkeys(track.name for track in draft.atlas.slices))
    if not output.name.lower().endswith(GRAPH_SUFFIX):
        notes.append(f"Godot loads a graph only if its name ends in {GRAPH_SUFFIX}.")
    if as_json:
        states = [
            {"state": i, "id": name, **state._asdict()}
            for i, (name, state) in enumerate(draft.states.items())
        ]
        report = {"output": str(output), "atlas": draft.atlas.kind, "states": states, "slices": slices}
        say_json(report | {"notes": notes})
        return
    say(f"Drafted {output} from {len(draft.atlas.frames)} sprites ({draft.atlas.kind}).")
    say('Set the driver "facing" to a vector, and "state" to one of these names or numbers:')
    for index, (name, state) in enumerate(draft.states.items()):
        facts = [f"{state.cels} cels"] * (state.cels > 1) + [
            " ".join(state.directions),
            _PLAYS.get(state.play, ""),
        ]
        say(f"  {index:3}  {name}" + (f" ({'; '.join(filter(None, facts))})" if any(facts) else ""))
    if slices:
        say(f"Slices: {', '.join(slices[:20])}{', ...' * (len(slices) > 20)}")
    for note in notes:
        say(note)


def _grid(text: str) -> Grid:
    side = r"([1-9]\d{0,4})"
    match = re.fullmatch(
        rf"{side}(?:[x,*\u00d7]{side})?(?:\+(\d{{1,4}}))?(?:\+(\d{{1,4}}))?", text.lower().replace(" ", "")
    )
    if not match:
        raise MotionMatchError(f"--grid {text}: write a cell's size as 32x48, or 32x48+MARGIN+SPACING.")
    return Grid((int(match[1]), int(match[2] or match[1])), int(match[3] or 0), int(match[4] or 0))
