"""Which speeds, directions and turn rates a database can play, and where it has nothing."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import GROUND, Flags, length, yaw_of
from motion_match.project.checks.playback import body_size, playbacks
from motion_match.runtime.database import Database

PACES = ("standing", "walking", "running")
DIRECTIONS = (
    *("forward", "forward left", "left", "back left"),
    *("back", "back right", "right", "forward right"),
)
TURNS = ("turning left", "straight", "turning right")
TURNING = np.radians(30)
"""The turn rate, a second, from which a pose counts as turning."""
_ENOUGH = 0.3
"""Seconds: with less than this, there is nothing to keep playing."""


@dataclass(frozen=True)
class Coverage:
    """The arrays have an entry for each row of the database."""

    velocities: Floats
    """Along the character's own axes."""
    turn_rates: Floats
    seconds: Floats
    in_play: Flags
    """False where a context tag keeps the row out of an ordinary search, and in made loops."""
    walking_from: float
    running_from: float

    @property
    def speeds(self) -> Floats:
        return length(self.velocities * GROUND)

    @property
    def top_speed(self) -> float:
        """With `top_turn`, in degrees a second, how far a picture of it reaches."""
        return 1.1 * max(float(np.percentile(self.speeds, 99.9)), 1.2 * self.running_from)

    @property
    def top_turn(self) -> float:
        return max(120.0, 1.1 * float(np.percentile(np.degrees(np.abs(self.turn_rates)), 99.5)))

    def by_direction(self, speeds: int, directions: int) -> Floats:
        """Seconds in play, as [speeds, directions]. The first direction is centred on forward."""
        yaws = (yaw_of(self.velocities) + np.pi / directions) % (2 * np.pi)
        return self._histogram(yaws, (speeds, directions), 0, 2 * np.pi)

    def by_turn(self, speeds: int, turns: int) -> Floats:
        """Seconds in play, as [speeds, turn rates], from left to right."""
        return self._histogram(-np.degrees(self.turn_rates), (speeds, turns), -self.top_turn, self.top_turn)

    def _histogram(self, across: Floats, bins: tuple[int, int], low: float, high: float) -> Floats:
        points = np.minimum(self.speeds, self.top_speed), np.clip(across, low, high)
        ranges = (0, self.top_speed), (low, high)
        return np.histogram2d(*points, bins, ranges, weights=self.seconds * self.in_play)[0]

    def table(self) -> dict[str, dict[str, float]]:
        """Seconds in play, by pace, then by direction and by turn. Standing has no direction."""
        paces = np.digitize(self.speeds, [self.walking_from, self.running_from])
        directions = np.rint(yaw_of(self.velocities) / (np.pi / 4)).astype(int) % 8
        turns = np.digitize(-self.turn_rates, [-TURNING, TURNING])

        def tally(pace: int, names: tuple[str, ...], bins: NDArray[np.intp]) -> dict[str, float]:
            seconds = np.bincount(bins, self.seconds * self.in_play * (paces == pace), len(names))
            return dict(zip(names, seconds.round(2).tolist(), strict=True))

        return {
            name: (tally(pace, DIRECTIONS, directions) if pace else {}) | tally(pace, TURNS, turns)
            for pace, name in enumerate(PACES)
        }

    def holes(self) -> dict[str, list[str]]:
        """By pace, the directions and turns that have too little."""
        holes = {pace: [name for name in row if row[name] < _ENOUGH] for pace, row in self.table().items()}
        return {pace: names for pace, names in holes.items() if names}


def measure_coverage(database: Database) -> Coverage:
    parts = []
    for playback in playbacks(database):
        frames = playback.clip.frame_count
        seconds = np.full(frames, playback.clip.duration / frames)
        in_play = ~playback.tagged(database.contexts) & (not playback.clip.origin.made_from)
        parts.append((playback.velocities, playback.turn_rates, seconds, in_play))
    velocities, turn_rates, seconds, in_play = map(np.concatenate, zip(*parts, strict=True))
    size = body_size(database.skeleton)
    # Legs are pendulums: the speed at which a walk breaks into a run goes with the root of their length.
    return Coverage(velocities, turn_rates, seconds, in_play, 0.2 * size, 2.1 * size**0.5)
