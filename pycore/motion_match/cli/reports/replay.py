"""What `replay` prints."""

from collections.abc import Sequence
from typing import Any

from motion_match.cli.terminal import counted, say, say_table
from motion_match.runtime.database import Database
from motion_match.runtime.debugging.explanation import VERDICTS, Candidate
from motion_match.runtime.debugging.recording import Recording
from motion_match.runtime.debugging.replay import Comparison, Replay

_MOST_DIFFERENCES = 20


def summary(replay: Replay, databases: Sequence[Database]) -> dict[str, Any]:
    recording = replay.recording
    recorded = {catalogue.checksum for catalogue in recording._catalogues}
    return {
        "frames": len(recording),
        "start": recording.start,
        "end": recording.end,
        "searches": recording.search_count,
        "databases": [{"file": each.name, "same_bake": each.checksum in recorded} for each in databases],
        "altered": replay.altered,
    }


def _moment(clip: str, time: float) -> str:
    return f"{clip} at {time:.2f}"


def say_comparison(replay: Replay, databases: Sequence[Database], comparison: Comparison) -> None:
    recording, differences = replay.recording, comparison.differences
    say(
        f"{recording.name}: {counted(len(recording), 'frame')} from {recording.start:.2f} to "
        f"{recording.end:.2f} s; searched in {recording.search_count:,}, "
        f"switched in {comparison.recorded_switches:,}"
    )
    for database in summary(replay, databases)["databases"]:
        say(f"{database['file']}: {'the same' if database['same_bake'] else 'another'} bake")
    if comparison.identical:
        say("The same queries and choices, bit for bit.", "green")
        return
    if differences:
        frames = sum(each.frame_count for each in differences)
        clips = sum(each.frame_count for each in differences if each.recorded_clip != each.replayed_clip)
        say(
            f"The choices differ from {differences[0].start:.2f} s: another clip in "
            f"{clips / len(recording):.0%} of the frames, and "
            f"another time of the same clip in {(frames - clips) / len(recording):.0%}. "
            f"The replay switched in {comparison.replayed_switches:,}.",
            "yellow",
        )
        rows = [
            (
                f"{each.start:.2f}",
                f"{each.end:.2f}",
                _moment(each.recorded_clip, each.recorded_time),
                _moment(each.replayed_clip, each.replayed_time),
            )
            for each in differences[:_MOST_DIFFERENCES]
        ]
        say_table(("from", "to", "recorded", "replayed"), rows, ">><<")
        if len(differences) > len(rows):
            say(f"  and {len(differences) - len(rows):,} more, which --json lists")
    else:
        say("The same choices, though not bit for bit.", "green")
    if not replay.altered:
        say("Nothing was altered, so the run was probably recorded by another release.")


def say_history(recording: Recording) -> None:
    rows = [
        (
            f"{entry.seconds:.2f}",
            " ".join(filter(None, (entry.kind.replace("_", " "), entry.action))),
            entry.answer.replace("_", " "),
            _moment(entry.clip, entry.time),
            f"{entry.cost:.1f}" if entry.kind == "switch" else "",
        )
        for entry in recording.entries
    ]
    say()
    say_table(("seconds", "what", "answer", "then playing", "cost"), rows, "><<<>")


def _row(candidate: Candidate, verdict: str) -> list[str]:
    costs = (candidate.cost, *candidate.channels.values(), candidate.bias)
    moment = _moment(candidate.clip, candidate.time)
    return [moment, verdict.replace("_", " "), candidate.path_source, *(f"{cost:.1f}" for cost in costs)]


def say_explanation(replay: Replay) -> None:
    explanation, recorded = replay.explain(), replay.recording[replay.frame]
    continuing, others = explanation.continuing, (*explanation.candidates, *explanation.rejected)
    say()
    say(f"Frame {replay.frame}, at {recorded.seconds:.2f} s. {explanation.reason}")
    say(f"It plays {_moment(replay.clip, replay.time)}; recorded: {_moment(recorded.clip, recorded.time)}.")
    if explanation.filter_unmet:
        say("The tags and excluded clips leave nothing to play, so they are ignored.", "yellow")
    # A column for each channel would be too wide with whole names.
    header = ["pose", "verdict", "path", "cost", *(f"[{i}]" for i in range(1, len(continuing.channels) + 1))]
    rows = [_row(continuing, "continuing"), *(_row(each, each.verdict) for each in others)]
    say_table([*header, "bias"], rows, "<<<" + ">" * (len(header) - 2))
    say("  " + "  ".join(f"[{number}] {name}" for number, name in enumerate(continuing.channels, 1)))
    say()
    tally = [(name.replace("_", " "), f"{n:,}", VERDICTS[name]) for name, n in explanation.verdicts.items()]
    say_table(("verdict", "poses", ""), tally, "<><")
