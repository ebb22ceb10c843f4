"""What the export plugin runs. It reads the report that this prints."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from motion_match.assets.sprites import read_atlas
from motion_match.base.errors import MotionMatchError
from motion_match.base.files import read_bytes, write_atomically
from motion_match.base.json_reading import SIZE_LIMIT
from motion_match.base.text import decode_text
from motion_match.godot.shipping import game, game_text
from motion_match.godot.shipping.game import WORK_FOLDER, Report
from motion_match.godot.shipping.web import game as web_game
from motion_match.project.doctor.project import check_database, project_files
from motion_match.project.editor.jobs import baked_if_stale


def main(project: str, *features: str, bakes: bool = False) -> None:
    stage = web_game.stage if "web" in features else game.stage
    report = stage(Path(project), set(features))
    for path in () if report.errors else project_files(Path(project)):
        if path.suffix.lower() == ".mmdb":
            _take_database(Path(project), path, bakes, report)
        elif path.suffix.lower() in (".json", ".xml"):
            _take_text(Path(project), path, report)
    print(json.dumps(asdict(report)))


def _take_database(project: Path, path: Path, bakes: bool, report: Report) -> None:
    """The game gets a new bake of a stale one. The project's own file is left as it is."""
    name, failure = path.relative_to(project).as_posix(), ""
    try:
        if bakes and (fresh := baked_if_stale(path)) is not None:
            fresh.save(_replacement(project, path, report))
            report.notes.append(f"{name} is stale, so the game has a new bake of it.")
            return
    except MotionMatchError as error:
        failure = f" {error}"
    if (found := check_database(project, path)).status != "ok":
        report.warnings.append(found.message + (failure if found.status == "warning" else ""))


def _take_text(project: Path, path: Path, report: Report) -> None:
    """The game gets a UTF-8 copy of a cel graph or an atlas that is in a code page."""
    with suppress(MotionMatchError):
        data = read_bytes(path, SIZE_LIMIT)
        if (text := decode_text(data)) != game_text.decode_text(data):
            if not path.name.lower().endswith(".cels.json"):
                read_atlas(path)  # Raises for a file that is the game's own.
            write_atomically(_replacement(project, path, report), [text.encode()])


def _replacement(project: Path, path: Path, report: Report) -> Path:
    """Where to write what the export packs in place of `path`."""
    copy = project / WORK_FOLDER / f"{len(report.replacements)}{path.suffix}"
    report.replacements[f"res://{path.relative_to(project).as_posix()}"] = copy.as_posix()
    return copy
