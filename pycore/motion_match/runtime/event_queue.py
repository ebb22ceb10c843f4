"""Names the events in the core's queue, and hands them to a character's listeners."""

import functools
from collections.abc import Callable
from typing import Any

from motion_match._native.character import CharacterHandle
from motion_match.runtime.database import Database
from motion_match.runtime.events import KINDS, Event


class EventQueue:
    """With no listener, C logs nothing."""

    def __init__(self, handle: CharacterHandle) -> None:
        self._handle = handle
        self.listeners: list[Callable[[Event], object]] = []
        self._sources: dict[int, Database] = {}

    def listen(self, listener: Callable[[Event], object], database: Database) -> Callable[[], None]:
        own = functools.partial(listener)
        self.listeners = [*self.listeners, own]
        self.collect(database)

        def stop() -> None:
            self.listeners = [other for other in self.listeners if other is not own]
            if not self.listeners:
                self._handle.stop_events()

        return stop

    def collect(self, database: Database, dt: float = 0) -> None:
        """Queues what `database`, which is playing, has logged, and makes room for a step of `dt`."""
        if self.listeners:
            self._sources[id(database)] = database
            self._handle.collect_events(id(database), dt)

    def deliver(self, database: Database) -> None:
        self.collect(database)
        if self._handle.deliver_events(self._tell):
            self._sources.clear()

    def _tell(self, source: int, c: Any) -> None:
        database, kind = self._sources[source], KINDS[c.kind]
        names = database.actions if kind.startswith("action") else database.events
        event = Event(names[c.name], kind, database.clips[c.at.clip].name, c.at.time)
        for listener in self.listeners:
            listener(event)
