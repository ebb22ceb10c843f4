"""What the dock shows of a schema, by the bake's own rules."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from addons.motion_match.bridge import RefCounted, exposed
from motion_match._native.channels import CHANNEL_KINDS
from motion_match.baker.documents.inheritance import BUILT_IN, all_channels, channel_name, reweighted
from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import read_json

_STARTS_WITH: dict[str, dict[str, Any]] = {"pose": {"bone": "hips"}, "game": {"name": "custom"}}


@exposed
class MotionMatchSchemas(RefCounted):
    """Used by the Motion Match plugin."""

    def built_in(self) -> list[str]:
        return list(BUILT_IN)

    def kinds(self) -> dict[str, Any]:
        """The traits of each kind of channel, and the `entry` that a new one starts as."""
        return {
            kind: traits._asdict()
            | {
                "entry": {"kind": kind}
                | _STARTS_WITH.get(traits.source, {})
                | ({"times": [1]} if traits.needs_time else {})
            }
            for kind, traits in CHANNEL_KINDS.items()
        }

    def name_of(self, entry: dict[str, Any]) -> str:
        return channel_name(entry)

    def channels(self, schema: dict[str, Any], folder: str) -> list[Any]:
        """Every entry, inherited ones first. What is faulty is passed over: the bake says what it is."""
        entries = list(schema["channels"])
        with suppress(MotionMatchError, AttributeError, TypeError):
            entries = all_channels(schema | {"weights": {}}, Path(folder), "", read_json)
        return reweighted(entries, schema["weights"])
