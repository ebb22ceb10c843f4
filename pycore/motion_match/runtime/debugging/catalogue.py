"""The names behind the numbers on a tape, so that it can be read with no database, or against another."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from motion_match.runtime.database import Database
from motion_match.runtime.selection import Selection


@dataclass(frozen=True)
class Catalogue:
    """Of one database that a recording played."""

    file: str = field(compare=False)
    checksum: int
    bone_count: int
    tags: tuple[str, ...]
    actions: tuple[str, ...]
    clips: tuple[tuple[str, int], ...]
    """Name and first row."""
    channels: tuple[tuple[str, str, int, float, float], ...]
    """Name, kind, size, weight and scale."""

    @classmethod
    def of(cls, database: Database) -> "Catalogue":
        schema = database.schema
        return cls(
            database.name,
            database.checksum,
            len(database.skeleton.bones),
            database.tags,
            database.actions,
            tuple((clip.name, clip.first_row) for clip in database.clips),
            tuple(
                (c.name, c.kind, c.size, c.weight, database.scales[offset])
                for c, offset in zip(schema.channels, schema.offsets, strict=True)
            ),
        )

    @classmethod
    def read(cls, entry: Mapping[str, Any]) -> "Catalogue":
        return cls(
            str(entry["file"]),
            int(entry["checksum"]),
            int(entry["bone_count"]),
            tuple(map(str, entry["tags"])),
            tuple(map(str, entry["actions"])),
            tuple((str(name), int(row)) for name, row in entry["clips"]),
            tuple((str(a), str(b), int(c), float(d), float(e)) for a, b, c, d, e in entry["channels"]),
        )

    @property
    def dimensions(self) -> int:
        return sum(size for _, _, size, _, _ in self.channels)

    def numbers_alike(self, other: "Catalogue") -> bool:
        """Whether a state of one means the same in the other."""
        mine, others = ((each.bone_count, each.tags, each.actions, each.clips) for each in (self, other))
        return mine == others

    def tag_names(self, mask: int) -> tuple[str, ...]:
        return tuple(tag for bit, tag in enumerate(self.tags) if mask >> bit & 1)

    def selection(
        self,
        masks: tuple[int, int, int],
        excluded: Iterable[tuple[int, int]],
        weights: Sequence[float],
        user: Sequence[float],
    ) -> Selection:
        """What the game had set by name, from what C had."""
        rows = [range(*each) for each in excluded]
        clips = tuple(name for name, first in self.clips if any(first in each for each in rows))
        changed, users = {}, {}
        offsets = accumulate((size for _, _, size, _, _ in self.channels), initial=0)
        for (name, kind, size, baked, scale), offset in zip(self.channels, offsets, strict=False):
            if weights and not math.isclose(weight := weights[offset] * scale * scale, baked, rel_tol=1e-5):
                changed[name] = min(weight, 1e6)
            if user and kind == "user":
                users[name] = tuple(user[offset : offset + size])
        required, unwanted, favoured = map(self.tag_names, masks)
        return Selection(required, unwanted, favoured, clips, changed, users)
