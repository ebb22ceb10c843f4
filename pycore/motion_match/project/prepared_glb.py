"""Prepared takes as a GLB: in metres, facing +Z, on the floor, with each take's path on a root bone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.glb_writer import write_glb
from motion_match.assets.gltf.model_copy import ModelCopy
from motion_match.assets.loading import load_document
from motion_match.assets.model import Asset, Clip, Poses, Skeleton, Track
from motion_match.assets.names import unique_names
from motion_match.assets.quaternions import Floats
from motion_match.baker.motion import Motion, compose, compose_scaled
from motion_match.baker.takes.take import Rig, Take
from motion_match.base.files import StrPath

_ROOT = "root"
_STILL = 1e-6
_Target = Literal["translations", "rotations"]


def export_glb(
    path: StrPath, model: Asset, rig: Rig, takes: Sequence[Take], *, in_place: bool = False
) -> str:
    """Keeps the model's meshes, skins and materials, and its bones' names and axes.

    Returns the name of the root bone, which is added if the rig has none. With `in_place` the paths are left
    out, no bone is added, and the name may be empty.
    """
    root = rig.names[rig.roles["root"]] if "root" in rig.roles else ""
    needs_root = not (root or in_place)
    if model.has_mesh and (document := load_document(model.path)):
        copy = ModelCopy(document)
        if placement := _placement(copy.skeleton, rig):
            copy.wrap("Prepared", placement)
        root = copy.add_root(_ROOT) if needs_root else root
        for clip in _clips(copy.skeleton, rig, takes, "" if in_place else root):
            copy.builder.add_clip(clip, copy.nodes)
        copy.builder.save(path)
    else:
        root = unique_names([_ROOT], "_", rig.names)[0] if needs_root else root
        skeleton = _bare_skeleton(rig, root if needs_root else "")
        write_glb(path, skeleton, _clips(skeleton, rig, takes, "" if in_place else root))
    return root


def _bare_skeleton(rig: Rig, new_root: str) -> Skeleton:
    if new_root:
        rig = replace(
            rig,
            names=(new_root, *rig.names),
            parents=np.insert(rig.parents + 1, 0, -1),
            translations=np.insert(rig.translations, 0, 0, axis=0),
            rotations=np.insert(rig.rotations, 0, quaternions.IDENTITY, axis=0),
        )
    rest = Poses(rig.translations, rig.rotations, np.ones_like(rig.translations))
    return Skeleton(rig.names, rig.parents, rest, np.ones(len(rig.names), np.bool_))


def _placement(skeleton: Skeleton, rig: Rig) -> tuple[Floats, Floats, Floats] | None:
    """The translation, rotation and scale that take the model to where the rig stands, if it is not there."""
    wanted = compose(rig.parents, rig.translations, rig.rotations)
    actual = compose_scaled(skeleton.parents, skeleton.rest)[[skeleton.names.index(n) for n in rig.names]]
    rotation = quaternions.multiply(wanted.rotations[0], quaternions.inverse(actual.rotations[0]))
    turned = quaternions.rotate(rotation, actual.positions)
    scale = np.sqrt(wanted.positions.var(axis=0).sum() / turned.var(axis=0).sum())
    offset = wanted.positions.mean(axis=0) - scale * turned.mean(axis=0)
    if np.abs([*offset, *rotation[:3], scale - 1]).max() < 1e-5:
        return None
    return offset, rotation, np.full(3, scale)


def _clips(skeleton: Skeleton, rig: Rig, takes: Sequence[Take], root: str) -> list[Clip]:
    """Every clip has a track for whatever any of them moves, so that none inherits another's pose."""
    tracks = [_tracks(skeleton, rig, take, root) for take in takes]
    moved = {(t.bone, t.target) for some in tracks for t in some if not _is_at_rest(skeleton, t)}
    return [
        Clip(
            take.name,
            take.duration,
            (len(take.yaws) - 1) / take.duration,
            tuple(track for track in some if (track.bone, track.target) in moved),
        )
        for take, some in zip(takes, tracks, strict=True)
    ]


def _is_at_rest(skeleton: Skeleton, track: Track) -> bool:
    rest = getattr(skeleton.rest, track.target)[track.bone]
    return bool(np.allclose(track.values, rest, rtol=1e-5, atol=_STILL))


def _tracks(skeleton: Skeleton, rig: Rig, take: Take, root: str) -> list[Track]:
    times = np.linspace(0, take.duration, len(take.yaws))
    wanted = _world_poses(skeleton, rig, take, root)
    rest, tracks = skeleton.rest, []
    # The rig has no scales, and the model may. So each bone is placed under its parent as that really stands.
    placed = {-1: (np.zeros(3), quaternions.IDENTITY, np.eye(3))}
    for bone, name in enumerate(skeleton.names):
        origin, facing, basis = placed[int(skeleton.parents[bone])]
        translation, rotation = rest.translations[bone], rest.rotations[bone]
        if name in wanted:
            offset = (wanted[name].positions - origin)[..., None]
            translation = (_inverse(basis) @ offset)[..., 0]
            rotation = quaternions.multiply(quaternions.inverse(facing), wanted[name].rotations)
            tracks.append(_track(bone, "translations", times, translation))
            keys = quaternions.normalize(quaternions.unflipped(rotation, rest.rotations[bone]))
            tracks.append(_track(bone, "rotations", times, keys))
        placed[bone] = (
            origin + (basis @ translation[..., None])[..., 0],
            quaternions.multiply(facing, rotation),
            basis @ (quaternions.to_matrix(rotation) * rest.scales[bone]),
        )
    return tracks


def _world_poses(skeleton: Skeleton, rig: Rig, take: Take, root: str) -> dict[str, Motion]:
    """By bone name. With a `root`, they travel, and that bone follows the path exactly."""
    motion = compose(rig.parents, take.translations, quaternions.normalize(take.rotations))
    poses = {name: motion[:, bone] for bone, name in enumerate(rig.names)}
    if not root:
        return poses
    poses[root] = compose_scaled(skeleton.parents, skeleton.rest)[skeleton.names.index(root)]
    path = quaternions.rotate(quaternions.from_yaw(-take.yaws[0]), take.path - take.path[0])
    turns = quaternions.from_yaw(take.yaws - take.yaws[0])
    return {name: pose.turned(turns).moved(path) for name, pose in poses.items()}


def _inverse(bases: Floats) -> Floats:
    """A bone may be scaled to nothing."""
    return np.linalg.inv(bases) if (np.abs(np.linalg.det(bases)) > 1e-30).all() else np.linalg.pinv(bases)


def _track(bone: int, target: _Target, times: Floats, values: Floats) -> Track:
    keys = [0, -1] if np.allclose(values, values[0], rtol=1e-5, atol=_STILL) else slice(None)
    return Track(bone, target, times[keys], values[keys].astype(np.float32))
