"""The keys of an Animation's track, as a Track that plays as Godot plays them."""

import struct
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.model import Track
from motion_match.assets.quaternions import Floats

Target = Literal["translations", "rotations", "scales"]
NEAREST, LINEAR = 0, 1
_CUBIC = (2, 4)
_CURVE_RATE = 60
"""Samples a second of what is not linear between its keys."""


def played_track(bone: int, target: Target, keys: Floats, length: float, shape: int, wraps: bool) -> Track:
    """`keys` has a row for each: its time, its easing and its value. `shape` is the interpolation's number.

    The result has a key at each end of the clip, and none outside it.
    """
    if (np.diff(keys[:, 0]) < 0).any():
        raise ValueError("the times of its keys do not rise")
    keys = keys[: max(np.searchsorted(keys[:, 0], length + 1e-5, side="right"), 1)].copy()
    if target == "rotations":
        if not keys[:, 2:].any(axis=1).all():
            raise ValueError("it holds a rotation of zero length")
        keys[:, 2:] = quaternions.normalize(keys[:, 2:])
    if wraps and len(keys) > 1:
        before, after = keys[-2:].copy(), keys[:2].copy()
        before[:, 0] -= length
        after[:, 0] += length
        keys = np.concatenate([before, keys, after])
        keys[:, 0] = np.maximum.accumulate(keys[:, 0])
    track = Track(bone, target, keys[:, 0], keys[:, 2:], "STEP" if shape == NEAREST else "LINEAR")
    curved = shape != NEAREST and len(keys) > 1 and (shape in _CUBIC or (keys[:, 1] != 1).any())
    times = np.arange(length * _CURVE_RATE) / _CURVE_RATE if curved else track.times
    # At the very end, a loop is still on its last key.
    times = np.array([0, *times[(times > 1e-4) & (times < length - 1e-4)], max(length - 2e-5, 0)])
    values = _curve(track, keys[:, 1], times, shape in _CUBIC) if curved else track.sample(times)
    times[-1] = length
    return Track(bone, target, times, values, track.interpolation)


def _curve(track: Track, easings: Floats, times: Floats, cubic: bool) -> Floats:
    at = np.searchsorted(track.times, times, side="right") - 1
    around = np.clip(np.maximum(at, 0) + np.arange(-1, 3)[:, None], 0, len(track.times) - 1)
    knots, values = track.times[around] - track.times[around[1]], track.values[around]
    part = np.clip((times - track.times[around[1]]) / np.where(knots[2] > 0, knots[2], np.inf), 0, 1)
    part = _eased(part, easings[around[1]])
    if track.target != "rotations":
        return _spline(values, knots, part) if cubic else values[1] + (values[2] - values[1]) * part[:, None]
    if not cubic:
        return quaternions.slerp(values[1], values[2], part)
    ends = []
    for end in values[1], values[2]:
        turns = quaternions.to_vector(quaternions.multiply(quaternions.inverse(end), values))
        ends.append(quaternions.multiply(end, quaternions.from_vector(_spline(turns, knots, part))))
    return quaternions.slerp(ends[0], ends[1], part)


def _eased(part: Floats, easing: Floats) -> Floats:
    """Godot's `ease`."""
    power = np.where(easing < 0, -easing, np.maximum(easing, 1 / np.maximum(easing, 1e-9)))
    both = np.where(part < 0.5, (2 * part).clip(0, 1) ** power, 2 - (2 - 2 * part).clip(0, 1) ** power) / 2
    return np.asarray(
        np.select([easing >= 1, easing > 0, easing < 0], [part**power, 1 - (1 - part) ** power, both], 0.0)
    )


def _spline(values: Floats, knots: Floats, part: Floats) -> Floats:
    """Barry and Goldman's pyramid over four keys, which is Catmull-Rom for keys at uneven times."""
    time = knots[2] * part

    def mix(a: Floats, b: Floats, first: int, last: int, otherwise: float) -> Floats:
        span = knots[last] - knots[first]
        weight = np.where(span == 0, otherwise, (time - knots[first]) / np.where(span == 0, 1, span))
        return a + (b - a) * weight[:, None]

    a, b, c = (mix(values[i], values[i + 1], i, i + 1, i / 2) for i in range(3))
    return mix(mix(a, b, 0, 2, 0), mix(b, c, 1, 3, 1), 1, 2, 0.5)


class Compression:
    """The keys of an animation that was imported with compression: 16 bits a number, stored as
    differences."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self._rate, self._bounds = saved["fps"], saved["bounds"]
        self._pages = [(page["time_offset"], page["data"].bytes()) for page in saved["pages"]]

    def keys(self, index: int, target: Target) -> Floats:
        rows = [
            (start + frame / self._rate, *value)
            for start, page in self._pages
            for frame, value in _unpack(page, index)
        ]
        times, units = np.array(rows)[:, 0], np.array(rows)[:, 1:] / 65535
        if target == "rotations":
            values = quaternions.from_axis_angle(_from_octahedron(units[:, :2]), units[:, 2] * 2 * np.pi)
        else:
            corner, size = self._bounds[index].floats().reshape(2, 3)
            values = corner + units * size
        return np.column_stack([np.maximum.accumulate(times), np.ones(len(times)), values])


def _unpack(page: bytes, index: int) -> Iterator[tuple[int, list[int]]]:
    packets, count, data = struct.unpack_from("<3I", page, 12 * index)
    for frame, packet in struct.iter_unpack("<2H", page[packets : packets + 4 * count]):
        start = data + 4 * (packet & 0xFFF)
        value = list(struct.unpack_from("<3H", page, start))
        yield frame, value
        widths = int.from_bytes(page[start + 6 : start + 8], "little")
        bits = int.from_bytes(page[start + 8 : start + 136], "little")
        for _ in range(packet >> 12):
            bits, step = divmod(bits, 2 << (widths >> 12))
            frame, value = frame + step, value.copy()
            for axis in range(3):
                if width := widths >> 4 * axis & 15:
                    bits, change = divmod(bits, 2 << width)
                    negative, size = divmod(change, 1 << width)
                    value[axis] = (value[axis] + (-size - 1 if negative else size)) & 0xFFFF
            yield frame, value


def _from_octahedron(units: Floats) -> Floats:
    flat = units * 2 - 1
    depth = 1 - np.abs(flat).sum(axis=1, keepdims=True)
    return quaternions.normalize(np.hstack([flat - np.copysign(np.clip(-depth, 0, 1), flat), depth]))
