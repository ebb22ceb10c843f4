"""MotionDatabase: a `.mmdb` file as a resource."""

import math
import weakref
from collections import deque
from typing import Any

from addons.motion_match.bridge import (
    FileLoader,
    Object,
    Quaternion,
    Resource,
    Usage,
    Vector3,
    export,
    exposed,
    push_error,
    read_file,
)
from addons.motion_match.bridge.classes import Skeleton3D
from addons.motion_match.nodes.playback import clips, originals
from addons.motion_match.nodes.skeleton import rest_pose
from addons.motion_match.nodes.skeleton.link import Link
from motion_match.base import geometry
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.container import MAX_BYTES
from motion_match.runtime.database import Database


@exposed
class MotionDatabase(Resource):
    """Baked clips and their search index, shared by any number of characters.

    A file that is missing or damaged still loads, so that the scene opens and keeps its reference.
    """

    # Godot copies and reloads a resource through its stored properties.
    file = export(str, usage=Usage.STORAGE)
    """The path of the .mmdb file. Setting it reads the file again."""

    def __init__(self) -> None:
        self._database: Database | None = None
        self._problem = "The MotionDatabase is empty. Load one from a .mmdb file."
        self._staleness = ""
        self._links: dict[tuple[str, bytes], Link] = {}
        self._clip_sets: weakref.WeakValueDictionary[Any, clips.ClipSet] = weakref.WeakValueDictionary()
        self._recent_sets: deque[clips.ClipSet] = deque(maxlen=8)
        """They outlive their characters, so that the next of a kind spawns as fast as the last."""

    @file.changed
    def _open(self) -> None:
        MotionDatabase.__init__(self)
        if self.file:
            try:
                self._database, self._problem = Database(read_file(self.file, MAX_BYTES), self.file), ""
            except MotionMatchError as error:
                self._problem = str(error)
                push_error(self._problem)
        self.emit_changed()

    def _set_staleness(self, text: str) -> None:
        """The editor says here that a source has changed since the bake."""
        if text != self._staleness:
            self._staleness = text
            self.emit_changed()

    @property
    def data(self) -> Database:
        if self._database is None:
            raise MotionMatchError(self._problem)
        return self._database

    def get_problem(self) -> str:
        """Why it cannot be used, or "" if it can."""
        return self._problem

    def get_pose_count(self) -> int:
        """How many poses a search chooses from."""
        return len(self._database or ())

    def get_clip_names(self) -> list[str]:
        """The name of each clip."""
        return [clip.name for clip in self._database.clips] if self._database else []

    def get_action_names(self) -> list[str]:
        """What `play_action` accepts."""
        return list(self._database.actions) if self._database else []

    def get_tags(self) -> list[str]:
        """Every tag that some pose carries."""
        return list(self._database.tags) if self._database else []

    def get_weights(self) -> dict[str, float]:
        """The weight that each channel was baked with, by its name."""
        channels = self._database.schema.channels if self._database else ()
        return {channel.name: float(channel.weight) for channel in channels}

    def create_skeleton(self) -> Skeleton3D:
        """A new skeleton with the database's bones, for motion capture that came with no model."""
        bones, yaw = self.data.skeleton.bones, self.data.skeleton.model_yaw
        as_in_its_file = 0.0, math.sin(yaw / 2), 0.0, math.cos(yaw / 2)
        skeleton = Skeleton3D()
        skeleton.set_name("Skeleton3D")
        for index, bone in enumerate(bones):
            name = bone.name.replace(":", "_").replace("/", "_") or "bone"
            skeleton.add_bone(name if skeleton.find_bone(name) < 0 else f"{name}_{index}")
            skeleton.set_bone_parent(index, bone.parent)
            turn = as_in_its_file if bone.parent < 0 else geometry.IDENTITY
            skeleton.set_bone_pose_rotation(index, Quaternion(*geometry.multiply(turn, bone.rotation)))
            skeleton.set_bone_pose_position(index, Vector3(*geometry.rotate(turn, bone.translation)))
            skeleton.set_bone_rest(index, skeleton.get_bone_pose(index))
        return skeleton

    def _link_to(self, skeleton: Object) -> Link:
        signature = rest_pose.signature(skeleton)
        if signature not in self._links:
            self._links[signature] = Link(self.data, rest_pose.of_godot(*signature))
        return self._links[signature]

    def _clips_for(
        self, link: Link, player: Object, skeleton: Object, crossfades: bool, blends: bool
    ) -> clips.ClipSet:
        path, unit = originals.skeleton_path(player, skeleton), skeleton.get_motion_scale()
        key = link, originals.libraries_of(player), path, unit, crossfades, blends
        if (found := self._clip_sets.get(key)) is None:
            found = self._clip_sets[key] = clips.ClipSet(
                self.data, link, player, skeleton, crossfades, blends
            )
            self._recent_sets.append(found)
        return found


@exposed
class MotionDatabaseLoader(FileLoader):
    internal = True
    suffix = ".mmdb"
    resource = MotionDatabase

    def _read(self, path: str) -> Resource:
        database = MotionDatabase()
        database.file = path
        return database
