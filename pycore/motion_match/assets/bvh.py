"""BVH motion capture, as its many exporters write it."""

import hashlib
import io
import math
import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

import numpy as np

from motion_match.assets import limits, quaternions
from motion_match.assets.model import Asset, Clip, Poses, Skeleton, Track
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.files import read_bytes
from motion_match.base.text import decode_text

_CHANNELS = [axis + kind for kind in ("position", "rotation", "scale") for axis in "XYZ"]
_USUAL_RATES = (12, 15, 24, 30, 48, 60, 72, 90, 96, 120, 144, 180, 240, 360, 480)
_CODE_PAGES = ["cp932", "gb18030", "cp949", "cp950", "cp1251"]
_HEADER_BYTES = 1 << 20
_PIECE = 1 << 20
_JOINT_NAME = re.compile(rb"(?i)(?:ROOT|JOINT)[ \t]+([^\r\n]{1,200})")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//).*", re.MULTILINE)
_WORD = re.compile(r"(?:\s|(?:#|//).*)*+([{}]|[^\s{}]+|\Z)")
_NAME = re.compile(r"[^\n{]*")
_TIMING = re.compile(r"\s*(frames|frame[ _\t]*time)\s*[:=]?\s*(\S+)", re.IGNORECASE)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[tuple[str, int]] = field(default_factory=list)
    """Each channel's name and its column in the motion."""

    def columns(self, kind: str) -> list[tuple[int, int]]:
        """The axis and column of each channel of one kind, in the file's order."""
        return [("XYZ".index(name[0]), column) for name, column in self.channels if name[1:] == kind]


def read_bvh(path: Path) -> Asset:
    data = read_bytes(path, limits.BVH_BYTES)
    names = b" ".join(_JOINT_NAME.findall(data, 0, _HEADER_BYTES))
    reader = _Reader(path, decode_text(data, _CODE_PAGES, names).rstrip("\x00\x1a"))
    joints = reader.hierarchy()
    motion, rate = reader.motion()
    count = len(joints)
    skeleton = Skeleton(
        names=tuple(unique_names((joint.name for joint in joints), "_")),
        parents=np.array([joint.parent for joint in joints], np.int32),
        rest=Poses(
            np.array([joint.offset for joint in joints]),
            np.tile(quaternions.IDENTITY, (count, 1)),
            np.ones((count, 3)),
        ),
        joints=np.ones(count, np.bool_),
    )
    clips = []
    if len(motion):
        times = np.arange(len(motion)) / rate
        name = unicodedata.normalize("NFC", path.stem)
        clips.append(Clip(name, float(times[-1]), rate, _tracks(joints, motion, times)))
    return Asset(
        path=path,
        skeleton=skeleton,
        clips=tuple(clips),
        in_metres=False,
        has_mesh=False,
        sha256=hashlib.sha256(data).hexdigest(),
        notes=tuple(reader.notes),
    )


def _tracks(joints: list[_Joint], motion: Floats, times: Floats) -> tuple[Track, ...]:
    tracks = []
    adds = _positions_add(joints, motion)
    for bone, joint in enumerate(joints):
        if columns := joint.columns("position"):
            values = np.tile(joint.offset, (len(motion), 1))
            unused = not any(motion[:, column].any() for _, column in columns)
            relative = joint.parent >= 0 and (adds or unused)
            for axis, column in columns:
                values[:, axis] = motion[:, column] + (joint.offset[axis] if relative else 0)
            tracks.append(Track(bone, "translations", times, values))
        if columns := joint.columns("rotation"):
            values = quaternions.IDENTITY
            for axis, column in columns:
                turn = quaternions.from_axis_angle(np.eye(3)[axis], np.radians(motion[:, column]))
                values = quaternions.multiply(values, turn)
            tracks.append(Track(bone, "rotations", times, values.astype(np.float32)))
        if (columns := joint.columns("scale")) and any(motion[:, column].any() for _, column in columns):
            values = np.ones((len(motion), 3))
            for axis, column in columns:
                values[:, axis] = motion[:, column]
            tracks.append(Track(bone, "scales", times, values))
    return tuple(tracks)


def _positions_add(joints: list[_Joint], motion: Floats) -> bool:
    """Whether position channels below the root add to OFFSET. Most exporters have them replace it.

    The format does not say, but bones keep their length: the channels stay near zero or near the offset.
    """
    votes = 0
    for joint in joints:
        if joint.parent >= 0 and (columns := joint.columns("position")):
            offset = np.array([joint.offset[axis] for axis, _ in columns])
            typical = np.median(motion[:, [column for _, column in columns]], axis=0)
            votes += int(np.sign(np.linalg.norm(typical - offset) - 2 * np.linalg.norm(typical)))
    return votes > 0


def _frame_rate(frame_time: Decimal) -> float:
    """Undoes the rounding of the frame time: 0.008333 is 120 Hz, and a long take would drift without this."""
    last_digit = 10.0 ** int(frame_time.normalize().as_tuple().exponent)
    seconds = float(frame_time)
    nearest = min(_USUAL_RATES, key=lambda rate: abs(1 / rate - seconds))
    return float(nearest) if abs(1 / nearest - seconds) < min(last_digit, 0.025 * seconds) else 1 / seconds


def _to_number(word: str) -> float:
    """NaN if it is not one. A decimal comma is fine."""
    try:
        value = float(word.replace(",", "."))
    except ValueError:
        return math.nan
    return value if abs(value) < 1e12 else math.nan


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self.notes: list[str] = []
        self._path, self._text = path, text
        self._start = self._end = 0
        self._width = 0

    def hierarchy(self) -> list[_Joint]:
        first = re.search(r"^[ \t\ufeff]*(?:HIERARCHY\s+)?(ROOT)\b", self._text, re.IGNORECASE | re.MULTILINE)
        if not first:
            raise self._error("this is not BVH: it has no ROOT joint. Export it again.")
        self._end = first.start(1)
        joints: list[_Joint] = []
        open_joints: list[int] = []
        while True:
            word = self._word().upper()
            if not open_joints and word in ("MOTION", ""):
                return joints
            if word in ("ROOT", "JOINT"):
                joints.append(_Joint(self._name(), open_joints[-1] if open_joints else -1))
                open_joints.append(len(joints) - 1)
                limits.check(self._path, len(joints), limits.BONES, "joints")
                limits.check(self._path, len(open_joints), limits.BONE_DEPTH, "joints inside one another")
            elif not open_joints:
                raise self._unexpected("MOTION")
            elif word == "OFFSET":
                joints[open_joints[-1]].offset = self._vector()
            elif word == "CHANNELS":
                joints[open_joints[-1]].channels += self._channels()
            elif word in ("END", "ENDSITE", "END_SITE"):
                self._name()
                self._expect("OFFSET")
                self._vector()
                self._expect("}")
            elif word == "}":
                open_joints.pop()
            else:
                raise self._unexpected("OFFSET, CHANNELS, JOINT, End Site or }")

    def motion(self) -> tuple[Floats, float]:
        """The numbers, as [frames, channels], and the frames a second."""
        if self._start == self._end:
            self.notes.append("It has no MOTION section, so it gives only a skeleton.")
            return np.zeros((0, self._width)), 30.0
        if "#" in self._text or "//" in self._text:
            self._text = self._text[: self._end] + _COMMENT.sub("", self._text[self._end :])
        declared, rate = self._timing()
        limits.check(self._path, declared or 0, limits.KEYS, "frames")
        if self._text.count("\n", self._end) > limits.KEYS:
            limits.check(
                self._path, self._count_numbers() // max(self._width, 1), limits.KEYS, "frames or more"
            )
        motion = self._rows()
        found = len(motion)
        # Exporters disagree on whether to count a first or last frame. A larger shortfall is a cut file.
        if declared is not None and found < declared - (found > 0):
            raise MotionMatchError(
                f"{self._path}: it declares {declared:,} frames and holds {found:,}. If it was cut short, "
                f'copy it again; if you removed frames, write "Frames: {found}".'
            )
        if declared is not None and found != declared:
            self.notes.append(f"It declares {declared:,} frames and holds {found:,}; all were read.")
        limits.check(self._path, found, limits.KEYS, "frames")
        limits.check(self._path, found / rate, limits.SECONDS, "seconds of motion")
        return motion, rate

    def _timing(self) -> tuple[int | None, float]:
        declared, rate = None, None
        while match := _TIMING.match(self._text, self._end):
            self._start, self._end = match.span(2)
            value = _to_number(match[2])
            if match[1].lower() == "frames":
                if not (value >= 0 and value.is_integer()):
                    raise self._unexpected("the number of frames")
                declared = int(value)
            elif 1e-4 <= value <= 10:
                rate = _frame_rate(Decimal(repr(value)))
            elif declared in (0, 1):
                rate = 30.0
            else:
                raise self._unexpected("the seconds between frames, such as 0.033333")
        if rate is None:
            self._word()
            raise self._unexpected('"Frame Time:"')
        return declared, rate

    def _count_numbers(self) -> int:
        """At least this many. It takes little memory, and stops once it is past the limit."""
        count = 0
        for at in range(self._end, len(self._text), _PIECE):
            count += len(self._text[at : at + _PIECE].split()) - 1  # One may be cut in two.
            if count > (limits.KEYS + 1) * self._width:
                break
        return count

    def _rows(self) -> Floats:
        body = self._text[self._end :]
        if not self._width or not body or body.isspace():
            return np.zeros((0, self._width))
        body = body.replace(";", " ")
        if "," in body:
            body = re.sub(r",(?=\s|\Z)", " ", body)
            first_row = body.lstrip().partition("\n")[0].split()
            body = body.replace(",", " " if "." in body or len(first_row) == 1 else ".")
        try:
            motion = np.loadtxt(io.BytesIO(body.encode() + b"\n0" + b" 0" * (self._width - 1)), ndmin=2)[:-1]
            if (np.abs(motion) < 1e12).all():
                return motion
        except ValueError:
            pass
        return self._rows_one_by_one(body)

    def _rows_one_by_one(self, body: str) -> Floats:
        """Reads frames that are wrapped over several lines, or finds the line that is wrong."""
        rows, held, began = [], 0, 0
        for number, line in enumerate(io.StringIO(body), self._text.count("\n", 0, self._end) + 1):
            words = line.split()
            values = np.array([_to_number(word) for word in words])
            if np.isnan(values).any():
                word = words[int(np.isnan(values).argmax())]
                raise self._error(
                    f"{word[:30]!r} is not a usable number. Correct or remove the frame.", number
                )
            began = began if held else number
            if held and held + len(words) > self._width and len(words) % self._width == 0:
                break
            held += len(words)
            if held > self._width and held % self._width:
                break
            held %= self._width
            rows.append(values)
        if held:
            raise self._error(
                f"this frame has {held} numbers, and the joints have {self._width} channels. "
                "Correct the line, or copy the file again if it was cut short.",
                began,
            )
        return np.concatenate(rows).reshape(-1, self._width)

    def _word(self) -> str:
        match = _WORD.match(self._text, self._end)
        assert match
        self._start, self._end = match.span(1)
        return match[1]

    def _name(self) -> str:
        """The rest of the line, since names may hold spaces, and the brace after it."""
        match = _NAME.match(self._text, self._end)
        assert match
        self._end = match.end()
        name = _COMMENT.sub("", match[0]).strip().strip('"')
        self._expect("{")
        return unicodedata.normalize("NFC", name) or "bone"

    def _expect(self, word: str) -> None:
        if self._word().upper() != word:
            raise self._unexpected(word)

    def _vector(self) -> list[float]:
        values = []
        for _ in range(3):
            values.append(_to_number(self._word().rstrip(",;")))
            if math.isnan(values[-1]):
                raise self._unexpected("three numbers after OFFSET")
        return values

    def _channels(self) -> list[tuple[str, int]]:
        count = self._word()
        if count not in list("0123456789"):
            raise self._unexpected("the number of channels, from 0 to 9")
        channels = []
        for _ in range(int(count)):
            name = self._word().rstrip(",").capitalize()
            if name not in _CHANNELS:
                raise self._unexpected(f"one of {count} channels", suggestion(name[:30], _CHANNELS))
            channels.append((name, self._width))
            self._width += 1
        return channels

    def _unexpected(self, what: str, fix: str = "Correct it, or export the file again.") -> MotionMatchError:
        if self._start == self._end:
            return self._error(f"the file ends where {what} should be. Copy or export it again.")
        return self._error(f"expected {what}, found {self._text[self._start : self._end][:30]!r}. {fix}")

    def _error(self, message: str, line: int | None = None) -> MotionMatchError:
        line = line or self._text.count("\n", 0, self._start) + 1
        return MotionMatchError(f"{self._path}: line {line}: {message}")
