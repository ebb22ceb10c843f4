"""What a database holds and covers."""

from dataclasses import asdict
from typing import Any

import numpy as np

from motion_match.cli.reports.files import say_bones
from motion_match.cli.terminal import counted, say, say_table
from motion_match.project.checks.coverage import DIRECTIONS, PACES, TURNS, Coverage
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database


def summary(database: Database) -> str:
    own = [clip for clip in database.clips if not clip.origin.made_from]
    seconds, made = sum(clip.duration for clip in own), len(database.clips) - len(own)
    length = f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.1f} min"
    return (
        f"{counted(sum(clip.frame_count for clip in own), 'pose')} in {counted(len(own), 'clip')} "
        f"({length} at {database.sample_rate:g} Hz), "
        + f"{counted(made, 'made loop')}, "
        * bool(made)
        + f"{counted(len(database.skeleton.bones), 'bone')}, "
        f"{database.schema.dimensions} features ({database.schema.name})"
    )


def database_report(database: Database, coverage: Coverage) -> dict[str, Any]:
    bones, schema, speeds = database.skeleton.bones, database.schema, coverage.speeds
    return {
        "name": database.name,
        "poses": len(database),
        "sample_rate": database.sample_rate,
        "dimensions": schema.dimensions,
        "schema": {
            "name": schema.name,
            "channels": [
                asdict(channel) | {"offset": offset, "size": channel.size}
                for channel, offset in zip(schema.channels, schema.offsets, strict=True)
            ],
        },
        "bones": [{"name": b.name, "parent": bones[b.parent].name if b.parent >= 0 else None} for b in bones],
        "roles": {role: bones[bone].name for role, bone in database.skeleton.roles.items()},
        "tags": list(database.tags),
        "contexts": list(database.contexts),
        "clips": [
            _clip_report(database, clip, speeds[clip.first_row : clip.rows.stop]) for clip in database.clips
        ],
        "coverage": {
            "walking_from": round(coverage.walking_from, 2),
            "running_from": round(coverage.running_from, 2),
            "seconds": coverage.table(),
            "holes": coverage.holes(),
        },
        "sources": dict(database.sources),
    }


def _clip_report(database: Database, clip: Clip, speeds: Any) -> dict[str, Any]:
    carried = {tag for tags in {database.row_tags(row) for row in clip.rows} for tag in tags}
    return {
        "name": clip.name,
        "duration": round(clip.duration, 5),
        "poses": clip.frame_count,
        "loop": clip.loop,
        "path_source": clip.path_source,
        "median_speed": round(float(np.median(speeds)), 3),
        "top_speed": round(float(speeds.max()), 3),
        "tags": list(clip.tags),
        "tags_on_spans": sorted(carried - set(clip.tags)),
        "origin": asdict(clip.origin),
    }


def say_database(database: Database, report: dict[str, Any], *, bones: bool) -> None:
    say(f"{database.name}: {summary(database)}")
    say("Clips (tags in brackets are on parts of the clip):")
    say_table(
        ("clip", "seconds", "loop", "path", "m/s", "top", "tags"),
        [_clip_row(clip) for clip in report["clips"] if not clip["origin"]["made_from"]],
        "<><<>><",
    )
    _say_made_loops(report["clips"])
    say_actions(database)
    say("Features:")
    say_table(
        ("floats", "channel", "at", "weight"), list(map(_channel_row, report["schema"]["channels"])), "<<>>"
    )
    if bones:
        say_bones(report["bones"], report["roles"])
    _say_coverage(report["coverage"], report["contexts"])


def say_actions(database: Database) -> None:
    if not database.actions:
        return
    say("Actions, for play_action:")
    for number, name in enumerate(database.actions):
        clips = []
        for move in (move for move in database._moves if move.action == number):
            clip, windows = database.clips[move.clip], [each.name for each in move.windows if each.name]
            rise = max(database.travel(clip.name, 0, clip.duration * step / 8)[0][1] for step in range(9))
            clips.append(clip.name + f" (rises {rise:.2f} m; windows {', '.join(windows)})" * bool(windows))
        say(f"  {name}: {', '.join(clips)}")


def _say_made_loops(clips: list[dict[str, Any]]) -> None:
    made: dict[str, list[str]] = {}
    for clip in clips:
        if source := clip["origin"]["made_from"]:
            made.setdefault(source, []).append(clip["name"].removeprefix(source))
    for source, endings in made.items():
        say(f"Made from {source}, and named for it: {', '.join(endings)}")


def _clip_row(clip: dict[str, Any]) -> tuple[str, ...]:
    tags = " ".join([*clip["tags"], *(f"({tag})" for tag in clip["tags_on_spans"])])
    speeds = f"{clip['median_speed']:.2f}", f"{clip['top_speed']:.2f}"
    return clip["name"], f"{clip['duration']:.2f}", "yes" * clip["loop"], clip["path_source"], *speeds, tags


def _channel_row(channel: dict[str, Any]) -> tuple[str, ...]:
    floats = f"{channel['offset']}-{channel['offset'] + channel['size'] - 1}"
    return (
        floats,
        channel["name"],
        f"{channel['time']:+g} s" if channel["time"] else "",
        f"{channel['weight']:g}",
    )


def _say_coverage(coverage: dict[str, Any], contexts: list[str]) -> None:
    apart = f", apart from {', '.join(contexts)}" if contexts else ""
    limits = f"walking from {coverage['walking_from']:g} m/s, running from {coverage['running_from']:g}"
    say(f"Coverage of your clips in seconds{apart} ({limits}; - is a hole):")

    def cell(pace: str, name: str) -> str:
        seconds = coverage["seconds"][pace].get(name)
        return "" if seconds is None else "-" if name in coverage["holes"].get(pace, ()) else f"{seconds:.1f}"

    say_table(("", *PACES), [(name, *(cell(p, name) for p in PACES)) for name in DIRECTIONS + TURNS], "<>>>")
