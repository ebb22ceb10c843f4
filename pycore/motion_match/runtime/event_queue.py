"""Hands a character's events to its listeners, in order, even when a listener causes more."""

import functools
from collections import deque
from collections.abc import Callable

from motion_match._native.character import CharacterHandle
from motion_match.runtime.database import Database
from motion_match.runtime.events import KINDS, Event


class EventQueue:
    """With no listener, C logs nothing."""

    def __init__(self, handle: CharacterHandle) -> None:
        self._handle = handle
        self.listeners: list[Callable[[Event], object]] = []
        self._undelivered: deque[Event] = deque()
        self._delivering = False

    def listen(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        own = functools.partial(listener)
        self.listeners = [*self.listeners, own]
        self.reserve(0)

        def stop() -> None:
            self.listeners = [other for other in self.listeners if other is not own]
            if not self.listeners:
                self._handle.stop_events()

        return stop

    def reserve(self, dt: float) -> None:
        if self.listeners:
            self._handle.reserve_events(dt)

    def collect(self, database: Database) -> None:
        """Takes the events out of C, while the database that numbers them still plays."""
        if self.listeners:
            for kind, name, clip, time in self._handle.take_events():
                names = database.actions if KINDS[kind].startswith("action") else database.events
                self._undelivered.append(Event(names[name], KINDS[kind], database.clips[clip].name, time))

    def deliver(self, database: Database) -> None:
        self.collect(database)
        if self._delivering or not self._undelivered:
            return
        self._delivering = True
        try:
            while self._undelivered:
                event = self._undelivered.popleft()
                for listener in self.listeners:
                    listener(event)
        finally:
            self._delivering = False
