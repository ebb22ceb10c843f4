"""What recording, explaining and replaying cost, on the real takes."""

import tempfile
from functools import partial
from pathlib import Path

import motion_match as mm
from benchmarks import Report, interleaved
from motion_match.simulation.stick import wander

_RATE = 60


def _play(hero: mm.Character, velocities: list[tuple[float, float, float]]) -> None:
    for velocity in velocities:
        hero.update(1 / _RATE, velocity)


def run(report: Report) -> None:
    takes = sorted(report.data("o3de_locomotion_bvh").glob("*.bvh"))
    database, seconds = mm.bake(takes[:1] if report.quick else takes), 3 if report.quick else 30
    keys = wander(seconds).keys
    held = (
        next(key for key in reversed(keys) if key.time <= frame / _RATE) for frame in range(seconds * _RATE)
    )
    velocities = [(key.x, 0.0, key.z) for key in held]
    plain, recorded = mm.Character(database), mm.Character(database)
    recorder = mm.Recorder(recorded, megabytes=32)
    _play(recorded, velocities)
    recording = recorder.recording()
    replay = mm.Replay(recording, database)
    times = interleaved(
        {
            "plain": partial(_play, plain, velocities),
            "recorded": partial(_play, recorded, velocities),
            "replay": replay.compare,
            "explain": recorder.explain,
        },
        rounds=1 if report.quick else 9,
    )
    with tempfile.TemporaryDirectory() as folder:
        recording.save(path := Path(folder, "run.mmrec"))
        size = path.stat().st_size
    frames, minutes = len(velocities), seconds / 60
    report.table(
        [f"{len(database):,} poses at {_RATE} Hz", ""],
        [
            ["`Character.update` with no recorder, µs", 1e6 * times["plain"] / frames],
            ["with a recorder, µs", 1e6 * times["recorded"] / frames],
            ["a frame of replay, µs", 1e6 * times["replay"] / frames],
            ["one explanation, ms", 1e3 * times["explain"]],
            ["a minute in memory, MB", len(recording._tape) / minutes / 2**20],
            ["a minute on disk, MB", size / minutes / 2**20],
        ],
    )
