"""Finds the parts of a clip that a plain walk must never play: crouches, jumps and oddities."""

import numpy as np

from motion_match.assets.quaternions import Floats
from motion_match.baker import spans
from motion_match.baker.clips.gait import Gait
from motion_match.baker.inputs import clip_names
from motion_match.baker.motion import Flags, length, turn

CONTEXTS = ("crouch", "jump", "fall", "land", "wind_up", "stumble")

_SHORT_CLIP = 3.0
"""Seconds. A clip this short is all of what its name says."""
_OFF_THE_FLOOR = 0.12
"""Metres, for a person."""


def guess_contexts(gait: Gait, contacts: Flags) -> dict[str, Flags]:
    everywhere = np.ones(len(contacts), dtype=bool)
    if clip_names.is_airborne(gait.words, gait.loop):
        return {"fall": everywhere}
    short = (gait.own.stop - gait.own.start) * gait.step < _SHORT_CLIP
    if gait.words & clip_names.WIND_UP and short:
        return {"wind_up": everywhere}
    if gait.words & clip_names.LAND and short:
        return {"land": everywhere}
    if gait.words & clip_names.FALL and short and not gait.words & clip_names.JUMP:
        return {"fall": everywhere}
    if gait.words & clip_names.CROUCH and short and gait.body.authored and not gait.words & clip_names.JUMP:
        return {"crouch": everywhere}
    if gait.words & clip_names.STUMBLE:
        return {"stumble": everywhere}
    # An animator's walk is a walk, however it stoops or bounds.
    styled = (
        gait.body.authored and gait.words & (clip_names.IDLE | clip_names.GAIT) and "sneak" not in gait.words
    )
    styled = styled and (short or gait.loop) and not gait.words & clip_names.OFF_THE_FEET
    if styled or gait.body.legless or (gait.loop and (short or gait.pace.mean() < 0.3)):
        crouches = bool(gait.words & clip_names.CROUCH) or (
            not (styled or gait.body.legless) and _crouching(gait).all()
        )
        return {"jump": everywhere} if gait.words & clip_names.JUMP else {"crouch": everywhere & crouches}

    tags = _jumps(gait, contacts)
    if gait.words & clip_names.JUMP and short:
        flight = np.flatnonzero(tags["jump"])
        if not len(flight):
            return {"jump": everywhere}
        frames = np.arange(len(contacts))
        wind_up, land = frames < flight[0], frames > flight[-1]
        return {"wind_up": wind_up, "jump": ~wind_up & ~land, "land": land}
    jumping = tags["jump"] | tags["land"] | tags["wind_up"]
    crouch = _crouching(gait) & ~jumping & ~tags["stumble"]
    stumble = tags["stumble"] | (spans.widened(_oddities(gait), gait.frames(0.5)) & ~crouch)
    return tags | {"crouch": crouch, "stumble": stumble & ~jumping}


def _heights(gait: Gait, role: str) -> Floats:
    """Above the ground, as a share of the height when standing."""
    body = gait.body
    role = role if role in body.roles else "hips"
    standing = body.stance.positions[body.roles[role], 1] / body.size
    return np.asarray((gait.joints[role][:, 1] - gait.ground) / standing)


def _crouching(gait: Gait) -> Flags:
    """Low in the hips and the head for longer than a runner dips in a turn, with the way down and up."""
    hips, head = (gait.blur(_heights(gait, role), 0.1) for role in ("hips", "head"))
    low = (hips < 0.92) & (head < 0.87) & ~gait.running
    held = low if low.all() else spans.without_short_runs(low, gait.frames(0.7))
    if gait.words & clip_names.CROUCH:
        held = low
    crouch = spans.grown_from(held, head < 0.96) & spans.widened(held, gait.frames(1.5))
    return spans.widened(crouch, gait.frames(0.4))


def _jumps(gait: Gait, contacts: Flags) -> dict[str, Flags]:
    """Flights that rise higher than a running stride, each with its wind-up and landing."""
    tags = {tag: np.zeros(len(contacts), dtype=bool) for tag in ("jump", "wind_up", "land", "stumble")}
    hips, toes = gait.joints["hips"][:, 1], gait.toes[..., 1].min(axis=1)
    standing = gait.body.stance.positions[gait.body.roles["hips"], 1] / gait.body.size
    for start, end in spans.runs(contacts.sum(axis=1) == 0):
        levels = toes[[start - 1, end]] if start > 0 and end < len(toes) else np.zeros(2)
        rise = hips[start:end].max() - levels.min() - standing
        seconds = (end - start) * gait.step
        unlike_a_stride = not gait.running[start] or (gait.words & clip_names.JUMP and seconds > 0.25)
        least = 0.0 if unlike_a_stride else 0.05
        if seconds < 0.2 or rise < least or (toes[start:end] - levels.min()).max() < 0.06:
            continue
        before, after = max(start - round(gait.frames(0.45)), 0), end + round(gait.frames(0.55))
        steps_on_something = (spans.speeds(gait.toes[start:end], gait.step) < 0.2).sum() * gait.step > 0.15
        climbs = np.abs(levels).max() > _OFF_THE_FLOOR or (steps_on_something and gait.pace[start] > 0.3)
        if climbs or (rise < 0.1 and seconds < 0.33):
            tags["stumble"][before:after] = True
        else:
            tags["wind_up"][before:start] = tags["jump"][start:end] = tags["land"][end:after] = True
    tags["land"] &= ~tags["jump"]
    tags["wind_up"] &= ~tags["jump"] & ~tags["land"]
    return tags


def _oddities(gait: Gait) -> Flags:
    """Being on another level, stooping, a kick, a gesture, or a fault in the capture."""
    odd = (np.abs(gait.ground) > _OFF_THE_FLOOR) | _gestures(gait)
    odd |= (_heights(gait, "head") < 0.74) & ~gait.running
    odd |= (gait.toes[..., 1].max(axis=1) - gait.ground > 0.5) & ~gait.running
    if len(odd) > 2:
        points = np.stack([gait.joints["hips"], *np.moveaxis(gait.toes, 1, 0)], axis=1)
        accelerations = length(np.diff(points, 2, axis=0)).max(axis=1) / gait.step**2
        odd[1:-1] |= accelerations > 500 + 100 * gait.pace[1:-1]
    return odd


def _gestures(gait: Gait) -> Flags:
    """A hand flung up or out, or lifted while standing, as actors do between the parts of a take."""
    gestures = np.zeros(len(gait.pace), dtype=bool)
    if not (gait.body.has("hand") and gait.body.has("arm")):
        return gestures
    standing = (gait.pace < 0.15) & ~spans.widened(gait.running, gait.frames(1.0))
    for side in ("left", "right"):
        arm = turn(gait.joints[f"{side}_hand"] - gait.joints[f"{side}_arm"], -gait.path.yaws)
        out, up = np.abs(arm[:, 0]) / length(arm).max(), arm[:, 1] / length(arm).max()
        flung = ((up > -0.2) | (out > 0.62)) & ~gait.running
        lifted = ((up > np.median(up) + 0.35) | (out > np.median(out) + 0.3)) & standing
        if flung.mean() < 0.25:  # else it is the style of the walk
            gestures |= flung | lifted
    return gestures
