"""Which of the clips found in files are locomotion."""

from collections.abc import Sequence

import numpy as np

from motion_match.bake import clip_names, spans
from motion_match.bake.bodies.anatomy import HUMAN_LEG
from motion_match.bake.choices import Choice
from motion_match.bake.clips.gait import Gait
from motion_match.bake.motion import Flags, length
from motion_match.runtime.limbs import SIDES

_LONG_TAKE = 15.0
"""Seconds. A take this long is a mocap session, which is judged by its motion whatever it is called."""


def reasons_by_name(choices: Sequence[Choice]) -> list[str | None]:
    """Why each clip is left out, or None. Listed clips always stay."""
    reasons = [None if choice.listed else _reason_by_name(choice) for choice in choices]
    kept = [choice for choice, reason in zip(choices, reasons, strict=True) if not reason]
    plain = {_kind(choice) for choice in kept if not choice.words & clip_names.VARIANT}
    has_a_landing = any(choice.words & clip_names.LAND for choice in kept)
    seen: dict[tuple[str, float], Choice] = {}
    for index, choice in enumerate(choices):
        if reasons[index] or choice.listed:
            continue
        first = seen.setdefault((choice.name, round(choice.clip.duration, 3)), choice)
        if (variant := choice.words & clip_names.VARIANT) and _kind(choice) in plain:
            reasons[index] = f'its name marks it as a variant ("{min(variant)}") of a plain clip'
        elif "full" in choice.words and choice.words & clip_names.JUMP and has_a_landing:
            reasons[index] = "it is a whole jump, and the set has one in parts"
        elif first is not choice and len(choice.asset.clips) > 1:
            reasons[index] = f"{first.asset.path.name} has the same clip"
    return reasons


def _reason_by_name(choice: Choice) -> str | None:
    if clip_names.is_pose(choice.clip):
        return "it is a single pose"
    action = choice.words & clip_names.ACTION
    if action and choice.clip.duration < _LONG_TAKE:
        return f'its name ("{min(action)}") is not that of locomotion'
    return None


def _kind(choice: Choice) -> int:
    kinds = (
        clip_names.CROUCH,
        clip_names.JUMP,
        clip_names.RUN,
        clip_names.WALK,
        clip_names.LOCOMOTION - clip_names.IDLE,
    )
    return next((index for index, kind in enumerate(kinds) if choice.words & kind), -1)


def _strikes(gait: Gait) -> bool:
    if not gait.body.has("hand"):
        return False
    hands = np.stack([gait.joints[f"{side}_hand"] - gait.joints["hips"] for side in SIDES], axis=1)
    return bool(spans.speeds(gait.blur(hands, 0.02), gait.step).max() > 3 + 1.5 * gait.pace.max())


def reason_by_motion(choice: Choice, gait: Gait, contacts: Flags) -> str | None:
    """A clip must stay on its feet and, unless its name vouches for it, step along or stand quietly."""
    if choice.listed or choice.words & clip_names.OFF_THE_FEET:
        return None
    if np.mean(gait.joints["hips"][:, 1] - gait.toes[..., 1].min(axis=1) > 0.4 * HUMAN_LEG) < 0.8:
        return "the character does not stay on its feet"
    if choice.words & clip_names.LOCOMOTION:
        return None
    if choice.clip.duration < _LONG_TAKE and _strikes(gait):
        return "it swings an arm as in a blow"
    steps = min(len(spans.runs(foot)) for foot in contacts.T)
    if steps >= 1 and (np.mean(gait.pace > 0.3) > 0.3 or abs(gait.path.yaws[-1] - gait.path.yaws[0]) > 0.7):
        return None
    joints = np.stack(list(gait.joints.values()), axis=1)
    if length(np.ptp(joints, axis=0)).max() > 0.3 or contacts.mean() < 0.7:
        return "it neither steps along nor stands quietly"
    return None
