"""Classes that use each part of the bridge. Tests copy this file into a project's add-on."""

import enum
from typing import Any

from addons.motion_match.bridge import (
    FileLoader,
    Node,
    Node3D,
    Notification,
    Property,
    Resource,
    StringName,
    Vector3,
    export,
    exposed,
    notified,
    read_file,
    signal,
)
from addons.motion_match.bridge.classes import Engine, FileAccess, Skeleton3D, Timer
from motion_match.base.errors import MotionMatchError


@exposed
class Note(Resource):
    text = export(str)


@exposed
class NoteLoader(FileLoader):
    suffix = ".note.json"
    resource = Note

    def _read(self, path):
        note = Note()
        note.text = read_file(path).decode()
        if not note.text:
            raise MotionMatchError(f"{path}: the note is empty.")
        return note


class Mood(enum.IntEnum):
    CALM = 0
    VERY_CROSS = 3


@exposed
class Probe(Node3D):
    LIMIT = 7
    dynamic_prefix = "knobs/"

    note = export(Note)
    skeleton = export(Skeleton3D)
    mood = export(Mood)
    speed = export(float, 1.5, range=(0, 10, 0.1), unit="m/s", group="Motion")
    heading = export(Vector3, group="Motion")
    tags = export(list[str])
    rang = signal(who=StringName, times=int)

    def __init__(self):
        self._heard = []
        self._knobs = {"knobs/größe": 1.0}

    @speed.changed
    def _speed_changed(self):
        self._heard.append(f"speed {self.speed}")

    def _ready(self):
        self._heard.append("ready")

    @notified(Notification.PARENTED)
    def _parented(self):
        self._heard.append("parented")

    def _get_property_list(self):
        return [Property(name, float) for name in self._knobs]

    def _get(self, name):
        return self._knobs.get(name)

    def _set(self, name, value):
        self._knobs[name] = value
        return True

    def _property_get_revert(self, name):
        return 1.0

    def _get_configuration_warnings(self) -> list[str]:
        return [] if self.note else ["Set a note."]

    def heard(self) -> list[str]:
        return self._heard

    def echo(self, value: Any) -> Any:
        return value

    def greet(self, name: str, times: int = 2, mark: StringName = "!") -> str:
        self.rang.emit(name, times)
        return name * times + mark

    def make_note(self, text: str) -> Note:
        note = Note()
        note.text = text
        return note

    def make_timer(self) -> Node:
        timer = Timer()
        self.add_child(timer)
        timer.connect("timeout", self._parented)
        assert timer.is_connected("timeout", self._parented)
        assert isinstance(timer, Timer) and not isinstance(timer, Skeleton3D)
        return timer

    def ask_engine(self) -> list:
        return [
            Engine.is_editor_hint(),
            FileAccess.file_exists("res://project.godot"),
            Node.NOTIFICATION_READY,
        ]

    def fail(self) -> int:
        return 1 // 0

    def leave(self) -> None:
        raise SystemExit(3)


@exposed
class LoudProbe(Probe):
    volume = export(int, 11)
    age = export(float)

    def _process(self, delta):
        self.age += delta

    def greet(self, name: str, times: int = 2, mark: StringName = "!") -> str:
        return super().greet(name, times, mark).upper()
