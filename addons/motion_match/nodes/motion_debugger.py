"""MotionDebugger: shows why a MotionMatcherNode plays what it does, and records it."""

import json
import math
import time
from typing import TYPE_CHECKING, Any, cast

from addons.motion_match.bridge import (
    Node,
    Notification,
    Object,
    export,
    export_node,
    exposed,
    notified,
    signal,
)
from addons.motion_match.bridge.classes import Engine, ProjectSettings
from addons.motion_match.nodes.character.binding import Binding
from addons.motion_match.nodes.debugging.gizmos import Gizmos, add_script
from addons.motion_match.nodes.motion_matcher import MotionMatcherNode
from motion_match.base.errors import MotionMatchError
from motion_match.runtime.debugging.file_format import MAX_MEGABYTES

if TYPE_CHECKING:
    from motion_match.runtime.debugging.session import Session

_AFTER_THE_MATCHERS = 1_000_001
# Seconds between two reports: at a switch, at a search, and with neither. Faster could not be read.
_PATIENCE = {(True, True): 0.0, (False, True): 0.0, (True, False): 0.3, (False, False): 0.5}


@exposed
class MotionDebugger(Node):
    """Shows why a character plays what it does, and records it so that you can scrub back.

    Add it beside a MotionMatcherNode. While it is not enabled it costs nothing.
    """

    matcher = export_node(MotionMatcherNode)
    """The matcher to watch. If unset, it is the first one under the parent."""
    enabled = export(bool, True)
    """Whether it records and shows anything. What has been recorded stays."""
    show_panel = export(bool, True)
    """Shows a panel with the best poses, their costs, the switches so far and a timeline."""
    show_lines = export(bool, True)
    """Draws the wanted path, the playing clip's path and the planted feet on the ground."""
    megabytes = export(int, 32, range=(1, MAX_MEGABYTES), unit="MB")
    """The most memory that a recording takes. When it is full, the older half is dropped."""

    reported = signal(json=str)
    """What the panel shows has changed. It is `get_report` as JSON."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._binding: Binding | None = None
        self._found: Object | None = None
        self._gizmos: Gizmos | None = None
        self._overlay: Object | None = None
        self._since_report = math.inf
        self._paused_before: bool | None = None

    def get_report(self) -> dict[str, Any]:
        """All that the panel shows. It is empty until a frame has been recorded."""
        return self._session.report() if self._session else {}

    def get_watched(self) -> Node:
        """The matcher that it is looking at, or null."""
        return cast(Node, self._target())

    def scrub(self, seconds: float) -> None:
        """Pauses the game, and shows the frame at this time of the recording."""
        self._recorded().scrub(seconds)
        self._show_scrubbed()

    def step(self, frames: int) -> None:
        """Goes forward or back in the recording by this many frames. 0 only pauses."""
        self._recorded().step(frames)
        self._show_scrubbed()

    def step_switches(self, count: int) -> None:
        """Goes forward or back in the recording by this many changes of clip."""
        self._recorded().step_switches(count)
        self._show_scrubbed()

    def resume(self) -> None:
        """Leaves the recording. The game goes on from where it was paused."""
        if self._session:
            self._session.replay = None
        if self._gizmos:
            self._gizmos.hide_ghost()
        if self._paused_before is not None and self.is_inside_tree():
            self.get_tree().set_pause(self._paused_before)
        self._paused_before, self._since_report = None, math.inf

    def is_scrubbing(self) -> bool:
        """Whether it shows an earlier frame than the present."""
        return self._paused_before is not None

    def save_recording(self, path: str = "") -> str:
        """Writes a file for `motion-match replay`, and returns its path on disk, or "" if it could not.

        With no path it goes in `user://recordings`, named after the date and time.
        """
        session = self._recorded()
        stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
        target = str(ProjectSettings.globalize_path(path or f"user://recordings/{stamp}.mmrec"))
        names = [database.name for database in session.recorder.databases]
        session.recording({name: ProjectSettings.globalize_path(name) for name in names}).save(target)
        return target

    def clear(self) -> None:
        """Forgets what has been recorded."""
        self._let_go()
        self._session = None

    def _recorded(self) -> "Session":
        if not (self._session and self._binding):
            raise MotionMatchError(
                f"{self.get_name()} is not recording. Enable it, and let its matcher play."
            )
        return self._session

    def _get_configuration_warnings(self) -> list[str]:
        missing = self.is_inside_tree() and not self._target()
        return ["There is no MotionMatcherNode under this node's parent. Set `matcher`."] if missing else []

    def _enter_tree(self) -> None:
        if not Engine.is_editor_hint():
            self.set_process_mode(Node.PROCESS_MODE_ALWAYS)
            self.set_process_priority(_AFTER_THE_MATCHERS)
        self._apply_enabled()

    def _exit_tree(self) -> None:
        self._let_go()

    @enabled.changed
    def _apply_enabled(self) -> None:
        self.set_process_internal(self.enabled and not Engine.is_editor_hint())
        if not self.enabled:
            self._let_go()

    @matcher.changed
    @show_panel.changed
    def _refresh(self) -> None:
        self._since_report = math.inf
        self.update_configuration_warnings()

    @megabytes.changed
    def _start_again(self) -> None:
        self.clear()

    def _let_go(self) -> None:
        self.resume()
        if self._session:
            self._session.recorder.stop()
        if self._gizmos:
            self._gizmos.free()
        if self._overlay:
            self._overlay.queue_free()
        self._binding = self._gizmos = self._overlay = None

    def _target(self) -> Object | None:
        if chosen := self.matcher:
            return chosen
        if not self._found and (parent := self.get_parent()):
            self._found = next(iter(parent.find_children("*", "MotionMatcherNode", True, False)), None)
        return self._found or None

    def _follow(self, binding: Binding | None) -> None:
        """A matcher binds again when its playback changes, and the recording goes on through that."""
        from motion_match.runtime.debugging.session import Session  # only now, so that games start sooner

        self._let_go()
        if binding and binding.setup.skeleton and binding.setup.skeleton.is_inside_tree():
            if self._session and self._session.character._databases[""] is binding.animator._databases[""]:
                self._session.follow(binding.animator)
            else:
                self._session = Session(binding.animator, min(max(self.megabytes, 1), MAX_MEGABYTES))
            self._binding, self._gizmos = binding, Gizmos(binding.setup)

    @notified(Notification.INTERNAL_PROCESS)
    def _tick(self) -> None:
        target = self._target()
        if (binding := target._binding if target else None) is not self._binding:
            self._follow(binding)
        if not (self._binding and self._session and self._gizmos):
            return
        self._since_report += self.get_process_delta_time()
        if self._since_report >= _PATIENCE[self._session.poll()]:
            self._report(self._session)
        scene = self._session.scene() if self.show_lines else None
        self._gizmos.draw(scene, self._scale(), self._binding.animator.database._view.pointer.rig.leg_length)

    def _scale(self) -> float:
        target = self._target()
        return float(target.native.body.scale) if target else 1.0

    def _show_scrubbed(self) -> None:
        session, tree = self._recorded(), self.get_tree()
        if self._paused_before is None:
            self._paused_before = tree.is_paused()
            tree.set_pause(True)
        if self._gizmos and session.replay:
            self._gizmos.show_ghost(session.replay, self._scale())
        self._since_report = math.inf

    def _report(self, session: "Session") -> None:
        self._since_report = 0.0
        if self.show_panel and not self._overlay:
            self._overlay = add_script(self, "overlay")
        if self._overlay:
            self._overlay.set_visible(self.show_panel)
        if self.has_connections("reported"):
            self.reported.emit(json.dumps(session.report()))
