"""What the game wants from a search, by name, and its translation into one database's bits and rows."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from motion_match._native.character import MAX_EXCLUDED
from motion_match.base.errors import MotionMatchError, MotionMatchWarning, suggestion
from motion_match.runtime import arguments
from motion_match.runtime.database import Database


def tag_key(tag: str) -> str:
    """What two spellings of one tag share."""
    return tag.strip().casefold()


def _as_spelt_in(known: Sequence[str], tag: str) -> str:
    """An exact match comes first, since a database of 0.1.0 may hold both `Aim` and `aim`."""
    return tag if tag in known else next((each for each in known if tag_key(each) == tag_key(tag)), tag)


def tag_mask(database: Database, tags: Sequence[str]) -> int:
    return database._view.mask(_as_spelt_in(database.tags, tag) for tag in tags)


@dataclass(frozen=True)
class Selection:
    required_tags: tuple[str, ...] = ()
    excluded_tags: tuple[str, ...] = ()
    favoured_tags: tuple[str, ...] = ()
    excluded_clips: tuple[str, ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)
    """By channel name, in place of the schema's."""
    user_channels: Mapping[str, tuple[float, ...]] = field(default_factory=dict)

    def check(self, databases: Sequence[Database]) -> None:
        """A clip or a channel that no database has is an error.

        A tag only warns, so that the game plays on.
        """
        name = databases[0].name
        channels = [channel for database in databases for channel in database.schema.channels]
        users = {channel.name: channel.size for channel in channels if channel.kind == "user"}
        for kind, wanted, known in [
            ("clip", self.excluded_clips, [clip.name for database in databases for clip in database.clips]),
            ("channel", self.weights, [channel.name for channel in channels]),
            ("user channel", self.user_channels, users),
        ]:
            for missing in (each for each in wanted if each not in known):
                raise MotionMatchError(
                    f'{name}: there is no {kind} "{missing}". {suggestion(str(missing), known)}'
                )
        for channel, values in self.user_channels.items():
            if len(values) != users[channel]:
                raise MotionMatchError(
                    f'{name}: the user channel "{channel}" got {len(values)} values. Pass {users[channel]}.'
                )
        tags = [tag for database in databases for tag in database.tags]
        named = (*self.required_tags, *self.excluded_tags, *self.favoured_tags)
        for tag in {_as_spelt_in(tags, tag) for tag in named} - {*tags}:
            message = (
                f'{name}: nothing carries the tag "{tag}", so it is ignored. {suggestion(str(tag), tags)}'
            )
            warnings.warn(message, MotionMatchWarning, stacklevel=4)

    def filter_for(
        self, database: Database
    ) -> tuple[tuple[int, int, int], list[tuple[int, int]], list[float] | None]:
        """The tag masks, excluded rows and weights that C takes."""
        required, excluded, favoured = (
            tag_mask(database, tags) for tags in (self.required_tags, self.excluded_tags, self.favoured_tags)
        )
        return (required, excluded, favoured), self._excluded_rows(database), self._weights(database)

    def user_features(self, database: Database) -> list[float] | None:
        """A feature vector that holds the user channels."""
        if not self.user_channels:
            return None
        features: list[float] = []
        for channel in database.schema.channels:
            values = self.user_channels.get(channel.name, ())
            features += values if len(values) == channel.size else [0.0] * channel.size
        return features

    def _excluded_rows(self, database: Database) -> list[tuple[int, int]]:
        ranges: list[tuple[int, int]] = []
        excluded = set(self.excluded_clips)
        for clip in (
            clip for clip in database.clips if {clip.name, clip.origin.made_from or clip.name} & excluded
        ):
            start = ranges.pop()[0] if ranges and ranges[-1][1] == clip.first_row else clip.first_row
            ranges.append((start, clip.rows.stop))
        if len(ranges) > MAX_EXCLUDED:
            raise MotionMatchError(
                f"{database.name}: more than {MAX_EXCLUDED} separate clips are excluded. "
                "Tag them, and exclude the tag."
            )
        return ranges

    def _weights(self, database: Database) -> list[float] | None:
        if not self.weights:
            return None
        weights, scales = list(database.weights), database.scales
        for channel, offset in zip(database.schema.channels, database.schema.offsets, strict=True):
            if channel.name in self.weights:
                weight = arguments.number(
                    f'the weight of "{channel.name}"', self.weights[channel.name], 0, 1e6
                )
                weights[offset : offset + channel.size] = [weight / scales[offset] ** 2] * channel.size
        return weights
