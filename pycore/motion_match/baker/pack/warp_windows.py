"""A move's warp windows: as declared, or for a climb, from when its hands take hold and let go."""

import numpy as np

from motion_match.baker import spans
from motion_match.baker.motion import GroundPath, length
from motion_match.baker.takes.actions import Window
from motion_match.baker.takes.chains import Chains
from motion_match.baker.takes.take import Take
from motion_match.base.errors import MotionMatchError, suggestion

_HANDS = "hands"
_LEAST_RISE, _LOWEST_EDGE, _WRIST = 0.15, 0.4, 0.035
"""In leg lengths. The last is how far a wrist is above what its hand lies on."""


def climbs(chains: Chains, take: Take) -> bool:
    return bool(np.ptp(take.path[:, 1]) > _LEAST_RISE * chains.leg)


def found_windows(chains: Chains, take: Take) -> tuple[Window, ...]:
    if not climbs(chains, take):
        return ()
    times = np.linspace(0, take.duration, len(take.yaws))
    hands = GroundPath(take.path, take.yaws).carry(
        chains.posed(take).positions[:, [a.bones[2] for a in chains.arms]]
    )
    still = (spans.speeds(hands, times[1]) < 0.4 * chains.leg) & (hands[..., 1] > _LOWEST_EDGE * chains.leg)
    # Hands that hang beside a body at rest are still too.
    moving = spans.widened(spans.speeds(take.path, times[1]) > 0.3 * chains.leg, 0.1 / times[1])
    held = [
        run
        for run in spans.runs(still.any(axis=1) & moving)
        if run[0] > 0.1 / times[1] and run[1] - run[0] > 0.08 / times[1]
    ]
    settles = np.flatnonzero(length(take.path - take.path[-1]) > 0.02 * chains.leg)[-1:].sum() + 1
    end = float(times[min(settles, len(times) - 1)])
    if not held or times[held[0][1] - 1] > end - 0.1:
        return (Window("top", (0.0, end)),)
    takes_hold, lets_go = (float(times[frame]) for frame in (held[0][0] + 1, held[0][1] - 1))
    return Window("edge", (0.0, takes_hold), _HANDS), Window("top", (lets_go, end))


def landing_point(place: str, chains: Chains, take: Take, window: Window) -> tuple[list[float], bool]:
    """In the character's frame at the window's end, and whether it is the hands'."""
    if not window.bone:
        return [0.0, 0.0, 0.0], False
    known = {name: [bone] for bone, name in enumerate(chains.rig.names)}
    known |= {role: [bone] for role, bone in chains.roles.items()}
    known |= {_HANDS: [arm.bones[2] for arm in chains.arms]} if chains.arms else {}
    if window.bone not in known:
        raise MotionMatchError(
            f'{place}: there is no role or bone "{window.bone}". {suggestion(window.bone, known)}'
        )
    frame = round(min(window.span[1] / take.duration, 1) * (len(take.yaws) - 1))
    point = chains.posed(take, slice(frame, frame + 1)).positions[0, known[window.bone]].mean(axis=0)
    by_hands = window.bone == _HANDS
    return (point - [0, _WRIST * chains.leg * by_hands, 0]).tolist(), by_hands
