"""Turns the takes' events, and their footsteps, into marks in order of time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from motion_match.baker.pack.manifest import StoredEvents
from motion_match.baker.takes.take import Take
from motion_match.base.errors import MotionMatchError

_INSTANT, _BEGIN, _END = range(3)
_MARK = np.dtype([("time", "<f4"), ("until", "<f4"), ("name", "<i4"), ("kind", "<i4")])
TOLERANCE = 0.02
"""Seconds by which a time may pass its clip's end, as when a duration was typed rounded up."""


def landings(take: Take) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The times at which a foot comes down, and which foot does."""
    contacts = take.contacts[:-1] if take.loop else take.contacts
    before = np.roll(contacts, 1, axis=0) if take.loop else np.concatenate([contacts[:1], contacts[:-1]])
    frames, feet = np.nonzero(contacts & ~before)
    return frames * take.duration / (len(take.contacts) - 1), feet


def _take_marks(name: str, take: Take, names: list[str]) -> list[tuple[float, float, int, int]]:
    half_frame, last = take.duration / (len(take.contacts) - 1) / 2, take.duration * (1 - 1e-5)
    marks = [
        ((time - half_frame) % last, 0.0, foot, _INSTANT) for time, foot in zip(*landings(take), strict=True)
    ]
    for event in take.events:
        end = event.time if event.end is None else event.end
        if not 0 <= event.time <= end <= take.duration + TOLERANCE:
            when = f"{event.time:g}" if event.end is None else f"{event.time:g} to {end:g}"
            raise MotionMatchError(
                f'{name}: clip "{take.name}": event "{event.name}" is at {when} s. '
                f"Keep it in order and within the clip's {take.duration:.3f} s."
            )
        index, start, end = names.index(event.name), min(event.time, last), min(end, last)
        if event.end is None:
            marks.append((start, 0.0, index, _INSTANT))
        else:
            marks += [(start, end, index, _BEGIN), (end, 0.0, index, _END)]
    return sorted(marks, key=lambda mark: mark[0])


def pack_marks(name: str, takes: Sequence[Take], legs: Sequence[str]) -> tuple[StoredEvents, bytes]:
    """The manifest's `events`, and the section `marks`."""
    footsteps = [f"footstep_{leg}" for leg in legs]
    names = [*footsteps, *sorted({event.name for take in takes for event in take.events} - {*footsteps})]
    marks = [_take_marks(name, take, names) for take in takes]
    firsts = np.cumsum([0, *map(len, marks)]).tolist()
    return StoredEvents(names, firsts), np.array([m for each in marks for m in each], _MARK).tobytes()
