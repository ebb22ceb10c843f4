"""The last step of a bake: prepared takes in, a database out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motion_match._native.database import DatabaseView
from motion_match.assets import quaternions
from motion_match.baker.pack.action_entries import action_entries
from motion_match.baker.pack.features import bake_features, channel_scales
from motion_match.baker.pack.layer_entries import layer_entries
from motion_match.baker.pack.limits import check_bone_count
from motion_match.baker.pack.manifest import Manifest, StoredChannel, StoredRig, StoredSchema
from motion_match.baker.pack.marks import pack_marks
from motion_match.baker.pack.pose_table import pack_poses
from motion_match.baker.pack.rig_entry import rig_entry
from motion_match.baker.pack.row_groups import group_rows
from motion_match.baker.takes.actions import Action, Layer
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Rig, TagRange, Take
from motion_match.base.errors import MotionMatchError, suggestion
from motion_match.runtime import container
from motion_match.runtime.clip import Clip
from motion_match.runtime.database import Database
from motion_match.runtime.doubts import Doubt
from motion_match.runtime.schema import MAX_DIMENSIONS, Schema

_STEP = 2**-14
"""How finely a feature or a velocity is kept, as a share of its scale."""
_PATH_STEP = 2**-20
"""In leg lengths and radians."""


def _check(name: str, rig: Rig, schema: Schema, takes: Sequence[Take]) -> None:
    if not takes:
        raise MotionMatchError(f"{name}: there are no clips to bake. Add some to the animation set.")
    check_bone_count(name, len(rig.names))
    if not 0 < schema.dimensions <= MAX_DIMENSIONS:
        raise MotionMatchError(
            f'{name}: the schema "{schema.name}" has {schema.dimensions} dimensions. '
            f"Give it channels that add up to between 1 and {MAX_DIMENSIONS}."
        )
    for take in takes:
        if not all(
            np.isfinite(part).all() for part in (take.translations, take.rotations, take.path, take.yaws)
        ):
            raise MotionMatchError(
                f'{take.origin.file}: clip "{take.name}" has a value that is not a number. Export it again.'
            )


def _schema_entry(name: str, schema: Schema, skeleton: StoredRig) -> StoredSchema:
    bones, channels = skeleton.indices, []
    for channel, offset in zip(schema.channels, schema.offsets, strict=True):
        if channel.bone and channel.bone not in bones:
            raise MotionMatchError(
                f'{name}: the schema "{schema.name}" asks for "{channel.bone}", which is no role or bone of '
                f'this skeleton. Name it under "bones" in the profile. {suggestion(channel.bone, bones)}'
            )
        bone = bones.get(channel.bone, -1)
        channels.append(StoredChannel(**asdict(channel), bone_index=bone, offset=offset, size=channel.size))
    return StoredSchema(schema.name, channels)


def _clip_entries(takes: Sequence[Take], tags: Sequence[Sequence[str]]) -> list[Clip]:
    entries, row = [], 0
    for take, whole in zip(takes, tags, strict=True):
        frames, loop = len(take.yaws), bool(take.loop)
        clip = Clip(
            take.name, float(take.duration), loop, row, frames, tuple(whole), take.path_source, take.origin
        )
        entries.append(clip)
        row += frames
    return entries


def _without_idle(take: Take) -> tuple[TagRange, ...]:
    return tuple(span for span in take.tags if span.tag != "idle")


def _slowest_gait(takes: Sequence[Take]) -> float:
    gaits = [take for take in takes if take.loop and {span.tag for span in take.tags} & {"walk", "run"}]
    speeds = [float(np.linalg.norm(take.path[-1] - take.path[0])) / take.duration for take in gaits]
    return min(filter(None, speeds), default=0.0)


def _on_grid(table: NDArray[np.float32], wanted: NDArray[Any]) -> tuple[NDArray[np.float32], list[float]]:
    """Each column rounded to a step that is a power of two, so that packing loses nothing more."""
    largest = np.abs(table).max(axis=0, initial=0, where=np.isfinite(table))
    steps = np.ldexp(0.5, np.frexp(np.maximum(wanted, largest / 2**29))[1])
    return (np.rint(table / steps) * steps + 0.0).astype("<f4"), steps.tolist()


def _views(sections: Mapping[str, bytes]) -> dict[str, memoryview]:
    return {key: memoryview(section) for key, section in sections.items()}


def _path_from_origin(take: Take) -> NDArray[np.float32]:
    positions = quaternions.rotate(quaternions.from_yaw(-take.yaws[0]), take.path - take.path[0])
    return np.column_stack([positions, take.yaws - take.yaws[0]]).astype("<f4")


def assemble(
    rig: Rig,
    schema: Schema,
    takes: Sequence[Take],
    *,
    name: str,
    sample_rate: float,
    contexts: Sequence[str] = (),
    sources: Mapping[str, str] | None = None,
    actions: Sequence[Action] = (),
    layers: Sequence[Layer] = (),
    doubts: Sequence[Doubt] = (),
) -> Database:
    """`name` is for errors. `contexts` are tags that stay out of play unless the game asks for them."""
    _check(name, rig, schema, takes)
    acted = {move.clip for action in actions for move in action.moves}
    if all(take.name in acted for take in takes):
        raise MotionMatchError(f"{name}: every clip belongs to an action. Add an idle for it to go back to.")
    takes = [
        replace(take, no_entry=((0, take.duration),), tags=_without_idle(take))
        if take.name in acted
        else take
        for take in takes
    ]
    skeleton, horizon = rig_entry(rig, takes), max(channel.time for channel in schema.channels)
    grouped = group_rows(name, takes, contexts, horizon, skeleton.leg_length)
    legs = [leg.name for leg in skeleton.legs]
    schema = replace(schema, channels=tuple(replace(c, leg_count=len(legs)) for c in schema.channels))
    poses, sections = pack_poses(takes)
    events, sections["marks"] = pack_marks(name, takes, legs)
    described = Manifest(
        sample_rate=float(sample_rate),
        sources=dict(sources or {}),
        skeleton=skeleton,
        schema=_schema_entry(name, schema, skeleton),
        clips=_clip_entries(takes, grouped.clip_tags),
        tags=grouped.tags,
        contexts=[tag for tag in grouped.tags if tag in contexts],
        groups=grouped.groups,
        slowest_gait=_slowest_gait([take for take in takes if take.name not in acted]),
        poses=poses,
        events=events,
        layers=layer_entries(name, layers, skeleton),
        actions=action_entries(name, actions, layers, takes, Chains(rig)),
        doubts=list(doubts),
    )
    manifest = asdict(described)
    packed = manifest["packed"] = {"poses": 4 * len(poses.rotating) + 3 * len(poses.moving), "groups": 1}
    units = np.array([*[skeleton.leg_length] * 3, 1])
    path, packed["path"] = _on_grid(np.concatenate(list(map(_path_from_origin, takes))), _PATH_STEP * units)
    sections["path"] = path.tobytes()
    sections["contacts"] = b"".join(
        (take.contacts @ (1 << np.arange(len(legs)))).astype("u1").tobytes() for take in takes
    )
    sections["velocities"] = bytes(len(sections["path"]))
    sections["groups"] = grouped.rows.tobytes()
    try:
        view = DatabaseView(manifest, _views(sections))
    except ValueError as error:
        raise MotionMatchError(
            f"{name}: the bake has {error}. Check the scale and the clips' times."
        ) from None

    measured = np.frombuffer(view.measure_velocities(), "<f4").reshape(-1, 4)
    velocities, packed["velocities"] = _on_grid(measured, _STEP * units)
    sections["velocities"] = velocities.tobytes()
    features = bake_features(view, schema, takes)
    # A crouch or a jump that is out of play should not change how a walk is matched.
    in_play = features[grouped.searchable] if grouped.searchable.sum() > 1 else features
    scales = channel_scales(schema, in_play, skeleton.unit_speed)
    weights = np.repeat([c.weight for c in schema.channels], [c.size for c in schema.channels]) / scales**2
    weights = weights.astype("<f4")
    features, packed["features"] = _on_grid(features, _STEP * scales)
    sections |= {"features": features.tobytes(), "scales": scales.tobytes(), "weights": weights.tobytes()}
    sections["order"] = DatabaseView(manifest, _views(sections)).open_index().tobytes()
    return Database(container.pack(manifest, sections, name), name)
