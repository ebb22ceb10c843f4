"""What a Godot file holds, apart from Python's own numbers, strings, lists and dictionaries."""

import base64
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.quaternions import Floats
from motion_match.base.errors import MotionMatchError

DEPTH = 100
"""Of arrays and dictionaries inside one another."""
FROM_GODOT_3 = "it was saved by Godot 3, whose animations are of another form"


@dataclass(frozen=True, eq=False)
class Numbers:
    """A vector, a transform or a packed array. Most are a mesh's, so text is parsed only when asked for."""

    type: str
    stored: str | NDArray[Any]

    def floats(self) -> Floats:
        stored = self.stored
        if isinstance(stored, str):
            stored = np.array(stored.replace("inf_neg", "-inf").replace(",", " ").split(), np.float64)
        if not (np.abs(stored) < 1e30).all():
            raise ValueError(f"a {self.type} holds something that is not a finite number")
        return stored.astype(np.float64)

    def bytes(self) -> bytes:
        if isinstance(self.stored, str) and '"' in self.stored:
            return base64.b64decode(self.stored.strip().strip('"'))
        return self.floats().astype(np.uint8).tobytes()


@dataclass(frozen=True, eq=False)
class Resource:
    type: str
    properties: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Link:
    """To a resource in another file."""

    type: str
    path: str
    owner: Path


@dataclass(frozen=True)
class SavedNode:
    """A node that a scene adds or, with no type and no instance, changes."""

    name: str
    parent: str | None
    """A path from the scene's root. None for the root itself."""
    type: str
    instance: Link | Resource | None
    properties: dict[str, Any]


@dataclass(frozen=True)
class ResourceFile:
    main: Resource
    """A scene's has the property "nodes", a list of SavedNode."""
    links: list[Link]
    resources: list[Resource]
    """All that are written in the file."""


@contextmanager
def reading(path: Path, place: str = "") -> Iterator[None]:
    """Nothing in a file is trusted: this turns its faults into errors."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error) as error:
        fault = str(error) if type(error) is ValueError else "it is damaged or cut short"
        raise MotionMatchError(f"{path}: {place}{fault}. Open it in Godot 4, and save it again.") from None
