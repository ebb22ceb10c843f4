"""`validate` for profiles, animation files and databases."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from motion_match.baker import pipeline
from motion_match.base.errors import MotionMatchError
from motion_match.base.progress import Progress
from motion_match.cli.options import is_database
from motion_match.cli.terminal import counted, progress_report, say, say_json, tally
from motion_match.project.bake_records import find_sources
from motion_match.project.checks.findings import Finding, Severity
from motion_match.project.checks.validation import check_database
from motion_match.project.staleness import stale_sources
from motion_match.runtime.database import Database, load

_COLORS: dict[Severity, str | None] = {"error": "red", "warning": "yellow", "note": None}
_STALE = {
    "changed": "it has changed since the bake, so the database is stale. Bake it again.",
    "new": "it is not in the database, which is stale. Bake it again.",
    "missing": "it is gone, so it cannot be compared. If it has moved, name its folder with --assets.",
}


def validate(paths: Sequence[Path], assets: Path | None, *, as_json: bool) -> list[str]:
    """Prints every finding, and returns their severities. A database may be followed by its sources."""
    with progress_report() as progress:
        try:
            check = _check_baked if is_database(paths[0]) else _check_sources
            findings = check(paths, assets, progress)
        except MotionMatchError as error:
            if not as_json:
                raise
            findings = [Finding("error", "input", "", str(error))]
    findings.sort(key=lambda finding: list(_COLORS).index(finding.severity))
    severities: list[str] = [finding.severity for finding in findings]
    subject = str(paths[0]) if len(paths) == 1 or is_database(paths[0]) else counted(len(paths), "source")
    if as_json:
        say_json({"file": subject, "ok": "error" not in severities, "problems": list(map(asdict, findings))})
        return severities
    for finding in findings:
        say(f"{finding.severity}: {finding}", _COLORS[finding.severity])
    say(f"{subject}: {tally(severities)}.")
    return severities


def _check_sources(paths: Sequence[Path], assets: Path | None, progress: Progress) -> list[Finding]:
    prepared, database = pipeline.bake_and_tell(paths, assets=assets, progress=progress)
    return check_database(database, prepared.loop_gaps, progress) + _doubts(database)


def _check_baked(paths: Sequence[Path], assets: Path | None, progress: Progress) -> list[Finding]:
    database = load(paths[0])
    sources, recorded_assets = (list(paths[1:]), None) if paths[1:] else find_sources(paths[0], database)
    stale = _staleness(database, sources, recorded_assets or assets)
    return stale + check_database(database, {}, progress) + _doubts(database)


def _doubts(database: Database) -> list[Finding]:
    return [Finding("note", "guess", doubt.subject, doubt.message) for doubt in database.doubts]


def _staleness(database: Database, sources: list[Path], assets: Path | None) -> list[Finding]:
    if not sources:
        text = "its sources were not found, so it may be stale. Name the profile or the files after it."
        return [Finding("warning", "stale", "", text)]
    try:
        stale = stale_sources(database.sources, sources, assets=assets)
    except MotionMatchError as error:
        return [Finding("error", "stale", "", f"its sources cannot be read. {error}")]
    return [
        Finding("warning" if state == "missing" else "error", "stale", name, _STALE[state])
        for name, state in stale.items()
    ]
