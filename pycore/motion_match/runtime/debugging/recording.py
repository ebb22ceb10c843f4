"""A recorded run: checked once, and trusted afterwards."""

import bisect
import struct
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from motion_match._native import tape
from motion_match._native.character import MAX_EXCLUDED
from motion_match._native.database import TRANSFORM
from motion_match.base import files, outputs
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.debugging import file_format, history
from motion_match.runtime.debugging.catalogue import Catalogue

_GARBLED = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, struct.error)


def _check_parts(call: tape.Call, catalogue: Catalogue) -> None:
    parts, pose, features = call.parts, TRANSFORM.size * catalogue.bone_count, 4 * catalogue.dimensions
    sizes = {"pose": pose, "previous_pose": pose, "weights": features, "user": features, "query": features}
    if any(len(parts.get(name, b"")) not in (0, size) for name, size in sizes.items()):
        raise ValueError
    if len(parts.get("excluded", b"")) not in range(0, 8 * MAX_EXCLUDED + 1, 8):
        raise ValueError
    if len(parts.get("route", b"")) % 12 or (call.keyframe and not parts.keys() >= {*tape.LASTING}):
        raise ValueError
    if call.kind == "blend_from" and not (parts["pose"] and parts["previous_pose"]):
        raise ValueError


def _check_numbers(call: tape.Call, catalogues: Sequence[Catalogue]) -> None:
    c, kind = call.c, call.kind
    if min(c.database, c.request.kind, c.outcome.at.clip, c.outcome.answer) < 0:
        raise ValueError
    catalogue = catalogues[c.database]
    indices = {
        "set_database": range(len(catalogues)),
        "play": range(len(catalogue.actions)),
        "release": range(len(catalogue.actions)),
        "cancel": range(-1, len(catalogue.actions)),
        "force": range(len(catalogue.clips)),
    }
    if c.request.index not in indices.get(kind, (0,)):
        raise ValueError
    if c.outcome.at.clip >= len(history.catalogue_after(call, catalogues).clips):
        raise ValueError
    if kind == "select" and not 0 < c.request.seconds <= arguments.LONGEST_STEP:
        raise ValueError


class Recording:
    """A sequence of frames. Get one from `Recorder.recording` or `Recording.load`."""

    def __init__(
        self, name: str, catalogues: Sequence[Catalogue], calls: bytes, settings: Sequence[str]
    ) -> None:
        self.name, self._catalogues = name, tuple(catalogues)
        self.entries: list[history.Entry] = []
        """The switches and requests, in order."""
        self.search_count = 0
        self._tape, self._settings = calls, tuple(settings)
        self._starts, self._clocks = array("q"), array("d")
        self._keyframes: list[int] = []
        clock = 0.0
        for call in tape.calls(calls):
            _check_numbers(call, self._catalogues)
            _check_parts(call, self._catalogues[call.c.database])
            if not clock <= call.c.clock <= arguments.LARGEST or not (self._keyframes or call.keyframe):
                raise ValueError
            clock = call.c.clock
            self._index(call)

    def _index(self, call: tape.Call) -> None:
        if call.keyframe:
            self._keyframes.append(call.start)
        if entry := history.entry_of(call, self._catalogues):
            self.entries.append(entry)
        if call.kind == "select":
            self._starts.append(call.start)
            self._clocks.append(call.c.clock)
            self.search_count += call.c.outcome.searched

    @classmethod
    def load(cls, path: files.StrPath) -> "Recording":
        name = str(path)
        manifest, calls = file_format.unpack(files.read_bytes(path, file_format.MAX_BYTES), name)
        try:
            catalogues, layouts = list(map(Catalogue.read, manifest["databases"])), manifest["layouts"]
            settings = tape.field_names(layouts["mm_settings"]["fields"])
            recording = cls(name, catalogues, tape.migrated(calls, layouts), settings)
        except _GARBLED:
            raise file_format.damaged(name, "its calls do not fit its manifest") from None
        if not recording:
            raise file_format.damaged(name, "it has no frames")
        return recording

    def save(self, path: files.StrPath) -> None:
        """Writes the file whole, or leaves the old one. It replaces only a recording."""
        layouts = tape.layouts()
        # Of a recording from an earlier release, the settings that it never had stay unrecorded.
        fields = [field for field in layouts["mm_settings"]["fields"] if field[0] in self._settings]
        layouts["mm_settings"]["fields"] = fields
        manifest: dict[str, Any] = {"databases": list(map(asdict, self._catalogues)), "layouts": layouts}
        outputs.RECORDING.write(path, file_format.pack(manifest, self._tape))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, frame: int) -> history.Frame:
        return history.frame_of(next(tape.calls(self._tape, self._starts[frame])), self._catalogues)

    def __iter__(self) -> Iterator[history.Frame]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<Recording {self.name!r}: {len(self)} frames, {self.start:.2f} to {self.end:.2f} s>"

    @property
    def start(self) -> float:
        """0, unless the recorder ran out of room and let the oldest frames go."""
        return max(self._clocks[0] - self[0].dt, 0.0)

    @property
    def end(self) -> float:
        return float(self._clocks[-1])

    def frame_at(self, seconds: float) -> int:
        """The frame that ends nearest to that time."""
        seconds = arguments.number("seconds", seconds)
        later = min(bisect.bisect_left(self._clocks, seconds), len(self) - 1)
        return min((max(later - 1, 0), later), key=lambda frame: abs(self._clocks[frame] - seconds))

    def _keyframe_before(self, frame: int) -> tuple[int, int]:
        """Where on the tape it is, and how many frames come before it."""
        if not isinstance(frame, int) or not 0 <= frame < len(self):
            raise MotionMatchError(f"{self.name}: there is no frame {frame!r}. Pass 0 to {len(self) - 1}.")
        start = self._keyframes[bisect.bisect_right(self._keyframes, self._starts[frame]) - 1]
        return start, bisect.bisect_left(self._starts, start)
