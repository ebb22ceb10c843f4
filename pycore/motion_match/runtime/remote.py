"""Makes a character's reports for other players, and plays another's."""

from collections.abc import Callable

from motion_match._native.character import CharacterHandle, vector
from motion_match.runtime.database import Database
from motion_match.runtime.skeleton import Vector
from motion_match.runtime.sync import Report

_LAG = 0.2
"""Seconds by which a follower is behind the newest position. Its actions wait as long."""
_OVERTAKEN = 32
"""A report that is further behind than this is from a sender that has started afresh."""


def _asked_contexts(database: Database) -> list[str]:
    return [tag for tag in database.contexts if tag not in ("jump", "fall", "land", "wind_up")][:8]


def required_tags(database: Database, report: Report) -> list[str]:
    return [tag for bit, tag in enumerate(_asked_contexts(database)) if report.tags >> bit & 1]


class Remote:
    def __init__(self, handle: CharacterHandle) -> None:
        self._handle, self._serial = handle, 0
        self.last: Report | None = None
        self._started: dict[bool, tuple[int, int]] = {}

    def report(self, database: Database, position: Vector) -> Report:
        given, state = self._handle.input, self._handle.state
        body, *layers = state.actions.tracks[0 : 1 + len(database.layers)]
        layer = next((track for track in reversed(layers) if track.playing), None)
        asked = enumerate(_asked_contexts(database))
        self._serial += 1
        return Report(
            self._serial,
            position,
            state.movement.real_yaw,
            self._handle.wanted_velocity(),
            any(vector(given.goal.facing))
            or body.playing
            or (not any(vector(given.goal.velocity)) and not given.route.count),
            vector(given.aim),
            given.airborne and not self._handle.is_climbing(),
            sum(1 << bit for bit, tag in asked if given.filter.required & database._view.mask([tag])),
            body.move if body.playing else -1,
            body.moves_begun,
            body.at.time if body.playing else 0.0,
            layer.move if layer else -1,
            layer.moves_begun if layer else 0,
        )

    def follow(self, database: Database, report: Report, into: Callable[[Vector], Vector]) -> bool:
        """`into` takes its position to the character's own space. False for a report that came too late."""
        if self.last and (self.last.serial - report.serial) % 256 < _OVERTAKEN:
            return False
        self.last = report
        self._handle.follow(into(report.position))
        self._act(database, False, report.move, report.moves_begun, report.time - _LAG)
        self._act(database, True, report.layer_move, report.layer_moves_begun, 0.0)
        return True

    def _act(self, database: Database, on_layer: bool, index: int, begun: int, time: float) -> None:
        handle, started = self._handle, self._started.get(on_layer)
        if started == (index, begun) or index >= len(database._moves) or (index >= 0 and time < 0):
            return
        if started and 0 <= started[0] < len(database._moves):
            before = database._moves[started[0]]
            left = database.clips[before.clip].duration - handle.state.matcher.at.time
            handle.release(before.action)
            if (index >= 0 and not on_layer) or (not on_layer and left > 2 * _LAG):
                handle.cancel(before.action)
        self._started[on_layer] = index, begun
        if index >= 0:
            move = database._moves[index]
            if handle.play_move(move.action, move.number, time):  # The sender's rules have had their say.
                handle.force(move.clip, time)
