"""What the dock shows of a bake. Times are each source clip's own, as the animation set counts them."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from motion_match.assets import load_all
from motion_match.assets.model import Asset
from motion_match.baker import spans
from motion_match.baker.inputs.clip_names import take_name
from motion_match.baker.motion import GROUND, Flags, length
from motion_match.baker.preparation import Prepared
from motion_match.baker.takes.take_making import TakeRecord
from motion_match.base.progress import Progress
from motion_match.project.checks.coverage import measure_coverage
from motion_match.project.checks.playback import Playback
from motion_match.project.checks.validation import check_database
from motion_match.project.drafting import naming_entry
from motion_match.project.editor.snapshot import RECORD
from motion_match.runtime.database import Database
from motion_match.simulation.gait import measure_gait

FORMAT = 2
_SPEED_BINS, _TURN_BINS, _DIRECTION_BINS = 12, 21, 24


def full_report(
    prepared: Prepared, database: Database, written: Callable[[Path], str], progress: Progress
) -> dict[str, Any]:
    """`written` gives a file's path as the animation set would spell it."""
    reasons = {(clip.file, clip.clip): clip.reason for clip in prepared.left_out}
    sources = {
        id(clip): {
            "name": take_name(asset, clip),
            "entry": naming_entry(asset, clip, prepared, written),
            "duration": clip.duration,
            "reason": reasons.get((asset.path.name, clip.name), ""),
        }
        for asset in _assets(prepared)
        for clip in asset.clips
    }
    numbers = {key: number for number, key in enumerate(sources)}
    return {
        "model": str(prepared.model.path),
        "model_as_written": written(prepared.model.path),
        "poses": len(database),
        "bones": list(dict.fromkeys([*prepared.rig.roles, *prepared.rig.names])),
        "tags": list(database.tags),
        "sources": list(sources.values()),
        "clips": [clip_facts(database, s) | {"source": numbers[id(s.source.clip)]} for s in prepared.records],
        "coverage": _coverage(database),
        "gait": asdict(measure_gait(database)),
        "made": _made_loops(database),
        "findings": [asdict(each) for each in check_database(database, prepared.loop_gaps, progress)],
        "doubts": [asdict(doubt) for doubt in database.doubts],
        "guesses": [asdict(guess) for guess in prepared.guesses if not guess.doubtful],
    }


def _made_loops(database: Database) -> list[dict[str, Any]]:
    return [
        {"name": clip.name, "source": clip.origin.made_from, "duration": clip.duration}
        for clip in database.clips
        if clip.origin.made_from
    ]


def clip_facts(database: Database, record: TakeRecord) -> dict[str, Any]:
    source, take = record.source, record.take
    playback = Playback(database, database.clips[database.find_clip(take.name)])
    start, speed = take.origin.start, take.origin.speed
    times = (start + playback.times * speed).round(3)

    def spans_of(flags: Flags) -> list[list[float]]:
        last = len(times) - 1
        found = [[times[first], times[min(after, last)]] for first, after in spans.runs(flags)]
        return [[float(begin), float(end)] for begin, end in found if end > begin]

    declared = {tag.tag for tag in source.entry.tags}
    tags = dict.fromkeys(tag.tag for tag in take.tags if tag.tag not in declared)
    return {
        "name": take.name,
        "listed": source.listed,
        "key": [source.entry.file or "", source.entry.clip or "", source.entry.name or ""],
        "start": start,
        "end": float(times[-1]),
        "speed": speed,
        "duration": source.clip.duration,
        "loop": take.loop,
        "path": take.path_source,
        "velocity": playback.velocities.mean(axis=0).round(3).tolist(),
        "pace": float(length(playback.velocities * GROUND).mean()),
        "contacts": {
            side: spans_of(playback.contacts[:, leg]) if database.skeleton.legs else []
            for leg, side in enumerate(("left", "right"))
        },
        "guessed_tags": {tag: spans_of(playback.tagged((tag,))) for tag in tags},
    }


def _assets(prepared: Prepared) -> list[Asset]:
    """With the libraries of a scene's snapshot that no clip was taken from."""
    assets = {a.path: a for a in (prepared.model, *(record.source.asset for record in prepared.records))}
    folder = prepared.model.path.parent
    others = sorted(folder.glob("*.glb")) if (folder / RECORD).is_file() else []
    return [*assets.values(), *load_all(path for path in others if path not in assets)]


def _coverage(database: Database) -> dict[str, Any]:
    coverage = measure_coverage(database)
    return {
        "table": coverage.table(),
        "holes": coverage.holes(),
        "walking_from": coverage.walking_from,
        "running_from": coverage.running_from,
        "top_speed": coverage.top_speed,
        "top_turn": coverage.top_turn,
        "directions": coverage.by_direction(_SPEED_BINS, _DIRECTION_BINS).round(3).tolist(),
        "turns": coverage.by_turn(_SPEED_BINS, _TURN_BINS).round(3).tolist(),
    }
