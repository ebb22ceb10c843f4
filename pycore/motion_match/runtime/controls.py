"""What a game sets on a character, apart from its velocity: settings, tags, weights, contexts and a path.

`Character` adds a body to this. The Godot node has the engine's body, and uses it as it is.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments, saved_state, settings
from motion_match.runtime.acting import Acting
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.selection import Selection
from motion_match.runtime.skeleton import Vector


class Controls(Acting):
    """Each setting is a keyword and an attribute."""

    _route: tuple[Sequence[Vector], float] = ((), 0.0)

    def add_database(self, context: str, database: Database) -> None:
        """Another database for the same skeleton, to play while `context` is set to that name."""
        first = self._databases[""]
        if not isinstance(context, str):
            raise MotionMatchError(f"the context is {context!r}. Pass its name first, then the database.")
        if not context or context == self._context:
            raise MotionMatchError(f'the context "{context}" is in use. Choose another name.')
        if not first.skeleton._matches(require_database(database).skeleton):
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
        if not isinstance(context, str) or context not in self._databases:
            hint = suggestion(str(context), [name for name in self._databases if name])
            raise MotionMatchError(f'no database was added for the context "{context}". {hint}')
        if context != self._context:
            self._handle.interrupt()
            self._collect()
            self._left = self.switches, self.clip, self.time
            self._context = context
            self._handle.set_database(self.database._view)
            self._select(self._selection)
            self._reserve_events(0)
            self._changed()

    def follow_path(self, points: Iterable[Sequence[float]] | None, speed: float = 1.4) -> None:
        """Walks through points in the world and stops at the last, in place of the wanted velocity.

        No points end it.
        """
        self._route = _route(points, speed)
        self._handle.set_route(*self._route)

    def save(self) -> bytes:
        """Everything that decides what it does next, for `restore`."""
        named = {
            "motion": self.database._motion_checksum,
            "context": self._context,
            "settings": {
                name: type(each.default)(getattr(self, name)) for name, each in settings.SETTINGS.items()
            },
            "selection": vars(self._selection),
            "route": self._route,
        }
        return saved_state.pack(named, self._handle.memory())

    def restore(self, data: bytes) -> None:
        """Goes back to a saved state. The same inputs then give the same poses and events, bit for bit.

        If the motion has changed since, it keeps the place, velocity, tags and settings, and matches afresh.
        """
        named, memory = saved_state.unpack(data)
        database = self._databases.get(str(named.get("context")))
        if database is None:
            raise MotionMatchError(
                f'{self.database.name}: the state was saved in the context "{named.get("context")}". '
                "Add a database for that context first."
            )
        exact = saved_state.is_of_motion(named, database)
        try:
            values, route = dict(named["settings"]), _route(*named["route"])
            c_settings = settings.to_c(values)
            selection = _selection(named["selection"], list(self._databases.values()))
            c_filter, user = selection.filter_for(database), selection.user_features(database)
        except (TypeError, ValueError, LookupError, AttributeError):
            raise saved_state.damaged() from None
        load = self._handle.load_memory if exact else self._handle.load_body
        if not load(memory, database._view):
            raise saved_state.damaged()
        self._context, self._values, self._selection, self._route = named["context"], values, selection, route
        self._left, point = None, self._handle.state.route_point
        self._handle.pointer.settings = c_settings
        self._handle.set_filter(*c_filter)
        self._handle.set_user(user)
        self._handle.set_route(*route)
        self._handle.state.route_point = point
        self._reserve_events(0)
        self._changed()


def _route(points: Iterable[Sequence[float]] | None, speed: float) -> tuple[list[Vector], float]:
    checked = [arguments.vector("a point of the path", point) for point in arguments.several(points)]
    return checked, arguments.number("speed", speed, 0, arguments.FASTEST)


def _selection(fields: dict[str, Any], databases: Sequence[Database]) -> Selection:
    """Less the clips and channels that are gone."""
    clips = {clip.name for database in databases for clip in database.clips}
    sizes = {channel.name: channel.size for database in databases for channel in database.schema.channels}
    return Selection(
        **{name: tuple(fields[name]) for name in ("required_tags", "excluded_tags", "favoured_tags")},
        excluded_clips=tuple(clip for clip in fields["excluded_clips"] if clip in clips),
        weights={name: weight for name, weight in fields["weights"].items() if name in sizes},
        user_channels={
            name: tuple(arguments.number(name, value) for value in values)
            for name, values in fields["user_channels"].items()
            if sizes.get(name) == len(values)
        },
    )
