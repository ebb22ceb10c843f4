"""PoseReader: where a skeleton's bones are, and how fast they move."""

from collections.abc import Mapping
from typing import Any

from addons.motion_match.bridge import (
    Node,
    Notification,
    Object,
    StringName,
    Transform3D,
    Vector3,
    export,
    export_node,
    exposed,
    native,
    notified,
)
from addons.motion_match.bridge.classes import Skeleton3D
from addons.motion_match.bridge.engine import name_table
from addons.motion_match.bridge.members import NodeExport
from addons.motion_match.native._addon import ffi, lib
from addons.motion_match.nodes import ticker
from addons.motion_match.nodes.character import scene
from addons.motion_match.nodes.character.problems import Problems
from addons.motion_match.nodes.character.services import serve_characters
from addons.motion_match.nodes.skeleton.bone_matching import find_bone
from addons.motion_match.nodes.skeleton.link import Link
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.bone_names import guess_roles

_NO_SKELETON = "There is no Skeleton3D under this node's parent. Add the model there, or set `skeleton`."


@exposed
class PoseReader(Node):
    """Tells you where bones are in the world, and how fast they move.

    It works on any skeleton, with or without a matcher.
    """

    native_state = "pose_reader"
    native_notification = lib.pose_reader_notify
    skeleton = export_node(Skeleton3D)
    """The skeleton to read. If unset, it is its matcher's, or else the first one under the parent."""
    drawn = export(bool, field="drawn")
    """If on, it reads the pose as last drawn, after foot placement, layers and every modifier.

    If off, it reads the animation's own pose.
    """

    def __init__(self) -> None:
        self._followed: Object | None = None
        self._matched: tuple[Object | None, Mapping[str, int]] = None, {}
        self._bones: dict[str, int] = {}
        self._problems = Problems(self)
        self._on_demand = False
        self._watched: Object | None = None

    @native(lib.pose_reader_get_bone_position)
    def get_bone_position(self, bone: StringName) -> Vector3:
        """Where a bone is in the world. `bone` is its name, or a role such as "left_foot"."""

    @native(lib.pose_reader_get_bone_transform)
    def get_bone_transform(self, bone: StringName) -> Transform3D:
        """A bone's position and rotation in the world."""

    @native(lib.pose_reader_get_bone_velocity)
    def get_bone_velocity(self, bone: StringName) -> Vector3:
        """How fast a bone moved in the world over the last frame."""

    @native(lib.pose_reader_capture)
    def capture_drawn_pose(self) -> None:
        """With `drawn` on, the skeleton calls this. You need not."""

    def _serve(self, matcher: Object, skeleton: Object, link: Link) -> None:
        """Takes a matcher's skeleton, and the roles and names that its database has for the bones."""
        self._matched = (
            skeleton,
            {name: link.bones[bone] for name, bone in link.names.items() if bone in link.bones},
        )
        self.native.matcher_id, self.native.matcher = matcher.get_instance_id(), matcher.native
        self._restart()

    @drawn.changed
    @skeleton.changed
    @notified(Notification.POST_ENTER_TREE)
    def _restart(self) -> None:
        self.native.skeleton = 0
        if self.is_inside_tree() and (self.drawn or not self._on_demand):
            self._follow()
        self.update_configuration_warnings()

    def _find_skeleton(self) -> Object | None:
        return self.skeleton or self._matched[0] or next(iter(scene.skeletons(self)), None)

    def _follow(self) -> None:
        self._followed = skeleton = self._find_skeleton()
        if self._watched:
            self._watched.disconnect("skeleton_updated", self.capture_drawn_pose)
        self._watched = skeleton if self.drawn else None
        if not skeleton:
            return
        if self.drawn:
            skeleton.connect("skeleton_updated", self.capture_drawn_pose)
        names = [skeleton.get_bone_name(bone) for bone in range(skeleton.get_bone_count())]
        known = self._matched[1] if self._matched[0] == skeleton else {}
        self._bones = {name: bone for bone, name in enumerate(names)} | guess_roles(names) | dict(known)
        self._vectors = [ffi.new("mm_vec3[]", len(names)) for _ in range(2)]
        c = self.native
        c.positions, c.velocities = self._vectors
        self._captured = c.captured = ffi.new("float[]", 12 * len(names))
        c.skeleton, c.bone_count = skeleton.get_instance_id(), len(names)
        self._table = c.bones = name_table(self._bones)
        lib.pose_reader_start(self.native_instance)
        ticker.require(serve_characters)

    @notified(lib.READER_FIND_BONE)
    def _find_wanted_bone(self) -> None:
        """C calls this for a name that it lacks."""
        wanted, c = ffi.string(self.native.wanted).decode(errors="replace"), self.native
        if not self.is_inside_tree():
            return
        if not (c.skeleton and self._followed and self._followed.get_bone_count() == c.bone_count):
            self._follow()
        with self._problems.logging():
            if not self._followed:
                raise MotionMatchError(_NO_SKELETON)
            self._bones[wanted] = find_bone(wanted, self._bones)
            self._table = c.bones = name_table(self._bones)

    def _get_configuration_warnings(self) -> list[str]:
        return [] if self._find_skeleton() else [_NO_SKELETON]


class OwnReader(NodeExport):
    """A matcher's `pose_reader`. If none is given, one is made when a matcher that plays is first asked."""

    def __init__(self, group: str) -> None:
        super().__init__(PoseReader, group, PoseReader.__name__)

    def given(self, matcher: Object) -> Any:
        return super().__get__(matcher, type(matcher))

    def __get__(self, instance: Object | None, owner: type) -> Any:
        if instance is None:
            return self
        if not (reader := self.given(instance)) and instance._binding:
            reader = instance.__dict__[self.about.name] = PoseReader()
            reader._on_demand = True
            instance.add_child(reader, False, Node.INTERNAL_MODE_FRONT)
            reader._serve(instance, instance._binding.setup.skeleton, instance._binding.setup.link)
        return reader
