"""Plays a stick on a character, and keeps what happened."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motion_match.runtime.character import Character
from motion_match.simulation.stick import Key, Stick

WATCHED = ("left_toe", "right_toe", "left_foot", "right_foot", "hips")


@dataclass(frozen=True)
class Run:
    """One row for each frame. Velocities and positions are in the world."""

    dt: float
    wanted: NDArray[np.float64]
    velocities: NDArray[np.float64]
    positions: NDArray[np.float64]
    bones: NDArray[np.float64]
    """[frames, WATCHED, 3]"""
    clips: tuple[str, ...]
    switched: NDArray[np.bool_]

    @property
    def times(self) -> NDArray[np.float64]:
        return np.arange(1, len(self.clips) + 1, dtype=np.float64) * self.dt


def play(character: Character, stick: Stick, rate: float = 60) -> Run:
    dt, keys = 1 / rate, [Key(time=0), *stick.keys]
    starts = np.arange(round(stick.seconds * rate)) * dt
    wanted, velocities, positions, bones, clips = [], [], [], [], []
    switches, tags = [character.switches], ""
    for index in np.searchsorted([key.time for key in keys], starts + 1e-9, side="right") - 1:
        key = keys[index]
        if key.tags != tags:
            tags = key.tags
            character.set_tags(required=tags.split())
        wanted.append((key.x, 0, key.z))
        character.update(dt, wanted[-1], (key.facing_x, 0, key.facing_z))
        velocities.append(character.velocity)
        positions.append(character.position)
        bones.append([character.bone_position(bone) for bone in WATCHED])
        clips.append(character.clip)
        switches.append(character.switches)
    arrays = [np.array(rows, np.float64) for rows in (wanted, velocities, positions, bones)]
    return Run(dt, arrays[0], arrays[1], arrays[2], arrays[3], tuple(clips), np.diff(switches) > 0)
