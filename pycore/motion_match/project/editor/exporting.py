"""What the export plugin runs. It reads the report that this prints."""

import json
from dataclasses import asdict
from pathlib import Path

from motion_match.base.errors import MotionMatchError
from motion_match.godot.shipping.game import WORK_FOLDER, Report, stage
from motion_match.project.doctor.project import check_database, database_files
from motion_match.project.editor.jobs import baked_if_stale


def main(project: str, *features: str, bakes: bool = False) -> None:
    report = stage(Path(project), set(features))
    for path in () if report.errors else database_files(Path(project)):
        _take_database(Path(project), path, bakes, report)
    print(json.dumps(asdict(report)))


def _take_database(project: Path, path: Path, bakes: bool, report: Report) -> None:
    """The game gets a new bake of a stale one. The project's own file is left as it is."""
    name, failure = path.relative_to(project).as_posix(), ""
    try:
        if bakes and (fresh := baked_if_stale(path)) is not None:
            copy = project / WORK_FOLDER / f"{len(report.replacements)}.mmdb"
            fresh.save(copy)
            report.replacements[f"res://{name}"] = copy.as_posix()
            report.notes.append(f"{name} is stale, so the game has a new bake of it.")
            return
    except MotionMatchError as error:
        failure = f" {error}"
    if (found := check_database(project, path)).status != "ok":
        report.warnings.append(found.message + (failure if found.status == "warning" else ""))
