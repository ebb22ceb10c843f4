"""Whether a clip that was only found in a file moves like locomotion."""

import numpy as np

from motion_match.baker import spans
from motion_match.baker.bodies.mapped_skeleton import HUMAN_LEG
from motion_match.baker.clips.gait import Gait
from motion_match.baker.inputs import clip_names
from motion_match.baker.inputs.selection import LONG_TAKE
from motion_match.baker.inputs.source_clips import SourceClip
from motion_match.baker.motion import Flags, length
from motion_match.runtime.limbs import SIDES


def _strikes(gait: Gait) -> bool:
    if not gait.body.has("hand"):
        return False
    hands = np.stack([gait.joints[f"{side}_hand"] - gait.joints["hips"] for side in SIDES], axis=1)
    return bool(spans.speeds(gait.blur(hands, 0.02), gait.step).max() > 3 + 1.5 * gait.pace.max())


def reason_by_motion(source: SourceClip, gait: Gait, contacts: Flags) -> str | None:
    """A clip must stay on its feet and, unless its name vouches for it, step along or stand quietly."""
    if source.listed or source.words & clip_names.OFF_THE_FEET:
        return None
    if np.mean(gait.joints["hips"][:, 1] - gait.toes[..., 1].min(axis=1) > 0.4 * HUMAN_LEG) < 0.8:
        return "the character does not stay on its feet"
    if source.words & clip_names.LOCOMOTION:
        return None
    if source.clip.duration < LONG_TAKE and _strikes(gait):
        return "it swings an arm as in a blow"
    steps = min(len(spans.runs(foot)) for foot in contacts.T)
    if steps >= 1 and (np.mean(gait.pace > 0.3) > 0.3 or abs(gait.path.yaws[-1] - gait.path.yaws[0]) > 0.7):
        return None
    joints = np.stack(list(gait.joints.values()), axis=1)
    if length(np.ptp(joints, axis=0)).max() > 0.3 or contacts.mean() < 0.7:
        return "it neither steps along nor stands quietly"
    return None
