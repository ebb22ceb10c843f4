"""The hidden node under the root that ticks every matcher and reader, in C."""

from typing import ClassVar

from addons.motion_match.bridge import Node, Object, defer, exposed, push_error
from addons.motion_match.bridge.classes import Engine, ProjectSettings
from addons.motion_match.native._addon import lib
from addons.motion_match.nodes.character import monitors
from addons.motion_match.nodes.debugging import remote
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.crowd import MAX_COUNT, MAX_THREADS

# After the game's scripts, so that it sees this frame's input and movement.
PRIORITY = 1_000_000


def _project_setting(name: str, least: int, most: int) -> int:
    path = f"motion_match/matchers/{name}"
    try:
        return arguments.integer(
            f"The project setting {path}", ProjectSettings.get_setting(path, least), least, most
        )
    except MotionMatchError as error:
        push_error(str(error))
        return least


@exposed
class MotionMatchTicker(Node):
    internal = True
    native_notification = lib.ticker_notify
    _current: ClassVar[Object | None] = None

    def _enter_tree(self) -> None:
        monitors.add()
        ProjectSettings.connect("settings_changed", self._read_settings)
        self._read_settings()

    def _exit_tree(self) -> None:
        monitors.remove()
        ProjectSettings.disconnect("settings_changed", self._read_settings)
        lib.ticker_schedule(1, 0)

    def _read_settings(self) -> None:
        threads = _project_setting("threads", 1, MAX_THREADS)
        if not lib.ticker_schedule(threads, _project_setting("search_budget", 0, MAX_COUNT)):
            push_error(f"The system would not start {threads} threads. Lower motion_match/matchers/threads.")

    def _ready(self) -> None:
        self.set_process_mode(Node.PROCESS_MODE_ALWAYS)
        self.set_process_priority(PRIORITY)
        self.set_physics_process_priority(PRIORITY)
        self.set_process_internal(True)
        self.set_physics_process_internal(True)


def _start() -> None:
    tree = Engine.get_main_loop()
    if tree and tree.get_root() and not MotionMatchTicker._current:
        MotionMatchTicker._current = ticker = MotionMatchTicker()
        tree.get_root().add_child(ticker, False, Node.INTERNAL_MODE_BACK)
        remote.listen(ticker)


def join(kind: int, node: Object) -> None:
    """Has the node ticked from now on."""
    if Engine.is_editor_hint():
        return
    lib.ticker_add(kind, node.native_instance)
    require()


def require() -> None:
    if not MotionMatchTicker._current and not Engine.is_editor_hint():
        defer(_start)  # The root may be busy adding children.


def leave(kind: int, node: Object) -> None:
    lib.ticker_remove(kind, node.native_instance)
