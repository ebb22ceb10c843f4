"""What a game sets on a character, apart from its velocity: settings, tags, weights, contexts and a path.

`Character` adds a body to this. The Godot node has the engine's body, and uses it as it is.
"""

from collections.abc import Iterable, Sequence

from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.playing import Playing


class Controls(Playing):
    """Each setting is a keyword and an attribute."""

    def add_database(self, context: str, database: Database) -> None:
        """Another database for the same skeleton, to play while `context` is set to that name."""
        first = self._databases[""]
        if not context or context == self._context:
            raise MotionMatchError(f'the context "{context}" is in use. Choose another name.')
        if not first.skeleton.matches(require_database(database).skeleton):
            raise MotionMatchError(
                f"{database.name}: its skeleton is not that of {first.name}. Bake both with the same model."
            )
        self._databases[context] = database

    @property
    def context(self) -> str:
        """Which added database plays; "" for the first. A change blends."""
        return self._context

    @context.setter
    def context(self, context: str) -> None:
        if context not in self._databases:
            hint = suggestion(str(context), [name for name in self._databases if name])
            raise MotionMatchError(f'no database was added for the context "{context}". {hint}')
        if context != self._context:
            self._context = context
            self._handle.set_database(self.database._view)
            self._select(self._selection)

    def follow_path(self, points: Iterable[Sequence[float]], speed: float = 1.4) -> None:
        """Walks through points in the world and stops at the last, in place of the wanted velocity.

        No points end it.
        """
        checked = [arguments.vector("a point of the path", point) for point in points]
        self._handle.set_route(checked, arguments.number("speed", speed, 0, arguments.FASTEST))
