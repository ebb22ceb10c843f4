"""The mannequin in the forms that other tools would give it. The maths here is scipy's, not the bake's."""

import json
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from motion_match import assets
from motion_match.assets.glb_writer import write_glb
from motion_match.assets.model import Clip, Poses, Skeleton, Track
from motion_match.baker import pipeline
from tests import mannequin

RATE = 60


@dataclass(frozen=True)
class Recording:
    """World transforms, [frames, bones, ...]. Frame 0 is the rest pose, and the clip follows."""

    names: tuple
    parents: tuple
    positions: np.ndarray
    rotations: np.ndarray
    """Matrices."""

    def at(self, name):
        return self.positions[1:, self.names.index(name)]

    def renamed(self, names):
        return replace(self, names=tuple(names.get(name, name) for name in self.names))

    def transformed(self, rotation=None, scale=1.0, offset=(0, 0, 0)):
        """The whole scene in other axes and units."""
        matrix = (rotation or Rotation.identity()).as_matrix()
        positions = self.positions @ matrix.T * scale + offset
        return replace(self, positions=positions, rotations=matrix @ self.rotations)

    def placed(self, yaw, offset):
        """The clip elsewhere in the room; the rest pose stays."""
        moved = self.transformed(Rotation.from_euler("y", yaw), offset=offset)
        moved.positions[0], moved.rotations[0] = self.positions[0], self.rotations[0]
        return moved

    def with_other_bone_axes(self, seed=0):
        turns = Rotation.random(len(self.names), rng=np.random.default_rng(seed)).as_matrix()
        return replace(self, rotations=self.rotations @ turns)

    def frames(self, chosen):
        """-1 stands for the rest pose."""
        index = [0, *(frame + 1 for frame in chosen)]
        return replace(self, positions=self.positions[index], rotations=self.rotations[index])

    def resting_as(self, frame):
        index = [frame + 1, *range(1, len(self.positions))]
        return replace(self, positions=self.positions[index], rotations=self.rotations[index])

    def without(self, *names):
        kept = [bone for bone, name in enumerate(self.names) if name not in names]

        def parent(bone):
            above = self.parents[bone]
            return -1 if above < 0 else kept.index(above) if above in kept else parent(above)

        names, parents = tuple(self.names[bone] for bone in kept), tuple(map(parent, kept))
        return Recording(names, parents, self.positions[:, kept], self.rotations[:, kept])

    def with_bone(self, name, parent, like):
        """Adds a bone that moves as another does, as a control does."""
        index = [*range(len(self.names)), self.names.index(like)]
        parents = (*self.parents, self.names.index(parent))
        return Recording((*self.names, name), parents, self.positions[:, index], self.rotations[:, index])

    def stretched(self, factors):
        """Lengthens the offsets of the named bones, and keeps every rotation."""
        offsets, turns = self._local()
        offsets = offsets * np.array([factors.get(name, 1.0) for name in self.names])[:, None]
        return Recording(self.names, self.parents, *forward_kinematics(self.parents, offsets, turns))

    def _local(self):
        above = self.rotations[:, self.parents].swapaxes(-1, -2)
        offsets = (above @ (self.positions - self.positions[:, self.parents])[..., None])[..., 0]
        turns, top = above @ self.rotations, np.array(self.parents) < 0
        offsets[:, top], turns[:, top] = self.positions[:, top], self.rotations[:, top]
        return offsets, turns

    def save_glb(self, path, clip="Walk", untracked=()):
        offsets, turns = self._local()
        turns = Rotation.from_matrix(turns.reshape(-1, 3, 3)).as_quat().reshape(*offsets.shape[:2], 4)
        rest, count = Poses(offsets[0], turns[0], np.ones_like(offsets[0])), len(self.names)
        skeleton = Skeleton(self.names, np.array(self.parents, np.int32), rest, np.ones(count, bool))
        times = np.arange(len(offsets) - 1) / RATE
        tracks = tuple(
            Track(bone, target, times, values[1:, bone])
            for bone in range(count)
            for target, values in (("translations", offsets), ("rotations", turns))
            if self.names[bone] not in untracked
        )
        write_glb(path, skeleton, [Clip(clip, times[-1], RATE, tracks)] if clip else [])
        return path

    def save_bvh(self, path, orders=("ZXY",), six_channels=False):
        """`orders` go to the joints in turn. The zero pose is the rest pose."""
        offsets, turns = replace(self, rotations=self.rotations @ self.rotations[0].swapaxes(-1, -2))._local()
        lines, columns = ["HIERARCHY"], []

        def joint(bone):
            order, top = orders[bone % len(orders)], self.parents[bone] < 0
            channels = [f"{axis}rotation" for axis in order]
            if top or six_channels:
                channels = ["Xposition", "Yposition", "Zposition", *channels]
                columns.append(offsets[1:, bone])
            columns.append(
                Rotation.from_matrix(turns[1:, bone]).as_euler(order, degrees=True, suppress_warnings=True)
            )
            lines.extend([f"{'ROOT' if top else 'JOINT'} {self.names[bone]}", "{"])
            lines.append("OFFSET {:.8f} {:.8f} {:.8f}".format(*offsets[0, bone]))
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            children = [child for child, parent in enumerate(self.parents) if parent == bone]
            for child in children:
                joint(child)
            lines.extend([*([] if children else ["End Site", "{", "OFFSET 0 0 0", "}"]), "}"])

        joint(0)
        lines += ["MOTION", f"Frames: {len(offsets) - 1}", f"Frame Time: {1 / RATE:.8f}"]
        lines += [" ".join(f"{value:.6f}" for value in row) for row in np.hstack(columns)]
        path.write_text("\n".join(lines) + "\n")
        return path


def forward_kinematics(parents, offsets, turns):
    positions, rotations = offsets.astype(float), turns.copy()
    for bone, parent in enumerate(parents):
        if parent >= 0:
            positions[:, bone] = (
                positions[:, parent] + (rotations[:, parent] @ offsets[:, bone, :, None])[..., 0]
            )
            rotations[:, bone] = rotations[:, parent] @ turns[:, bone]
    return positions, rotations


def _matrices(quaternions):
    return Rotation.from_quat(quaternions.reshape(-1, 4)).as_matrix().reshape(*quaternions.shape[:-1], 3, 3)


def record(name, in_place=False):
    """One take of the mannequin."""
    asset = assets.load(mannequin.glb(name, in_place=in_place, with_mesh=False))
    skeleton, clip = asset.skeleton, asset.clips[0]
    poses = clip.sample(skeleton, np.arange(round(clip.duration * RATE) + 1) / RATE)
    offsets = np.concatenate([skeleton.rest.translations[None], poses.translations])
    turns = _matrices(np.concatenate([skeleton.rest.rotations[None], poses.rotations]))
    whole = Recording(
        skeleton.names,
        tuple(skeleton.parents.tolist()),
        *forward_kinematics(skeleton.parents, offsets, turns),
    )
    return whole.without(*np.array(skeleton.names)[~skeleton.joints])


def mocap(name):
    """A take with no root bone: its hips travel and turn."""
    return record(name).without("Root")


def in_character(prepared, take, bone):
    """[frames, 3] of a role or a bone, in the character's frame."""
    rig = prepared.rig
    positions, _ = forward_kinematics(rig.parents, take.translations, _matrices(take.rotations))
    return positions[:, rig.roles[bone] if bone in rig.roles else rig.names.index(bone)]


def in_world(prepared, take, bone):
    return Rotation.from_euler("y", take.yaws[:, None]).apply(in_character(prepared, take, bone)) + take.path


def tagged(take, tag):
    """For each frame, whether it has the tag."""
    times = np.linspace(0, take.duration, len(take.yaws))
    spans = [(span.start - 1e-6, span.end + 1e-6) for span in take.tags if span.tag == tag]
    return np.array([any(start <= time <= end for start, end in spans) for time in times])


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=2, default=str))
    return path


def prepare_clips(folder, model, *clips, animations=None, **profile):
    """Prepares a profile that lists these clips."""
    content = {"model": model, **profile, "animations": {"clips": clips, **(animations or {})}}
    return pipeline.prepare(write_json(folder / "hero.json", content))


def features(source):
    return np.asarray(pipeline.bake(source).features)


def guesses(prepared, field):
    return [guess for guess in prepared.guesses if guess.field == field]


def locomotion(prepared):
    """The takes that belong to no action."""
    return [record.take for record in prepared.records if not record.source.moves]
