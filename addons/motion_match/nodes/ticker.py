"""The hidden node under the root that ticks every matcher, reader and cel node, in C."""

import contextlib
from collections.abc import Callable
from typing import ClassVar

from addons.motion_match.bridge import Node, defer, exposed
from addons.motion_match.bridge.classes import Engine
from addons.motion_match.native._addon import lib

# After the game's scripts, so that it sees this frame's input and movement.
PRIORITY = 1_000_000

Service = Callable[[Node], contextlib.AbstractContextManager[None]]
"""What a kind of node needs set up once, for as long as the ticker that it is given is in the tree."""
_wanted: set[Service] = set()
_running = contextlib.ExitStack()


@exposed
class MotionMatchTicker(Node):
    internal = True
    native_notification = lib.ticker_notify
    _current: ClassVar[Node | None] = None

    def _ready(self) -> None:
        self.set_process_mode(Node.PROCESS_MODE_ALWAYS)
        self.set_process_priority(PRIORITY)
        self.set_physics_process_priority(PRIORITY)
        self.set_process_internal(True)
        self.set_physics_process_internal(True)

    def _exit_tree(self) -> None:
        _wanted.clear()
        _running.close()


def require(service: Service) -> None:
    """Starts the ticker and the service, unless they are running or this is the editor."""
    if service not in _wanted and not Engine.is_editor_hint():
        _wanted.add(service)
        defer(lambda: _start(service))  # The root may be busy adding children.


def _start(service: Service) -> None:
    if not ((tree := Engine.get_main_loop()) and tree.get_root()):
        return
    if not (ticker := MotionMatchTicker._current):
        MotionMatchTicker._current = ticker = MotionMatchTicker()
        tree.get_root().add_child(ticker, False, Node.INTERNAL_MODE_BACK)
    _running.enter_context(service(ticker))
