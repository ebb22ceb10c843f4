"""A character that is given a recording's calls, translated by name if its database is another bake."""

import struct
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import replace

from motion_match._native import tape
from motion_match._native.character import CharacterHandle
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import settings
from motion_match.runtime.database import Database
from motion_match.runtime.debugging import file_format
from motion_match.runtime.debugging.catalogue import Catalogue
from motion_match.runtime.debugging.recording import Recording

_TAPE_BYTES = 1 << 22
"""Its own recorder serves only to explain and compare the latest call."""


class Replayer:
    def __init__(
        self,
        recording: Recording,
        databases: Sequence[Database],
        weights: Mapping[str, float],
        values: Mapping[str, settings.Value],
    ) -> None:
        self._recording, self._databases, self._weights, self._values = recording, databases, weights, values
        self._catalogues = list(map(Catalogue.of, databases))
        self._same = [own == then for own, then in zip(self._catalogues, recording._catalogues, strict=True)]
        self.recorder = tape.RecorderHandle(_TAPE_BYTES)
        self._lasting: dict[str, bytes] = {}
        self._applied: object = None
        self._number = -1
        self._in_step = False
        self._enter(0)
        self.forget()

    def forget(self) -> None:
        """The next call has a keyframe, and starts from it."""
        self._number = -1

    def _enter(self, number: int) -> None:
        self._number, self._applied, self.database = number, None, self._databases[number]
        self.handle = CharacterHandle.create(self.database._view, settings.to_c({}))
        self.recorder.attach(self.handle)

    def make(self, call: tape.Call) -> None:
        try:
            self._make(call)
        except (ValueError, LookupError, OverflowError):
            raise self._damaged(call) from None

    def _damaged(self, call: tape.Call) -> MotionMatchError:
        return file_format.damaged(self._recording.name, f"the call at {call.c.clock:.2f} s cannot be made")

    def _make(self, call: tape.Call) -> None:
        if call.keyframe and (self._number < 0 or "jump" in call.parts):
            self._start_from(call, call.keyframe)
        if call.c.database != self._number:
            raise self._damaged(call)
        self._apply_lasting(call)
        if call.kind == "set_database":
            self._change_database(call.c.request.index)
        elif (index := self._own_index(call)) is not None:
            poses = self._poses(call)
            if (call.kind != "blend_from" or all(poses)) and not tape.make(self.handle, call, index, poses):
                raise self._damaged(call)
        then, now = call.c.outcome.at, self.handle.state.matcher.at
        self._in_step = (then.clip, then.time) == (now.clip, now.time)

    def _start_from(self, call: tape.Call, keyframe: bytes) -> None:
        self._enter(call.c.database)
        then, view = self._recording._catalogues[self._number], self.database._view
        self._in_step = then.numbers_alike(self._catalogues[self._number]) and tape.load_keyframe(
            self.handle, keyframe, view
        )
        if not self._in_step:
            state = tape.state_in(keyframe)
            clip = self.database._clip_indices.get(then.clips[state.matcher.at.clip][0])
            tape.take_up(self.handle, state, None if clip is None else (clip, state.matcher.at.time))

    def _change_database(self, number: int) -> None:
        database = self._databases[number]
        if not database.skeleton._matches(self.database.skeleton):
            raise MotionMatchError(
                f"{database.name}: its skeleton is not that of {self.database.name}, and "
                f"{self._recording.name} goes from one to the other. Bake both with the same model."
            )
        self.handle.set_database(database._view)
        self._number, self._applied, self.database = number, None, database

    def _own_index(self, call: tape.Call) -> int | None:
        """None for an action or a clip that this bake lacks, whose request is dropped."""
        index, then = int(call.c.request.index), self._recording._catalogues[self._number]
        if call.kind == "force":
            return self.database._clip_indices.get(then.clips[index][0])
        if call.kind in ("play", "release", "cancel") and index >= 0:
            action, own = then.actions[index], self.database.actions
            return own.index(action) if action in own else None
        return index

    def _poses(self, call: tape.Call) -> tuple[bytes | None, bytes | None]:
        """What Godot's player left on the skeleton is of use only while the same clip plays here."""
        then, own = self._recording._catalogues[self._number], self._catalogues[self._number]
        if then.bone_count != own.bone_count or (
            call.kind == "select" and not (self._in_step and then.clips == own.clips)
        ):
            return None, None
        return call.parts.get("pose"), call.parts.get("previous_pose")

    def _apply_lasting(self, call: tape.Call) -> None:
        self._lasting |= {name: call.parts[name] for name in tape.LASTING if name in call.parts}
        lasting, given = self._lasting, call.c.input.filter
        masks = given.required, given.excluded, given.favoured
        if (wanted := (masks, *lasting.values())) == self._applied:
            return
        self._applied = wanted
        self._apply_settings(call)
        self.handle.set_route(list(struct.iter_unpack("3f", lasting["route"])), 0)
        excluded = list(struct.iter_unpack("2i", lasting["excluded"]))
        weights, user = array("f", lasting["weights"]), array("f", lasting["user"])
        if self._same[self._number] and not self._weights:
            self.handle.set_filter(masks, excluded, weights or None)
            self.handle.set_user(user or None)
        else:
            selection = self._recording._catalogues[self._number].selection(masks, excluded, weights, user)
            selection = replace(selection, weights={**selection.weights, **self._weights})
            self.handle.set_filter(*selection.filter_for(self.database))
            self.handle.set_user(selection.user_features(self.database))

    def _apply_settings(self, call: tape.Call) -> None:
        """A setting that is newer than the recording has its default."""
        recorded = tape.settings_in(self._lasting["settings"])
        values = settings.to_c({})
        for name in values.keys() & self._recording._settings:
            setting = settings.SETTINGS[name]
            high = len(setting.choices) - 1 if setting.choices else setting.high
            # C has rounded the limits to float32.
            if not setting.low * 0.999 <= recorded[name] <= high * 1.001:
                raise self._damaged(call)
            values[name] = recorded[name]
        changed = {name: settings.SETTINGS[name].to_c(value) for name, value in self._values.items()}
        self.handle.pointer.settings = values | changed
