"""A node of the demo's own. Godot imports every module in res://python/ when it starts."""

from addons.motion_match.bridge import Color, NodePath, StringName, Vector3, export, exposed, signal
from addons.motion_match.bridge.classes import (
    BaseMaterial3D,
    CylinderMesh,
    MeshInstance3D,
    StandardMaterial3D,
)
from addons.motion_match.nodes.pose_reader import PoseReader

TOES = {"footstep_left": "left_toe", "footstep_right": "right_toe"}


@exposed
class Footprints(PoseReader):
    """Leaves a fading mark under each footstep, which shows whether a planted foot stays put.

    Add it to a model, and connect the matcher's `event` signal to `mark`.
    """

    lifetime = export(float, 2.5, range=(0.1, 10, 0.1), unit="s")
    """How long a mark takes to fade."""
    color = export(Color, Color(0.05, 0.1, 0.2, 0.35))
    """Of a new mark."""

    marked = signal(place=Vector3)
    """A mark was left at `place`, in the world."""

    def mark(self, event: StringName) -> None:
        """Ignores any event but a footstep."""
        if event not in TOES:
            return
        toe = self.get_bone_position(StringName(TOES[event]))
        place = Vector3(toe.x, self.get_parent().get_global_position().y + 0.01, toe.z)
        material = StandardMaterial3D()
        material.set_albedo(self.color)
        material.set_transparency(BaseMaterial3D.TRANSPARENCY_ALPHA)
        disc = MeshInstance3D()
        disc.set_mesh(CylinderMesh())
        disc.set_material_override(material)
        disc.set_scale(Vector3(0.16, 0.002, 0.16))
        disc.set_position(place)
        self.add_child(disc)
        fade = disc.create_tween()
        fade.tween_property(material, NodePath("albedo_color:a"), 0.0, self.lifetime)
        fade.tween_callback(lambda: disc.queue_free())
        self.marked.emit(place)
