"""The character profile: a model, how to read it, and its schema and animation set."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from motion_match.baker.documents.animation_set import AnimationSet
from motion_match.baker.documents.base import Document, FilePath, Name, text_or_object
from motion_match.baker.documents.schema_file import SchemaFile
from motion_match.baker.documents.skeleton_settings import SkeletonSettings

_Reference = Annotated[FilePath, Tag("<text>")]


class Profile(Document, SkeletonSettings):
    """A character. Paths are relative to the file that names them, and whatever is left out is guessed."""

    name: Name | None = None
    """By default, the file's name."""
    model: FilePath | None = None
    """The file whose skeleton is animated. By default, the first animation file that has a mesh."""
    scale: float = Field(default=1.0, ge=1e-4, le=1e4)
    """Multiplies the character's size, and with it the speed of its clips."""
    sample_rate: float | None = Field(default=None, ge=1, le=240)
    """Poses a second in the database. By default 60, or the multiple of the clips' own rate under it."""
    features: Annotated[
        _Reference | Annotated[SchemaFile, Tag("<object>")], Discriminator(text_or_object)
    ] = Field(default="locomotion", alias="schema")
    """`locomotion`, `locomotion_hands`, a file, or a schema written in place."""
    animations: (
        Annotated[_Reference | Annotated[AnimationSet, Tag("<object>")], Discriminator(text_or_object)] | None
    ) = None
    """A file, or an animation set written in place. By default, the model's locomotion clips."""
