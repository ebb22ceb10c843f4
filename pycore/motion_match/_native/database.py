"""The C view of a database."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any

from motion_match._native._core import ffi, lib
from motion_match._native.channels import CHANNEL_KINDS
from motion_match._native.memory import lasting_pointer
from motion_match._native.repertoire import repertoire
from motion_match._native.search import Index

MAX_BONES: int = lib.MM_MAX_BONES
MAX_SPINE: int = lib.MM_MAX_SPINE
MAX_LEGS: int = lib.MM_MAX_LEGS
MAX_GROUPS: int = lib.MM_MAX_GROUPS
TRANSFORM = struct.Struct("7f")
"""A bone of a pose: rotation XYZW, then translation."""
_KNOWN_TAGS = ("idle", "stop", "turn_in_place", "jump", "fall", "land")


def _channels(channels: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [
        {
            "kind": list(CHANNEL_KINDS).index(channel["kind"]),
            "bone": channel["bone_index"],
            "offset": channel["offset"],
            "size": channel["size"],
            "axes": sum(1 << "xyz".index(axis) for axis in set(channel["axes"])),
            "time": channel["time"],
        }
        for channel in channels
    ]


class DatabaseView:
    """A checked `mm_database`, with all that it points to.

    A manifest or a section that does not fit raises ValueError, or whatever Python raises on a wrong type.
    """

    def __init__(self, manifest: Mapping[str, Any], sections: Mapping[str, memoryview]) -> None:
        self._sections = sections
        self._owned: list[object] = []
        self._tags: list[str] = manifest["tags"]
        self.pointer = view = ffi.new("mm_database *")
        self._set_rig(manifest["skeleton"])
        clips, groups, channels = manifest["clips"], manifest["groups"], manifest["schema"]["channels"]
        view.clip_count, view.group_count, view.channel_count = len(clips), len(groups), len(channels)
        view.row_count = rows = sum(clip["frame_count"] for clip in clips)
        view.dimensions = sum(channel["size"] for channel in channels)
        view.clips = self._array(
            "mm_clip",
            [
                [c["first_row"], c["frame_count"], c["duration"], c["loop"], self.mask(c["tags"])]
                for c in clips
            ],
        )
        view.groups = self._array(
            "mm_group",
            [[self.mask(g["tags"]), g["bias"], g["no_entry"], g["no_rest"], g["loops"]] for g in groups],
        )
        view.channels = self._array("mm_channel", _channels(channels))
        view.known = {"contexts": self.mask(manifest["contexts"])} | {t: self.mask([t]) for t in _KNOWN_TAGS}
        view.slowest_gait = manifest["slowest_gait"]
        self._set_poses(manifest["poses"])
        view.path = self._section("path", "mm_frame", rows)
        view.velocities = self._section("velocities", "mm_frame", rows)
        view.contacts = self._section("contacts", "uint8_t", rows)
        view.row_groups = self._section("groups", "uint16_t", rows)
        view.repertoire = repertoire(manifest, self._array)
        view.repertoire.marks = self._section("marks", "mm_mark", view.repertoire.mark_count)
        if fault := lib.mm_database_check(view):
            raise ValueError(f"bad values in its {ffi.string(fault).decode()}")
        lib.mm_rig_measure(ffi.addressof(view, "rig"))
        entries = self._array("mm_entry", lib.mm_database_entries(view, ffi.NULL))
        view.entries, view.entry_count = entries, lib.mm_database_entries(view, entries)

    def _array(self, ctype: str, items: list[Any] | int) -> Any:
        self._owned.append(ffi.new(f"{ctype}[]", items))
        return self._owned[-1]

    def _section(self, name: str, ctype: str, count: int) -> Any:
        if self._sections[name].nbytes != count * ffi.sizeof(ctype):
            raise ValueError(f'section "{name}" has the wrong size')
        return lasting_pointer(ctype, self._sections[name])

    def _set_rig(self, skeleton: Mapping[str, Any]) -> None:
        rig, bones = self.pointer.rig, skeleton["bones"]
        rig.bone_count = len(bones)
        rig.parents = self._array("int32_t", [bone["parent"] for bone in bones])
        rig.rest = self._array("mm_transform", [[bone["rotation"], bone["translation"]] for bone in bones])
        rig.head = skeleton["head"]
        rig.pelvis, rig.leg_length = skeleton["pelvis"], skeleton["leg_length"]
        rig.spine, rig.spine_count = skeleton["spine"], len(skeleton["spine"])
        legs, arms = skeleton["legs"], skeleton["arms"]
        heights = skeleton["planted_heights"] + [[0, 0]] * len(arms)
        rig.limbs = [
            [
                *limb["bones"],
                skeleton["roles"].get(f"{limb['name']}_shoe", -1) if limb in legs else -1,
                [0, 0, 0],
                *each,
            ]
            for limb, each in zip((*legs, *arms), heights, strict=True)
        ]
        rig.unit_speed = skeleton["unit_speed"]
        rig.leg_count, rig.limb_count = len(legs), len(legs) + len(arms)

    def _set_poses(self, poses: Mapping[str, Any]) -> None:
        view, table = self.pointer, self.pointer.poses
        table.constant = self._section("constant_pose", "mm_transform", view.rig.bone_count)
        table.rotating, table.rotating_count = (
            self._array("int32_t", list(poses["rotating"])),
            len(poses["rotating"]),
        )
        table.moving = self._array("mm_translation_track", list(poses["moving"]))
        table.moving_count = len(poses["moving"])
        stride = 4 * table.rotating_count + 3 * table.moving_count
        table.rows = self._section("poses", "int16_t", view.row_count * stride + 1)
        table.scaling, table.scaling_count = (
            self._array("int32_t", list(poses["scaling"])),
            len(poses["scaling"]),
        )
        if table.scaling_count:
            table.scales = self._section("bone_scales", "mm_vec3", view.row_count * table.scaling_count)

    def open_index(self) -> memoryview:
        """Makes it searchable, and returns the section `order`. The bake needs the view before it has
        features.
        """
        view, sections = self.pointer, self._sections
        view.features = self._section("features", "float", view.row_count * view.dimensions)
        view.weights = self._section("weights", "float", view.dimensions)
        self.index = index = Index(
            sections["features"],
            view.dimensions,
            sections["weights"],
            sections["groups"],
            [(g.tags & view.known.contexts) or -g.loops for g in view.groups[0 : view.group_count]],
            [clip.first_row for clip in view.clips[0 : view.clip_count]],
            sections.get("order"),
        )
        view.index = index.pointer
        return index.order

    @property
    def address(self) -> int:
        """Of the `mm_database`, by which a recorder knows it."""
        return int(ffi.cast("uintptr_t", self.pointer))

    def mask(self, tags: Iterable[str]) -> int:
        """The bits of those tags that the database has."""
        return sum(1 << self._tags.index(tag) for tag in set(tags) if tag in self._tags)

    def measure_velocities(self) -> bytes:
        """The section `velocities`, which it uses from now on."""
        self.pointer.velocities = measured = self._array("mm_frame", self.pointer.row_count)
        lib.mm_database_velocities(self.pointer, measured)
        return bytes(ffi.buffer(measured))

    def bake_features(self, features: memoryview) -> None:
        lib.mm_features_bake(self.pointer, ffi.from_buffer("float[]", features, require_writable=True))

    def sample(self, clip: int, time: float) -> bytes:
        """A pose: one TRANSFORM a bone."""
        pose = ffi.new("mm_transform[]", self.pointer.rig.bone_count)
        lib.mm_playhead_pose(self.pointer, lib.mm_playhead_after(self.pointer, [clip, 0], time), pose)
        return bytes(ffi.buffer(pose))

    def travel(self, clip: int, time: float, seconds: float) -> tuple[tuple[float, float, float], float]:
        at = lib.mm_playhead_after(self.pointer, [clip, 0], time)
        frame = lib.mm_playhead_travel(self.pointer, at, seconds)
        return (frame.position.x, frame.position.y, frame.position.z), frame.yaw

    def bone(self, pose: bytes, bone: int) -> tuple[float, ...]:
        """A TRANSFORM in the character's frame."""
        rig = ffi.addressof(self.pointer, "rig")
        found = lib.mm_pose_bone(rig, ffi.from_buffer("mm_transform[]", pose), bone)
        return TRANSFORM.unpack(ffi.buffer(ffi.addressof(found)))


def crossfade(pose: bytes, other: bytes, weight: float) -> bytes:
    result = bytearray(pose)
    bones = ffi.from_buffer("mm_transform[]", result)
    lib.mm_pose_crossfade(bones, ffi.from_buffer("mm_transform[]", other), len(bones), weight)
    return bytes(result)
