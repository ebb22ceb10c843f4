"""`inspect` for cel graphs and atlases."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from motion_match.assets.sprites import read_atlas
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.plots import check_plot_path
from motion_match.cels import CelGraph, CelState
from motion_match.cels.atlases import Atlas
from motion_match.cels.state import Value
from motion_match.cli.cels.inputs import atlas_of, files_of, kind_of
from motion_match.cli.cels.outline import Row, outline
from motion_match.cli.terminal import say, say_json, tell

MAX_STEPS = 10_000
_MOST_CELS_SHOWN = 24


def inspect(
    path: Path,
    *,
    graph: str | None = None,
    drivers: Sequence[str] = (),
    steps: int = 1,
    plot: Path | None = None,
    as_json: bool = False,
) -> None:
    if kind_of(path) == "atlas":
        _inspect_atlas(read_atlas(path), plot, as_json)
        return
    if not 0 <= steps <= MAX_STEPS:
        raise MotionMatchError(f"--steps {steps}: give a number from 0 to {MAX_STEPS:,}.")
    graphs = CelGraph.load_all(path) if graph is None else {graph: CelGraph.load(path, graph)}
    chosen = next(iter(graphs.values()))
    state = chosen.create(dict(_assignment(chosen, text) for text in drivers))
    for _ in range(steps):
        state.resolve()
    rows, cut = outline(state)
    result = f"shows {state.cel or 'nothing'}{', flipped' if state.flip else ''}"
    if plot is not None:
        from motion_match.cli.cels.plot import draw

        atlas = _atlas_if_readable(path, chosen)
        check_plot_path(plot, files_of(atlas) if atlas else [])
        draw(rows, atlas, f"{chosen.name or path.name} {result}", plot)
    if as_json:
        say_json(_report(path, list(graphs), state, rows, cut))
        return
    if len(graphs) > 1:
        say(f"{path} holds {', '.join(graphs)}. This is {chosen.name}; choose with --graph.")
    _print_tree(rows)
    if cut:
        say("  ... the rest is too large to draw.")
    values = ", ".join(f"{name} = {value:g}" for name, value in state.values().items())
    say()
    say(f"It {result}. Drivers afterwards: {values or 'none'}.")


def _assignment(graph: CelGraph, text: str) -> tuple[str, Value]:
    name, _, value = (part.strip() for part in text.rpartition("="))
    if not name or not value:
        raise MotionMatchError(f"--set {text}: write a driver and a value, as in --set state=run.")
    if graph._flat.driver_called(name) not in graph.drivers:
        raise MotionMatchError(
            f'{graph.origin}: there is no driver "{name}". {suggestion(name, graph.drivers)}'
        )
    try:
        return name, float({"true": "1", "false": "0"}.get(value.lower(), value))
    except ValueError:
        return name, value


def _atlas_if_readable(path: Path, graph: CelGraph) -> Atlas | None:
    try:
        return atlas_of(path, graph._definition.atlas) if graph._definition.atlas else None
    except MotionMatchError as error:
        tell(f"Drawn without pictures: {error}")
        return None


def _report(path: Path, names: list[str], state: CelState, rows: list[Row], cut: bool) -> dict[str, object]:
    return {
        "file": str(path),
        "graph": state.graph.name,
        "graphs": [name for name in names if name],
        "fps": state.graph.fps,
        "cels": state.graph.cels,
        "cel": state.cel,
        "flip": state.flip,
        "drivers": state.values(),
        "trace": [asdict(step) for step in state.trace()],
        "tree": [asdict(row) for row in rows],
        "truncated": cut,
    }


def _print_tree(rows: list[Row]) -> None:
    last_child = {row.parent: index for index, row in enumerate(rows)}
    indents = {-1: ""}
    for index, row in enumerate(rows):
        last = last_child[row.parent] == index
        branch, below = ("", "") if row.parent < 0 else ("`- ", "   ") if last else ("|- ", "|  ")
        indents[index] = indents[row.parent] + below
        cels = [f"<{cel or '-'}>" if i == row.chosen else cel or "-" for i, cel in enumerate(row.cels)]
        if len(cels) > _MOST_CELS_SHOWN:
            cels = [
                *cels[:_MOST_CELS_SHOWN],
                "...",
                *(cel for cel in cels[_MOST_CELS_SHOWN:] if cel[0] == "<"),
            ]
        text = (f"[{row.edge}] " if row.edge else "") + row.text + ("  " + " ".join(cels) if cels else "")
        say(f"{'*' if row.lit else ' '} {indents[row.parent]}{branch}{text}", "green" if row.lit else None)


def _inspect_atlas(atlas: Atlas, plot: Path | None, as_json: bool) -> None:
    if plot is not None:
        from motion_match.cli.cels.plot import draw_atlas

        check_plot_path(plot, files_of(atlas))
        draw_atlas(atlas, plot)
    if as_json:
        sprites = [
            {key: getattr(sprite, key) for key in ("name", "image", "region", "rotated", "frame", "duration")}
            | {"slices": {name: each._asdict() for name, each in atlas.slices_at(number).items()}}
            for number, sprite in enumerate(atlas.frames)
        ]
        tags = [asdict(tag) | {"name": name} for name, tag in atlas.tags.items()]
        say_json({"file": atlas.path, "kind": atlas.kind, "sprites": sprites, "tags": tags})
        return
    say(f"{atlas.path}: {atlas.kind}, {len(atlas.frames)} sprites")
    for sprite in atlas.frames:
        facts = ["{2} x {3} at {0}, {1}".format(*sprite.region)] if sprite.region else []
        facts += ["rotated"] * sprite.rotated + ["trimmed"] * bool(sprite.frame)
        facts += [f"{sprite.duration:g} s"] if sprite.duration else []
        say(f"  {sprite.name}  {'; '.join(facts)}".rstrip())
    for name in atlas.tags:
        names = atlas.names_in(name)
        say(f"tag {name}: cels {names[0]} to {names[-1]}")
    for track in atlas.slices:
        say(f"slice {track.name}: keys on frames {', '.join(map(str, track.keys))}")
