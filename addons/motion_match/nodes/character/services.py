"""What all characters share while the game runs: Godot's Monitors, project settings, and the editor's tab."""

import contextlib
from collections.abc import Callable, Iterator

from addons.motion_match.bridge import Node, push_error
from addons.motion_match.bridge.classes import (
    Engine,
    EngineDebugger,
    Performance,
    ProjectSettings,
    ResourceLoader,
)
from addons.motion_match.native._addon import lib
from motion_match.base.errors import MotionMatchError
from motion_match.runtime import arguments
from motion_match.runtime.crowd import MAX_COUNT, MAX_THREADS

_REMOTE = "res://addons/motion_match/debugging/remote.gd"
_MONITORS = {
    "Motion Match/Matchers, ms": (lib.MONITORS_MATCHERS, "microseconds", 1e-3),
    "Motion Match/Matchers": (lib.MONITORS_MATCHERS, "characters", 1),
    "Motion Match/Crowds, ms": (lib.MONITORS_CROWDS, "microseconds", 1e-3),
    "Motion Match/Crowd characters": (lib.MONITORS_CROWDS, "characters", 1),
}


def _mean(kind: int, field: str, unit: float) -> Callable[[], float]:
    """A figure's mean over the frames since it was last read."""

    def totals() -> tuple[int, int]:
        return getattr(lib.monitors[kind], field), Engine.get_process_frames()

    earlier, value = totals(), 0.0

    def read() -> float:
        nonlocal earlier, value
        if (now := totals())[1] > earlier[1]:
            earlier, value = now, unit * (now[0] - earlier[0]) / (now[1] - earlier[1])
        return value

    return read


def _project_setting(name: str, least: int, most: int) -> int:
    path = f"motion_match/matchers/{name}"
    try:
        return arguments.integer(
            f"The project setting {path}", ProjectSettings.get_setting(path, least), least, most
        )
    except MotionMatchError as error:
        push_error(str(error))
        return least


def _read_settings() -> None:
    threads = _project_setting("threads", 1, MAX_THREADS)
    if not lib.matchers_schedule(threads, _project_setting("search_budget", 0, MAX_COUNT)):
        push_error(f"The system would not start {threads} threads. Lower motion_match/matchers/threads.")


@contextlib.contextmanager
def serve_characters(ticker: Node) -> Iterator[None]:
    for name, figure in _MONITORS.items():
        Performance.add_custom_monitor(name, _mean(*figure))
    ProjectSettings.connect("settings_changed", _read_settings)
    _read_settings()
    if EngineDebugger.is_active() and ResourceLoader.exists(_REMOTE):
        ticker.add_child(ResourceLoader.load(_REMOTE).new())
    yield
    for name in _MONITORS:
        Performance.remove_custom_monitor(name)
    ProjectSettings.disconnect("settings_changed", _read_settings)
    lib.matchers_schedule(1, 0)
