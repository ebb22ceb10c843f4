"""Our times and counts, in Godot's Monitors. Each is a mean over the frames since it was last read."""

from collections.abc import Callable

from addons.motion_match.bridge.classes import Engine, Performance
from addons.motion_match.native._addon import lib

_MONITORS = {
    "Motion Match/Matchers, ms": (lib.MONITORS_MATCHERS, "microseconds", 1e-3),
    "Motion Match/Matchers": (lib.MONITORS_MATCHERS, "characters", 1),
    "Motion Match/Crowds, ms": (lib.MONITORS_CROWDS, "microseconds", 1e-3),
    "Motion Match/Crowd characters": (lib.MONITORS_CROWDS, "characters", 1),
}


def _mean(kind: int, field: str, unit: float) -> Callable[[], float]:
    def totals() -> tuple[int, int]:
        return getattr(lib.monitors[kind], field), Engine.get_process_frames()

    earlier, value = totals(), 0.0

    def read() -> float:
        nonlocal earlier, value
        if (now := totals())[1] > earlier[1]:
            earlier, value = now, unit * (now[0] - earlier[0]) / (now[1] - earlier[1])
        return value

    return read


def add() -> None:
    for name, figure in _MONITORS.items():
        Performance.add_custom_monitor(name, _mean(*figure))


def remove() -> None:
    for name in _MONITORS:
        Performance.remove_custom_monitor(name)
