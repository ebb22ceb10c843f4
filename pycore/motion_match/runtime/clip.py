"""What a database says about each of its clips."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """Where a clip came from, so that Godot can find the imported clip and its other tracks."""

    file: str
    """The file's name, with no folder."""
    clip: str
    start: float = 0.0
    """The time in that clip at which this one starts."""
    speed: float = 1.0
    """Seconds of that clip in one second of this one."""
    as_authored: bool = False
    """Whether that clip, played as it is on the model, shows exactly the same poses at the same times."""
    made_from: str = ""
    """For a loop that the bake made, the name of the clip that it was made from."""


@dataclass(frozen=True)
class Clip:
    """Its frames are rows `first_row` onward, evenly spaced from 0 to `duration`, both included."""

    name: str
    duration: float
    loop: bool
    first_row: int
    frame_count: int
    tags: tuple[str, ...]
    """Those that the whole clip carries."""
    path_source: str
    """Where its trajectory came from: `declared`, or measured from `feet`, `root`, `hips` or a `file`."""
    origin: Origin

    @property
    def rows(self) -> range:
        return range(self.first_row, self.first_row + self.frame_count)
