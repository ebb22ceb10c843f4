"""`validate` for cel graphs and atlases."""

from dataclasses import asdict
from pathlib import Path

from motion_match.assets.sprites import read_atlas
from motion_match.assets.sprites.disk import faults
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json
from motion_match.cels.atlases import Atlas
from motion_match.cels.checks import check, missing_cels
from motion_match.cels.fields import MAX_PROBLEMS
from motion_match.cels.model import Problem
from motion_match.cels.parse import DEPTH_LIMIT, parse
from motion_match.cels.tags import follow_tags
from motion_match.cli.cels.inputs import atlas_of, kind_of
from motion_match.cli.terminal import say, say_json, tally


def validate(path: Path, *, atlas: Path | None = None, as_json: bool = False) -> list[str]:
    """Prints every problem, and returns their severities."""
    notes: list[str] = []
    try:
        is_atlas = kind_of(path) == "atlas"
        problems = _atlas_problems(read_atlas(path), "") if is_atlas else _graph_problems(path, atlas, notes)
    except MotionMatchError as error:
        if not as_json:
            raise
        problems = [Problem("error", "", str(error))]
    problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.severity)
    severities: list[str] = [problem.severity for problem in problems]
    if as_json:
        listed = [asdict(problem) for problem in problems]
        say_json({"file": str(path), "ok": "error" not in severities, "problems": listed, "notes": notes})
        return severities
    for problem in problems:
        say(f"{problem.severity}: {path}: {problem}")
    say(" ".join([f"{path}: {tally(severities)}.", *notes]))
    return severities


def _graph_problems(path: Path, given: Path | None, notes: list[str]) -> list[Problem]:
    definitions, problems = parse(read_json(path, depth_limit=DEPTH_LIMIT))
    complete = all(problem.severity != "error" for problem in problems)
    atlases: dict[object, Atlas | None] = {}
    for definition in definitions:
        reference = definition.atlas
        if given is None and reference is None:
            notes[:] = ['Cels were not looked for: give the graph an "atlas", or use --atlas.']
            continue
        key, place = (None, "") if given or not reference else (reference, str(reference.place))
        if key not in atlases:
            atlases[key] = None
            try:
                atlases[key] = opened = (
                    atlas_of(path, reference) if key and reference else read_atlas(given or "")
                )
                problems += _atlas_problems(opened, place)
            except MotionMatchError as error:
                problems.append(Problem("error", place, str(error)))
        if atlas := atlases[key]:
            problems += follow_tags(definition.nodes(), atlas)
            problems += missing_cels(definition, atlas)
    return problems + check(definitions, complete)


def _atlas_problems(atlas: Atlas, place: str) -> list[Problem]:
    return [Problem("error", place, message) for message in faults(atlas)[:MAX_PROBLEMS]]
