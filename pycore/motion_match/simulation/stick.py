"""What the player asks for, over time: scripted, recorded, or the standard wander."""

import csv
import difflib
import math
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from motion_match.base import files
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.base.json_reading import SIZE_LIMIT, read_json
from motion_match.base.text import decode_text
from motion_match.runtime.debugging.recording import Recording

LONGEST = 3600.0
_SHORTEST = 1.0
_LAST_HOLD = 2.0
"""Seconds for which the last key is held."""
_NUMBER_MARKS = str.maketrans(",\N{MINUS SIGN}", ".-")


class Key(BaseModel):
    """The input from `time` until the next key. Directions are x and z in the world."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    time: float = Field(ge=0, le=LONGEST)
    x: float = Field(default=0, ge=-100, le=100)
    z: float = Field(default=0, ge=-100, le=100)
    facing_x: float = 0
    facing_z: float = 0
    tags: str = ""
    """Required tags, with spaces between them."""


@dataclass(frozen=True)
class Stick:
    keys: tuple[Key, ...]
    seconds: float


def wander(seconds: float = 120, speed: float = 1.25, seed: int = 0) -> Stick:
    """Every 1.5 to 3 s it picks a new direction at `speed`, or one time in four stops."""
    dice, time = random.Random(seed), 0.0
    keys: list[Key] = []
    while time < seconds:
        stops = dice.random() < 0.25 and bool(keys) and bool(keys[-1].x or keys[-1].z)
        angle, asked = dice.uniform(-math.pi, math.pi), 0.0 if stops else speed
        keys.append(Key(time=time, x=asked * math.sin(angle), z=asked * math.cos(angle)))
        time += dice.uniform(1.5, 3)
    return Stick(tuple(keys), seconds)


def _row(header: list[str], cells: list[str]) -> dict[str, str]:
    """A column that is no field, nor a misspelling of one, is the user's own."""
    return {
        name: cell.strip() if name == "tags" else cell.strip().translate(_NUMBER_MARKS)
        for name, cell in zip(header, cells, strict=False)
        if cell.strip() and _is_field(name)
    }


@cache
def _is_field(name: str) -> bool:
    return bool(difflib.get_close_matches(name, Key.model_fields, cutoff=0.5))


def _table_rows(path: Path) -> dict[str, object]:
    """By the place that an error should name."""
    lines = decode_text(files.read_bytes(path, SIZE_LIMIT)).split("\n")
    start = next((number for number, line in enumerate(lines) if "time" in line.casefold()), None)
    if start is None:
        raise MotionMatchError(f'{path}: there is no header row. Begin with "time,x,z".')
    delimiter = max(",;\t|", key=lines[start].count)
    rows: dict[str, object] = {}
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    try:
        header = [name.strip().casefold() for name in next(reader)]
        for cells in reader:
            place = f"line {start + reader.line_num}"
            if any(cell.strip() for cell in cells[len(header) :]):
                raise MotionMatchError(
                    f"{path}: {place}: it has more cells than the header. Check its commas."
                )
            if (row := _row(header, cells)) and not cells[0].startswith("# "):
                rows[place] = row
    except csv.Error as error:
        raise MotionMatchError(
            f"{path}: line {start + reader.line_num}: {error}. Save it as CSV again."
        ) from None
    return rows


def _json_rows(path: Path) -> dict[str, object]:
    rows = read_json(path)
    if not isinstance(rows, list):
        raise MotionMatchError(
            f'{path}: a stick is a list of keys, such as [{{"time": 0, "x": 0, "z": 1.4}}].'
        )
    return {f"[{index}]": row for index, row in enumerate(rows)}


def _key(path: Path, place: str, row: object) -> Key:
    try:
        return Key.model_validate(row)
    except ValidationError as error:
        fault = error.errors()[0]
        field = "".join(map(str, fault["loc"]))
        advice = f"{fault['msg']}."
        if fault["type"] == "extra_forbidden":
            advice = f"there is no such field. {suggestion(field, Key.model_fields)}"
        raise MotionMatchError(f"{path}: {place}: {field or 'key'}: {advice}") from None


def _recorded_stick(path: Path) -> Stick:
    """The wanted velocity, facing and required tags of each frame."""
    recording = Recording.load(path)
    start, held = recording.start, None
    keys = []
    for frame in recording:
        (x, _, z), (facing_x, _, facing_z) = frame.velocity, frame.facing
        row = {
            "x": x,
            "z": z,
            "facing_x": facing_x,
            "facing_z": facing_z,
            "tags": " ".join(frame.required_tags),
        }
        if row != held:
            # Half a frame early, so that rounding cannot put the key in the next one.
            time, held = max(frame.seconds - 1.5 * frame.dt - start, 0), row
            keys.append(_key(path, f"{frame.seconds:.2f} s", row | {"time": time}))
    if recording.end - start > LONGEST + 1:
        raise MotionMatchError(f"{path}: a stick may last {LONGEST:g} s at most. Record a shorter run.")
    return Stick(tuple(keys), max(recording.end - start, _SHORTEST))


def read_stick(path: files.StrPath) -> Stick:
    """A JSON list of keys, a table with a key in each row, or a `.mmrec` recording."""
    path = Path(path)
    if path.suffix.casefold() == ".mmrec":
        return _recorded_stick(path)
    keys: list[Key] = []
    for place, row in (_json_rows(path) if path.suffix.casefold() == ".json" else _table_rows(path)).items():
        keys.append(_key(path, place, row))
        if len(keys) > 1 and keys[-1].time < keys[-2].time:
            raise MotionMatchError(
                f"{path}: {place}: its time is before that of the key above. Put them in order."
            )
    if not keys:
        raise MotionMatchError(f"{path}: the stick has no keys. Add one with a time, an x and a z.")
    return Stick(tuple(keys), keys[-1].time + _LAST_HOLD)
