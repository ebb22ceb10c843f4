"""Makes a recording's calls again, to scrub through it or to see what other weights or clips would do."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from motion_match._native import tape
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import settings
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.debugging.catalogue import Catalogue
from motion_match.runtime.debugging.explanation import Explanation, explain
from motion_match.runtime.debugging.recording import Recording
from motion_match.runtime.debugging.replayer import Replayer
from motion_match.runtime.debugging.scene import Scene, scene_of
from motion_match.runtime.pose import Pose
from motion_match.runtime.selection import Selection

_SAME_MOMENT = 0.05
"""Seconds: two bakes put their frames in slightly different places."""


@dataclass(frozen=True)
class Difference:
    """Frames in which the recording played one clip and the replay another, or the same at another time."""

    start: float
    end: float
    first_frame: int
    frame_count: int
    recorded_clip: str
    recorded_time: float
    replayed_clip: str
    replayed_time: float


@dataclass(frozen=True)
class Comparison:
    identical: bool
    """Whether every frame's query, clip, time and cost came out the same, bit for bit."""
    differences: tuple[Difference, ...]
    recorded_switches: int
    replayed_switches: int
    """Both count the switches inside frames, and not those that a request made."""


def _substitutes(recording: Recording, given: Sequence[Database]) -> list[Database]:
    """A database for each of the recording's: the same bake if that was given, or else the next other one."""
    played = dict.fromkeys(catalogue.checksum for catalogue in recording._catalogues)
    found = {each.checksum: each for each in map(require_database, given) if each.checksum in played}
    others = [each for each in given if each.checksum not in played]
    missing = [checksum for checksum in played if checksum not in found]
    if len(others) != len(missing):
        names = ", ".join(dict.fromkeys(catalogue.file for catalogue in recording._catalogues))
        raise MotionMatchError(
            f"{recording.name}: it was recorded on {names}. Name one database for each, in that order."
        )
    found |= dict(zip(missing, others, strict=True))
    return [found[catalogue.checksum] for catalogue in recording._catalogues]


class Replay:
    """The body goes where it went in the recording, and every choice is made afresh.

    `weights` and settings take the place of the recorded ones. The databases may be other bakes.
    """

    def __init__(
        self,
        recording: Recording,
        *databases: Database,
        weights: Mapping[str, float] | None = None,
        **values: settings.Value,
    ) -> None:
        if not isinstance(recording, Recording):
            raise MotionMatchError(f"{recording!r} is not a recording. Get one from `Recording.load`.")
        self.recording, substitutes = recording, _substitutes(recording, databases)
        Selection(weights=weights or {}).check(substitutes)
        settings.to_c(values)
        self.altered = bool(weights or values) or list(map(Catalogue.of, substitutes)) != [
            *recording._catalogues
        ]
        """Whether anything differs from the recorded run."""
        self._replayer = Replayer(recording, substitutes, dict(weights or {}), values)
        self._calls: Iterator[tape.Call] = iter(())
        self._frame = len(recording)
        self.seek(0)

    @property
    def frame(self) -> int:
        """The one that has just been played."""
        return self._frame

    @property
    def database(self) -> Database:
        return self._replayer.database

    @property
    def clip(self) -> str:
        return self.database.clips[int(self._replayer.handle.state.matcher.at.clip)].name

    @property
    def time(self) -> float:
        return float(self._replayer.handle.state.matcher.at.time)

    @property
    def pose(self) -> Pose:
        """As shown, in the character's frame."""
        return Pose(self.database.skeleton, self.database._view, self._replayer.handle.shown_pose())

    def explain(self, count: int = 5) -> Explanation:
        return explain(self._replayer.handle, self.database, count)

    def scene(self) -> Scene:
        return scene_of(self._replayer.handle, self.database)

    def seek(self, frame: int) -> None:
        """Goes to the end of a frame, forward or back. An altered replay goes back by starting again."""
        start, before = self.recording._keyframe_before(frame)
        if self.altered:
            start, before = 0, 0
        if not before - 1 <= self._frame <= frame:
            self._wind(start, before)
        while self._frame < frame:
            self._step()

    def _wind(self, start: int, frames_before: int) -> None:
        self._calls, self._frame = tape.calls(self.recording._tape, start), frames_before - 1
        self._replayer.forget()

    def _step(self) -> tape.Call:
        while True:
            self._replayer.make(call := next(self._calls))
            if call.kind == "select":
                self._frame += 1
                return call

    def compare(self) -> Comparison:
        """Plays it all, and says where the choices are not the recorded ones."""
        self._wind(0, 0)
        identical, recorded, replayed = True, 0, 0
        differences: list[Difference] = []
        for _ in range(len(self.recording)):
            call, recorder = self._step(), self._replayer.recorder
            then, now = call.c.outcome, recorder.c.last.outcome
            clip = self.recording._catalogues[call.c.database].clips[then.at.clip][0]
            same = (clip, then.at.time, then.cost) == (self.clip, now.at.time, now.cost)
            identical = identical and same and call.parts.get("query") == recorder.last_query()
            recorded, replayed = recorded + then.switched, replayed + now.switched
            if clip != self.clip or self._seconds_from(then.at.time) > _SAME_MOMENT:
                self._note(differences, call, clip)
        return Comparison(identical, tuple(differences), recorded, replayed)

    def _seconds_from(self, time: float) -> float:
        clip = self.database.clips[self.database.find_clip(self.clip)]
        gap = time - self.time
        return abs(math.remainder(gap, clip.duration) if clip.loop and math.isfinite(gap) else gap)

    def _note(self, differences: list[Difference], call: tape.Call, clip: str) -> None:
        last, clock = differences[-1] if differences else None, call.c.clock
        if (
            last
            and last.first_frame + last.frame_count == self._frame
            and (last.recorded_clip, last.replayed_clip) == (clip, self.clip)
        ):
            differences[-1] = replace(last, end=clock, frame_count=last.frame_count + 1)
        else:
            time = call.c.outcome.at.time
            differences.append(Difference(clock, clock, self._frame, 1, clip, time, self.clip, self.time))
