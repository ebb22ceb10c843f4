"""What the debugger puts in a character's world: the lines, and while scrubbing a copy of the model."""

from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING

from addons.motion_match.bridge import Node, Object, Vector3
from addons.motion_match.bridge.classes import ResourceLoader
from addons.motion_match.nodes.character.setup import Setup
from motion_match.base.errors import MotionMatchError

if TYPE_CHECKING:
    from motion_match.runtime.debugging.replay import Replay
    from motion_match.runtime.debugging.scene import PathPoint, Scene


def add_script(parent: Object, name: str) -> Object:
    """A hidden child, made from one of the debugger's scripts."""
    path = f"res://addons/motion_match/debugging/{name}.gd"
    if not ResourceLoader.exists(path):
        raise MotionMatchError(
            f"{path} is missing. Run `motion-match install`, or add its folder to the export."
        )
    child: Object = ResourceLoader.load(path).new()
    parent.add_child(child, False, Node.INTERNAL_MODE_BACK)
    return child


def _packed(points: Iterable["PathPoint"], scale: float) -> "array[float]":
    return array("f", [v for p in points for v in (*(scale * x for x in p.position), p.yaw, p.compared)])


class Gizmos:
    """`scale` is the character's in the world, since the core works at the size of the bake."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        viewport = setup.skeleton.get_viewport()
        self._lines, self._ghost = add_script(viewport, "lines"), add_script(viewport, "ghost")

    def draw(self, scene: "Scene | None", scale: float, leg_length: float) -> None:
        if not self._lines:
            return
        self._lines.set_visible(scene is not None)
        if scene:
            feet = [
                value
                for foot in scene.feet
                for value in (
                    *(scale * x for x in (*foot.toe, *foot.animated_toe)),
                    foot.contact,
                    foot.locked,
                )
            ]
            wanted, matched = _packed(scene.wanted, scale), _packed(scene.matched, scale)
            self._lines.draw(wanted, matched, array("f", feet), scale * max(leg_length, 0.6))

    def show_ghost(self, replay: "Replay", scale: float) -> None:
        if not (self._ghost and self.setup.skeleton):
            return
        link, scene = self.setup.link.c, replay.scene()
        origin, forward = (Vector3(each.x, each.y, each.z) for each in (link.origin, link.forward))
        position = Vector3(*(scale * x for x in scene.position))
        copy = self._ghost.copy_of(self.setup.skeleton, origin, forward, position, scene.yaw)
        self.setup.link.show(copy, replay._replayer.handle.shown_pose())

    def hide_ghost(self) -> None:
        if self._ghost:
            self._ghost.leave()

    def free(self) -> None:
        self.hide_ghost()
        for node in filter(None, (self._lines, self._ghost)):
            node.queue_free()
