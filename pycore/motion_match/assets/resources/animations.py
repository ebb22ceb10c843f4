"""Animations and libraries as clips."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from motion_match.assets import limits
from motion_match.assets.model import Clip, frame_rate
from motion_match.assets.resources.keys import LINEAR, Compression, Target, played_track
from motion_match.assets.resources.values import Resource, reading

TARGETS: dict[str, Target] = {"position_3d": "translations", "rotation_3d": "rotations", "scale_3d": "scales"}
_LOOP_LINEAR = 1
_IMPORT_RATE = 30.0


def moved_by(animation: Resource) -> Iterator[tuple[str, str, str]]:
    """For each 3D track that is on: the start of its properties' names, its node's path, and its bone."""
    saved, number = animation.properties, 0
    while f"tracks/{number}/type" in saved:
        track = f"tracks/{number}/"
        if saved[track + "type"] in TARGETS and saved.get(track + "enabled", True):
            node, _, bone = saved[track + "path"].partition(":")
            yield track, node, bone
        number += 1


def read_clip(path: Path, name: str, animation: Resource, bone_of: Callable[[str, str], int | None]) -> Clip:
    """`bone_of` takes a track's node and bone. Tracks for which it gives None are left out."""
    saved, tracks, stored = animation.properties, {}, []
    with reading(path, f'the animation "{name}": '):
        length, loops = float(saved.get("length", 1)), saved.get("loop_mode") == _LOOP_LINEAR
        if not length >= 0:
            raise ValueError("its length is not a number of seconds")
        limits.check(path, length, limits.SECONDS, f'seconds in the clip "{name}"')
        moved = [(track, bone_of(node, bone)) for track, node, bone in moved_by(animation)]
        limits.check(path, len(moved) * length / 3, limits.BONE_SECONDS, "bones times seconds of motion")
        compression = Compression(saved["_compression"]) if "_compression" in saved else None
        for track, bone in moved:
            target = TARGETS[saved[track + "type"]]
            if bone is None:
                continue
            if compression and track + "compressed_track" in saved:
                keys = compression.keys(saved[track + "compressed_track"], target)
                shape, wraps = LINEAR, False
            else:
                keys, width = saved[track + "keys"].floats(), 6 if target == "rotations" else 5
                if len(keys) % width:
                    raise ValueError(f"{track}keys does not hold whole keys")
                keys = keys.reshape(-1, width)
                shape = saved.get(track + "interp", LINEAR)
                wraps = loops and saved.get(track + "loop_wrap", True)
            limits.check(path, len(keys), limits.KEYS, "keys in one track")
            if len(keys):
                tracks[bone, target] = played_track(bone, target, keys, length, shape, wraps)
                stored.append(keys[:, 0])
    # The import drops the keys that it can do without, so wide gaps say nothing of the rate.
    return Clip(name, length, max(frame_rate(stored), _IMPORT_RATE), tuple(tracks.values()), loops)


def with_bones_scaled(clip: Clip, bones: set[int], scale: float) -> Clip:
    """A Skeleton3D multiplies its bones' position tracks by its `motion_scale`."""
    tracks = (
        replace(track, values=track.values * scale)
        if track.target == "translations" and track.bone in bones
        else track
        for track in clip.tracks
    )
    return replace(clip, tracks=tuple(tracks))
