"""Holds a stick on a character, and keeps what happened as arrays."""

from types import SimpleNamespace

import numpy as np

BONES = ("left_toe", "right_toe", "left_knee", "right_knee", "head")


def drive(hero, seconds, velocity=(0, 0, 0), facing=None, rate=60, each=None):
    rows = []
    for frame in range(round(seconds * rate)):
        options = each and each(frame)
        hero.update(1 / rate, velocity, facing, **(options if isinstance(options, dict) else {}))
        rows.append((hero.position, hero.yaw, hero.clip, [hero.bone_position(bone) for bone in BONES]))
    positions, yaws, clips, bones = map(np.array, zip(*rows, strict=True))
    toe_speeds = np.linalg.norm(np.diff(bones[:, :2, ::2], axis=0), axis=-1) * rate
    return SimpleNamespace(
        positions=positions,
        yaws=yaws,
        clips=clips.tolist(),
        bones=bones,
        speeds=np.linalg.norm(np.diff(positions, axis=0), axis=-1) * rate,
        slide=toe_speeds.min(axis=1).mean(),
        accelerations=np.linalg.norm(np.diff(bones, 2, axis=0), axis=-1) * rate**2,
    )
