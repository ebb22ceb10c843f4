"""What a character and a bare matcher share: the clip that plays, and what the next may be."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from motion_match._native.character import CharacterHandle
from motion_match.errors import MotionMatchError
from motion_match.runtime import arguments, settings
from motion_match.runtime.database import Database, require_database
from motion_match.runtime.selection import Selection
from motion_match.runtime.tunable import Tunable


class Playing(Tunable):
    _left: tuple[int, str, float] | None = None
    """The switch count, clip and time as a context was left. The next has chosen nothing until it updates."""

    def __init__(self, database: Database, **values: settings.Value) -> None:
        self._databases = {"": require_database(database)}
        self._context = ""
        self._selection = Selection()
        self._handle = self._make_handle(values)
        super().__init__(self._handle.settings, values)

    def _make_handle(self, values: Mapping[str, settings.Value]) -> CharacterHandle:
        return CharacterHandle.create(self.database._view, settings.to_c(values))

    @property
    def database(self) -> Database:
        """The one that is playing."""
        return self._databases[self._context]

    @property
    def clip(self) -> str:
        if self._left and self._left[0] == self.switches:
            return self._left[1]
        return self.database.clips[int(self._handle.state.matcher.at.clip)].name

    @property
    def time(self) -> float:
        """Seconds into the clip."""
        if self._left and self._left[0] == self.switches:
            return self._left[2]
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
        required: str | Iterable[str] | None = (),
        excluded: str | Iterable[str] | None = (),
        favoured: str | Iterable[str] | None = (),
    ) -> None:
        """A pose must carry every required tag and no excluded one. A favoured tag makes it cheaper."""
        self._select(
            replace(
                self._selection,
                required_tags=arguments.names("required", required),
                excluded_tags=arguments.names("excluded", excluded),
                favoured_tags=arguments.names("favoured", favoured),
            )
        )

    def exclude_clips(self, clips: str | Iterable[str] | None) -> None:
        """In place of those that were excluded before."""
        self._select(replace(self._selection, excluded_clips=arguments.names("clips", clips)))

    def set_weights(self, weights: Mapping[str, float]) -> None:
        """By channel name. Channels that are not named go back to the schema's weight."""
        if not isinstance(weights, Mapping):
            raise MotionMatchError(f"weights is {weights!r}. Pass a dict of channels and their weights.")
        self._select(
            replace(
                self._selection,
                weights={
                    name: arguments.number(f'the weight of "{name}"', weight, 0, 1e6)
                    for name, weight in weights.items()
                },
            )
        )

    def set_user_channel(self, name: str, values: float | Iterable[float]) -> None:
        numbers = tuple(arguments.number(name, value) for value in arguments.several(values))
        self._select(replace(self._selection, user_channels={**self._selection.user_channels, name: numbers}))

    def _select(self, selection: Selection) -> None:
        selection.check(list(self._databases.values()))
        self._handle.set_filter(*selection.filter_for(self.database))
        self._handle.set_user(selection.user_features(self.database))
        self._selection = selection
