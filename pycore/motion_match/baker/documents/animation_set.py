"""The animation set: which clips a character has, how each is prepared, and its actions."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BeforeValidator, Field

from motion_match.baker.documents.action_entry import ActionEntry, LayerEntry, MoveEntry
from motion_match.baker.documents.base import Document, FilePath, Name, listed
from motion_match.baker.documents.clip_entry import ClipEntry, shorthand
from motion_match.baker.documents.skeleton_settings import SkeletonSettings


class AnimationSet(Document):
    """Which clips a character has, and how each is prepared."""

    clips: tuple[Annotated[ClipEntry, shorthand("clip", ClipEntry)], ...] = ()
    """A name stands for that clip of the model."""
    files: Annotated[tuple[FilePath, ...], BeforeValidator(listed)] = ()
    """Files and folders whose locomotion clips are added, apart from those that `clips` names."""
    mirror: bool = False
    """Mirrors every clip that does not say otherwise."""
    made_loops: bool = True
    """Makes the loops that the clips lack: other speeds and directions, an idle and a fall."""
    contexts: Annotated[tuple[Name, ...], BeforeValidator(listed)] = ()
    """Tags that play only when the game asks for them, beside crouch, jump, fall, land and stumble."""
    skeletons: dict[FilePath, SkeletonSettings] = Field(default={})
    """Settings for skeletons other than the model's, by any one file that has that skeleton."""
    actions: dict[Name, Annotated[ActionEntry, shorthand("clips", ActionEntry, lists=True)]] = Field(
        default={}
    )
    """By the name that the game plays them with. A clip's name, or a list of clips, stands for `clips`."""
    layers: dict[Name, Annotated[LayerEntry, shorthand("bones", LayerEntry, lists=True)]] = Field(default={})
    """Later ones lie over earlier ones. A bone's name, or a list of them, stands for `bones`."""

    @property
    def leaves_clips_open(self) -> bool:
        """With neither `clips` nor `files`, the model's own locomotion clips are chosen."""
        return self.model_fields_set.isdisjoint(("clips", "files"))

    def moves(self) -> Iterator[tuple[str, MoveEntry, bool]]:
        """Each clip of each action: its place in this document, its entry, and whether it is held."""
        for name, action in self.actions.items():
            for place, stage, move in action.moves():
                yield f"actions.{name}.{place}", move, stage == "hold"
