"""What a debugger shows of one character: its latest frame, or any earlier one."""

import bisect
from collections import deque
from dataclasses import replace
from operator import attrgetter
from typing import Any

from motion_match._native import tape
from motion_match.runtime.animator import Animator
from motion_match.runtime.debugging import history
from motion_match.runtime.debugging.explanation import VERDICTS, Candidate
from motion_match.runtime.debugging.recorder import Recorder
from motion_match.runtime.debugging.recording import Recording
from motion_match.runtime.debugging.replay import Replay
from motion_match.runtime.debugging.scene import Scene

_LISTED_SECONDS = 20
"""A report has the switches and requests that lie this near its frame."""
_TIMED_FRAMES = 120
_CANDIDATES = 4
_seconds = attrgetter("seconds")


def _median(values: deque[float]) -> float:
    return sorted(values)[len(values) // 2] if values else 0.0


def _described(candidate: Candidate) -> dict[str, Any]:
    return vars(candidate) | {"reason": candidate.reason}


class Session:
    """Call `poll` after each frame."""

    def __init__(self, character: Animator, megabytes: float) -> None:
        self.recorder, self.character = Recorder(character, megabytes), character
        self.replay: Replay | None = None
        """While it is scrubbing."""
        self._read = self.recorder._handle.end
        self._entries = [history.Entry(0, "start", "", "", character.clip, character.time, character.cost)]
        self._switches = 0
        self._spent = {searched: deque[float](maxlen=_TIMED_FRAMES) for searched in (False, True)}

    def follow(self, character: Animator) -> None:
        self.recorder._follow(character)
        self.character = character

    def poll(self) -> tuple[bool, bool]:
        """Reads what has been recorded since the last poll. Returns whether it searched, and switched."""
        handle, searched, switched = self.recorder._handle, False, False
        for call in tape.calls(handle.read(self._read)):
            outcome = call.c.outcome
            searched, switched = outcome.searched, switched or outcome.switched
            self._switches += outcome.switched
            if call.kind == "select":
                self._spent[outcome.searched].append(call.c.microseconds)
            if outcome.switched or call.kind != "select":
                self._entries += filter(None, [history.entry_of(call, self.recorder._catalogues())])
        if handle.end[0] != self._read[0]:
            del self._entries[: bisect.bisect_left(self._entries, self.start, key=_seconds)]
        self._read = handle.end
        return searched, switched

    @property
    def start(self) -> float:
        oldest = self.recorder._handle.oldest_call()
        return float(oldest.c.clock) if oldest else 0.0

    @property
    def seconds(self) -> float:
        """Of the frame that is shown."""
        return self.replay.recording[self.replay.frame].seconds if self.replay else self.recorder.seconds

    def _scrubber(self) -> Replay:
        if not self.replay:
            self.replay = Replay(self.recorder.recording(), *self.recorder.databases)
            self.replay.seek(len(self.replay.recording) - 1)
        return self.replay

    def scrub(self, seconds: float) -> None:
        replay = self._scrubber()
        replay.seek(replay.recording.frame_at(seconds))

    def step(self, frames: int) -> None:
        replay = self._scrubber()
        replay.seek(min(max(replay.frame + frames, 0), len(replay.recording) - 1))

    def step_switches(self, count: int) -> None:
        """Back or forward to a frame with a switch, or to the recording's end if there is none."""
        replay = self._scrubber()
        recording = replay.recording
        frames = [recording.frame_at(entry.seconds) for entry in recording.entries if entry.kind == "switch"]
        if count < 0:
            ahead = [frame for frame in reversed(frames) if frame < replay.frame] + [0]
        else:
            ahead = [frame for frame in frames if frame > replay.frame] + [len(recording) - 1]
        replay.seek(ahead[min(max(abs(count), 1), len(ahead)) - 1])

    def recording(self, files: dict[str, str]) -> Recording:
        """With other names for the files of its databases."""
        recording = self.recorder.recording()
        recording._catalogues = tuple(
            replace(each, file=files.get(each.file, each.file)) for each in recording._catalogues
        )
        return recording

    def scene(self) -> Scene:
        return (self.replay or self.recorder).scene()

    def report(self) -> dict[str, Any]:
        """Plain data. docs/debugging.md lists its keys."""
        explanation, now = (self.replay or self.recorder).explain(_CANDIDATES), self.seconds
        playing = self.replay or self.character
        first = bisect.bisect_left(self._entries, now - _LISTED_SECONDS, key=_seconds)
        last = bisect.bisect_right(self._entries, now + _LISTED_SECONDS, key=_seconds)
        return {
            "scrubbing": self.replay is not None,
            "seconds": now,
            "start": self.start,
            "end": self.recorder.seconds,
            "clip": playing.clip,
            "time": playing.time,
            "decision": explanation.decision,
            "reason": explanation.reason,
            "filter_unmet": explanation.filter_unmet,
            "margin": explanation.margin,
            "continuing": _described(explanation.continuing),
            "candidates": list(map(_described, explanation.candidates)),
            "rejected": list(map(_described, explanation.rejected)),
            "verdicts": [
                {"verdict": verdict, "poses": poses, "reason": VERDICTS[verdict]}
                for verdict, poses in explanation.verdicts.items()
            ],
            "switches": self._switches,
            "history": [vars(entry) for entry in self._entries[max(first - 1, 0) : last]],
            "frame_microseconds": _median(self._spent[False]),
            "search_microseconds": _median(self._spent[True]),
        }
