"""One skeleton, understood: its roles, its space, and how it stands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from motion_match.assets import quaternions
from motion_match.assets.model import Asset, Clip, Poses, Skeleton
from motion_match.assets.quaternions import Floats, angle_between
from motion_match.baker.bodies.figure import Additions, Figure
from motion_match.baker.bodies.mapped_skeleton import HUMAN_LEG, MappedSkeleton
from motion_match.baker.bodies.roles import find_roles
from motion_match.baker.bodies.space import Space, find_space, hover
from motion_match.baker.bodies.stance import find_stance
from motion_match.baker.documents.skeleton_settings import SkeletonSettings
from motion_match.baker.guesses import Notes
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import UP, Motion, Parents, ancestors, compose_scaled, join
from motion_match.base.errors import MotionMatchError

_SURVEY_FRAMES = 1500


@dataclass(frozen=True)
class Body(MappedSkeleton):
    """Lengths are in metres, with Y up, +Z forward and the floor at 0."""

    space: Space
    authored: bool
    """Whether its files come from an animation tool, where a clip's origin and front are deliberate."""
    rest: Motion
    """The file's rest pose; for mocap whose zero pose does not stand, the stance."""
    stance: Motion
    """Standing at the origin with flat feet, facing +Z."""
    leg: float
    toe_height: float
    """Of a planted toe."""
    hover: float
    """How far above its declared floor the planted soles are."""
    additions: Additions

    @property
    def size(self) -> float:
        """1 for a person."""
        return self.leg / HUMAN_LEG

    @property
    def toe_heights(self) -> Floats:
        """Of each leg's planted toe. Forelegs may end higher up than hind legs do."""
        heights = self.stance.positions[self.toes, 1]
        return np.asarray(self.toe_height + (heights - heights.min()) * (len(heights) > 2))

    def sample(self, asset: Asset, clip: Clip, times: Floats) -> Motion:
        return self.space.convert(self.additions.extend(_sample(asset, clip, times)))


def measure_body(
    asset: Asset, clips: Sequence[SourceClip], settings: SkeletonSettings, place: str, notes: Notes
) -> Body:
    """`clips` are those that will be played on this skeleton, from any file that has it."""
    names, parents = _joints(asset.skeleton)
    rest = _joint_motion(asset.skeleton, asset.skeleton.rest)
    poses = _survey(clips) if clips else rest[None]
    if not np.isfinite(poses.positions).all() or not np.isfinite(rest.positions).all():
        raise MotionMatchError(f"{asset.path}: a pose has a value that is not a number. Export it again.")
    gaits = [c for c in clips if clip_names.is_plain_gait(c.words) and c.clip.duration < 5 and not c.floats]
    if not any(source.words & clip_names.LOCOMOTION for source in clips):
        gaits = [source for source in clips if source.clip.duration < 5]
    gaits.sort(key=lambda source: len(source.other_words))
    strides = tuple(_sample(c.asset, c.clip, np.linspace(0, c.clip.duration, 48)) for c in gaits[:4])
    # What is named as an idle or a gait shows how it stands. The rest may have it on its back.
    plain = [
        c
        for c in clips
        if c.words & (clip_names.IDLE | clip_names.GAIT) and not c.words & clip_names.OFF_THE_FEET
    ]
    standing = _survey(plain) if asset.in_metres and plain and len(plain) < len(clips) else poses
    figure = Figure(names, parents, rest, standing[:: 1 + len(standing) // 100], strides, _flesh(asset, rest))
    cast = find_roles(figure, settings, asset.in_metres, not any(c.floats for c in clips), place, notes)
    names, parents, additions = cast.figure.names, cast.figure.parents, cast.figure.additions
    rest, poses = additions.extend(rest), additions.extend(poses)
    skeleton = MappedSkeleton(names, parents, cast.roles, cast.legless)
    if skeleton.leg_length(poses) < 1e-9:
        raise MotionMatchError(
            f'{place}bones: the legs of {notes.subject} have no length. Check its "bones".'
        )
    space = find_space(skeleton, rest, poses, cast.figure.gaits, asset.in_metres, settings, notes)
    rest, poses = space.convert(rest), space.convert(poses)
    above = 0.0 if settings.floor is None else hover(skeleton, rest, poses, asset.in_metres, space.floor)
    rest, stance = find_stance(skeleton, rest, poses, asset.in_metres, asset.has_mesh)
    leg, toe_height = skeleton.leg_length(poses), skeleton.planted_height(poses)
    sunk = toe_height - stance.positions[skeleton.toes, 1].min()
    if abs(sunk - space.floor) < abs(sunk):  # It rests on the origin, though its clips' floor is elsewhere.
        stance = stance.moved(UP * space.floor)
    measures = rest, stance, leg, toe_height, above
    return Body(names, parents, cast.roles, cast.legless, space, asset.in_metres, *measures, additions)


def _flesh(asset: Asset, rest: Motion) -> Floats:
    """Along each joint's axes, with no scale."""
    skeleton, joints = asset.skeleton, np.flatnonzero(asset.skeleton.joints)
    points = np.array([asset.flesh.get(skeleton.names[joint], np.zeros((26, 3))) for joint in joints])
    spread = points @ skeleton.rest_matrices()[joints, :3, :3].transpose(0, 2, 1)
    return quaternions.rotate(quaternions.inverse(rest.rotations)[:, None], spread)


class SkeletonSignature:
    """Tells whether two files have the same joints in the same rest pose."""

    def __init__(self, asset: Asset) -> None:
        names, parents = _joints(asset.skeleton)
        self._layout = names, parents.tobytes(), asset.in_metres
        rest = _joint_motion(asset.skeleton, asset.skeleton.rest)
        # Mocap files may differ in where the top joint rests.
        self._spread, self._rotations = rest.positions - rest.positions[:1], rest.rotations

    def matches(self, other: "SkeletonSignature") -> bool:
        return bool(
            self._layout == other._layout
            and np.abs(self._spread - other._spread).max(initial=0)
            <= 1e-3 * np.abs(self._spread).max(initial=0)
            and angle_between(self._rotations, other._rotations).max(initial=0) < 0.01
        )


def _joints(skeleton: Skeleton) -> tuple[tuple[str, ...], Parents]:
    """Their names and parents, skipping the nodes that are not joints."""
    joints = np.flatnonzero(skeleton.joints)
    index = np.cumsum(skeleton.joints) - 1
    above = (
        [b for b in ancestors(skeleton.parents, joint)[:-1] if skeleton.joints[b]]
        for joint in joints.tolist()
    )
    parents = np.array([index[chain[-1]] if chain else -1 for chain in above], np.int32)
    return tuple(skeleton.names[joint] for joint in joints), parents


def _joint_motion(skeleton: Skeleton, poses: Poses) -> Motion:
    motion = compose_scaled(skeleton.parents, poses)
    return motion if skeleton.joints.all() else motion[..., skeleton.joints, :]


def _sample(asset: Asset, clip: Clip, times: Floats) -> Motion:
    """The scale that a clip gives a joint is left out: it is laid over the finished pose."""
    skeleton, poses = asset.skeleton, clip.sample(asset.skeleton, times)
    poses.scales[:, skeleton.joints] = skeleton.rest.scales[skeleton.joints]
    return _joint_motion(skeleton, poses)


def _survey(clips: Sequence[SourceClip]) -> Motion:
    """Poses from all through the clips, apart from their first frames, which may be T-poses."""
    share = max(_SURVEY_FRAMES // len(clips), 12)
    motions = []
    for asset, clip in ((source.asset, source.clip) for source in clips):
        start = min(1 / clip.frame_rate, clip.duration)
        count = int(np.clip(round(clip.duration * 30), 1, share))
        motions.append(_sample(asset, clip, np.linspace(start, clip.duration, count)))
    motion = join(motions)
    return Motion(motion.positions, quaternions.normalize(motion.rotations))
