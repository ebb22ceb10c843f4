"""Actions, layers and events: what a game asks of a character besides moving."""

import functools
import math
from collections import deque
from collections.abc import Callable, Sequence

from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments, settings
from motion_match.runtime.database import Database
from motion_match.runtime.events import KINDS, OUTCOMES, ActionResult, Event
from motion_match.runtime.playing import Playing

Direction = Sequence[float] | float | None
"""A vector in the world, or a yaw."""


class Acting(Playing):
    def __init__(self, database: Database, **values: settings.Value) -> None:
        super().__init__(database, **values)
        self._listeners: list[Callable[[Event], object]] = []
        self._undelivered: deque[Event] = deque()
        self._delivering = False

    def on_event(self, listener: Callable[[Event], object]) -> Callable[[], None]:
        """Calls `listener` with each Event, in order, at the end of the call in which it happened.

        Returns a function that stops it.
        """
        own = functools.partial(arguments.function("the listener", listener))
        self._listeners = [*self._listeners, own]
        self._reserve_events(0)

        def stop() -> None:
            self._listeners = [other for other in self._listeners if other is not own]
            if not self._listeners:
                self._handle.stop_events()

        return stop

    @property
    def action(self) -> str | None:
        """The action that has the whole body."""
        return self.actions.get("")

    @property
    def actions(self) -> dict[str, str]:
        """Every action that plays, by its layer; "" is the whole body."""
        layers = ("", *self.database.layers)
        return {
            layers[track]: self.database.actions[action] for track, action in self._handle.playing_actions()
        }

    def play_action(
        self,
        name: str,
        direction: Direction = None,
        *,
        target: Sequence[float] | None = None,
        target_facing: Direction = None,
    ) -> ActionResult:
        """Starts the clip of an action that best fits the pose and the direction, if the rules allow.

        The direction is the way to go or to face, or for a reaction the side that the hit came from.
        """
        action, toward = self._find_action(name), arguments.direction("direction", direction)
        aim = _target(target, target_facing)
        result = ActionResult(OUTCOMES[self._handle.play(action, toward)])
        if result and (target is not None or target_facing is not None) and self.action == name:
            self._handle.input.target = aim
        self._changed()
        return result

    def release_action(self, name: str) -> None:
        """Lets a held action leave."""
        self._handle.release(self._find_action(name))

    def cancel_action(self, name: str | None = None) -> None:
        """Cuts an action, or all of them, whatever the rules say."""
        self._handle.cancel(-1 if name is None else self._find_action(name))
        self._changed()

    def force(self, clip: str, time: float = 0.0) -> None:
        """Plays a clip from a time, whatever the rules say: as its action, if it has one."""
        self._handle.force(self.database.find_clip(clip), arguments.number("time", time, 0))
        self._changed()

    def set_warp_target(self, position: Sequence[float] | None, facing: Direction = None) -> None:
        """Where the end of the action's warp window should land. Set it again whenever the target moves."""
        self._handle.input.target = _target(position, facing)

    def look(self, direction: Direction) -> None:
        """Turns the head, and the spine a little, toward a direction; or with None, back."""
        self._handle.input.look = arguments.direction("direction", direction)

    def _find_action(self, name: str) -> int:
        known = self.database.actions
        if name not in known:
            hint = (
                suggestion(str(name), known) if known else 'Declare it under "actions" in the animation set.'
            )
            raise MotionMatchError(f'{self.database.name}: there is no action "{name}". {hint}')
        return known.index(name)

    def _reserve_events(self, dt: float) -> None:
        if self._listeners:
            self._handle.reserve_events(dt)

    def _collect(self) -> None:
        """Takes the events out of C, while the database that numbers them still plays."""
        if self._listeners:
            database = self.database
            for kind, name, clip, time in self._handle.take_events():
                names = database.actions if KINDS[kind].startswith("action") else database.events
                self._undelivered.append(Event(names[name], KINDS[kind], database.clips[clip].name, time))

    def _changed(self) -> None:
        """Ends any call that may have changed the pose or logged events. Listeners may make such calls."""
        self._collect()
        if self._delivering or not self._undelivered:
            return
        self._delivering = True
        try:
            while self._undelivered:
                event = self._undelivered.popleft()
                for listener in self._listeners:
                    listener(event)
        finally:
            self._delivering = False


def _target(position: Sequence[float] | None, facing: Direction) -> tuple[bool, bool, tuple[float, ...]]:
    x, _, z = arguments.direction("the target's facing", facing)
    place = (0, 0, 0) if position is None else arguments.vector("the target", position)
    return position is not None, bool(x or z), (*place, math.atan2(x, z))
