"""Tries a database before it is handed over: stands, walks, runs and jumps a character."""

from collections.abc import Sequence

import numpy as np

from motion_match.baker.motion import yaw_of
from motion_match.runtime.character import Character
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database

_STEP = 1 / 30
_GAITS = {"idle", "walk", "run", "turn_in_place"}


def _forward_speeds(database: Database, clip: Clip, gait: str) -> list[float]:
    """At some of the moments at which it goes straight ahead in that gait, and is in play."""
    speeds = []
    for row in clip.rows[: -1 : max(1, clip.frame_count // 40)]:
        tags = set(database.row_tags(row))
        if (gait in tags or not tags & _GAITS) and tags.isdisjoint((*database.contexts, "stop")):
            time = (row - clip.rows[0]) / (clip.frame_count - 1) * clip.duration
            span = clip.duration if clip.loop else min(0.5, clip.duration - time)
            step, turned = database.travel(clip.name, time, span)
            fits = gait in tags or (step[2] / span > 0.8 * database.skeleton.unit_speed) == (gait == "run")
            if fits and abs(yaw_of(np.array(step))) < 0.4 and abs(turned) < 0.5 * span:
                speeds.append(step[2] / span)
    return speeds


def _is_acted(database: Database, clip: Clip) -> bool:
    repertoire, index = database._view.pointer.repertoire, database.find_clip(clip.name)
    return any(repertoire.moves[move].clip == index for move in range(repertoire.move_count))


def gait_speeds(database: Database) -> dict[str, float]:
    """What a controller should ask for to get a walk and a run, of those that the database has."""
    unit, speeds = database.skeleton.unit_speed, dict[str, float]()
    for gait, usual in (("walk", 0.46), ("run", 1.3)):
        found = [
            (clip, _forward_speeds(database, clip, gait))
            for clip in database.clips
            if not _is_acted(database, clip)
        ]
        # An animator's run may cover less ground than the walk.
        least = 1.3 * speeds.get("walk", 0)
        found = [(clip, own) for clip, own in found if own and max(own) > max(least, 0.01 * unit)]
        loops = [float(np.mean(own)) for clip, own in found if clip.loop and not clip.origin.made_from]
        takes = [speed for clip, own in found if not clip.loop for speed in own]
        made = [float(np.mean(own)) for clip, own in found if clip.origin.made_from]
        if loops:  # Of a jog and a sprint, the jog.
            speeds[gait] = min(loops) if gait == "run" else float(np.median(loops))
        elif takes:  # Takes of motion capture spend some of their time in getting up to speed.
            speeds[gait] = max(float(np.percentile(takes, 75 if gait == "run" else 50)), least)
        elif made:
            speeds[gait] = min(made, key=lambda speed: abs(speed - usual * unit))
    return speeds


def try_out(database: Database) -> list[str]:
    """What went wrong, each as the end of a sentence."""
    character, faults = Character(database), []

    def shows(
        wanted: set[str], what: str, speed: float, heights: Sequence[float | None] = (None,) * 60
    ) -> None:
        wrong, speed = [], min(speed, 999)
        for height in heights:
            x, _, z = character.position
            place = None if height is None else (x, height, z + speed * _STEP)
            character.update(_STEP, (0, 0, speed), position=place, airborne=bool(height))
            clip = next(clip for clip in database.clips if clip.name == character.clip)
            row = clip.rows[round(character.time / clip.duration * (clip.frame_count - 1))]
            wrong.append("" if wanted & set(database.row_tags(row)) else clip.name)
        late = wrong[len(wrong) // 2 :] if heights[0] is None else wrong[2:]
        if late.count("") < 0.75 * len(late):
            faults.append(f'asked to {what}, a character plays "{max(set(late) - {""}, key=late.count)}"')

    speeds, tags = gait_speeds(database), set(database.tags)
    if "idle" in tags:
        shows({"idle"}, "stand", 0)
    for gait, speed in (each for each in speeds.items() if each[0] in tags):
        shows({gait} if gait == "run" else {"walk", "run"}, f"{gait} at {speed:.2f} m/s", speed)
    travels = (
        np.hypot(*database.travel(c.name, 0, c.duration)[0][::2])
        for c in database.clips
        if c.loop or not c.tags
    )
    if database.skeleton.legs and not (tags & {"walk", "run"} or any(step > 0.01 for step in travels)):
        faults.append("no clip walks or runs, so a character glides")
    if tags & {"jump", "fall"} & set(database.contexts):
        rise = database.skeleton.leg_length
        shows({"jump", "fall", "land"}, "jump", 0, (rise * np.sin(np.linspace(0.1, 3, 24))).tolist())
    return faults
