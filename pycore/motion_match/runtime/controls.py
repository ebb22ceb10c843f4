"""What a game sets on a character, apart from its velocity: settings, tags, weights, contexts and a path.

`Character` adds a body to this. The Godot node has the engine's body, and uses it as it is.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from motion_match._native.character import CharacterHandle
from motion_match.errors import MotionMatchError, suggestion
from motion_match.runtime import arguments, settings
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.selection import Selection


class Controls:
    """Each setting is a keyword and an attribute."""

    def __init__(self, database: Database, **values: settings.Value) -> None:
        self._databases = {"": require_database(database)}
        self._context = ""
        self._selection = Selection()
        self._handle = CharacterHandle(database._view, settings.to_c(values))
        self._values = values

    def __getattr__(self, name: str) -> Any:
        if name not in settings.SETTINGS:
            raise AttributeError(
                f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self
            )
        return self._values.get(name, settings.SETTINGS[name].default)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in settings.SETTINGS:
            setattr(self._handle.settings, name, settings.SETTINGS[name].to_c(value))
            self._values[name] = value
        else:
            super().__setattr__(name, value)

    @property
    def database(self) -> Database:
        """The one that is playing."""
        return self._databases[self._context]

    @property
    def clip(self) -> str:
        return self.database.clips[self._handle.state.matcher.at.clip].name

    @property
    def time(self) -> float:
        """Seconds into the clip."""
        return float(self._handle.state.matcher.at.time)

    @property
    def cost(self) -> float:
        """Of what was playing after the last search."""
        return float(self._handle.state.matcher.cost)

    @property
    def switches(self) -> int:
        """Goes up by one at each switch, even between two times of one clip."""
        return int(self._handle.state.matcher.switches)

    @property
    def filter_unmet(self) -> bool:
        """Whether the tags and excluded clips leave nothing to play, and so are being ignored."""
        return bool(self._handle.state.matcher.filter_unmet)

    def set_tags(
        self,
        required: str | Iterable[str] = (),
        excluded: str | Iterable[str] = (),
        favoured: str | Iterable[str] = (),
    ) -> None:
        """A pose must carry every required tag and no excluded one. A favoured tag makes it cheaper."""
        required, excluded, favoured = map(arguments.names, (required, excluded, favoured))
        self._select(
            replace(self._selection, required_tags=required, excluded_tags=excluded, favoured_tags=favoured)
        )

    def exclude_clips(self, clips: str | Iterable[str]) -> None:
        """In place of those that were excluded before."""
        self._select(replace(self._selection, excluded_clips=arguments.names(clips)))

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """By channel name. Channels that are not named go back to the schema's weight."""
        self._select(replace(self._selection, weights=dict(weights)))

    def set_user_channel(self, name: str, values: float | Iterable[float]) -> None:
        numbers = tuple(
            arguments.number(name, v) for v in (values if isinstance(values, Iterable) else [values])
        )
        self._select(replace(self._selection, user_channels={**self._selection.user_channels, name: numbers}))

    def _select(self, selection: Selection) -> None:
        selection.check(list(self._databases.values()))
        self._handle.set_filter(*selection.filter_for(self.database))
        self._handle.set_user(selection.user_features(self.database))
        self._selection = selection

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
