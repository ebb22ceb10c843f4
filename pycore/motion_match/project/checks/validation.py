"""All the checks on a database's motion."""

from collections.abc import Iterator, Mapping

from motion_match.base.progress import Progress
from motion_match.project.checks.clip_checks import check_clip
from motion_match.project.checks.coverage import TURNS, measure_coverage
from motion_match.project.checks.findings import Finding
from motion_match.project.checks.playback import body_size, playbacks
from motion_match.runtime.database import Database


def check_database(database: Database, loop_gaps: Mapping[str, float], progress: Progress) -> list[Finding]:
    """`loop_gaps` holds how far each loop was from closing. A database alone no longer shows that."""
    size = body_size(database.skeleton)
    findings: list[Finding] = []
    for done, playback in enumerate(playbacks(database)):
        progress("Checking", done, len(database.clips))
        if not playback.clip.origin.made_from:
            findings += check_clip(playback, size, loop_gaps.get(playback.clip.name, 0.0))
    return [*findings, *_check_coverage(database)]


def _check_coverage(database: Database) -> Iterator[Finding]:
    coverage = measure_coverage(database)
    seconds = {pace: sum(row[turn] for turn in TURNS) for pace, row in coverage.table().items()}
    if "straight" in coverage.holes().get("standing", ()):
        yield Finding(
            "warning",
            "coverage",
            "",
            "no clip stands still. Add an idle, since one that is made is lifeless.",
        )
    if not seconds["walking"] and not seconds["running"]:
        text = 'no clip travels. Add a walk, or give an in-place one its "velocity".'
        yield Finding("warning", "coverage", "", text)
