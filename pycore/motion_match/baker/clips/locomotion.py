"""Whether a clip that was only found in a file moves like locomotion."""

import numpy as np

from motion_match.assets import quaternions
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


def _topples(gait: Gait) -> bool:
    """Whether it ends on its side or its back, having begun on its feet."""
    feet = (gait.joints["left_foot"] + gait.joints["right_foot"]) / 2
    first, last = quaternions.normalize((gait.joints["hips"] - feet)[[0, -1]])
    return bool(first @ last < 0.4 and last[1] < 0.4)


def reason_by_motion(source: SourceClip, gait: Gait, contacts: Flags) -> str | None:
    """A clip must stay on its feet and, unless its name vouches for it, step along or stand quietly."""
    if source.listed:
        return None
    body, words = gait.body, source.words
    if words & clip_names.FALL and not gait.loop and _topples(gait):
        return "the character falls over"
    if (
        words & clip_names.OFF_THE_FEET
        or (body.legless and words & clip_names.LOCOMOTION)
        or (gait.loop and words & clip_names.GAIT)
    ):
        return None
    standing = min(body.hip_heights(body.stance[None])[0] / body.size, HUMAN_LEG)
    if np.mean(gait.joints["hips"][:, 1] - gait.toes[..., 1].min(axis=1) > 0.4 * standing) < 0.8:
        return "the character does not stay on its feet"
    if words & clip_names.LOCOMOTION:
        return None
    if source.clip.duration < LONG_TAKE and _strikes(gait):
        return "it swings an arm as in a blow"
    steps = min(len(spans.runs(foot)) for foot in contacts.T)
    if steps >= 1 and (np.mean(gait.pace > 0.3) > 0.3 or abs(gait.path.yaws[-1] - gait.path.yaws[0]) > 0.7):
        return None
    joints = np.stack(list(gait.joints.values()), axis=1)
    if length(np.ptp(joints, axis=0)).max() > 0.3 or (contacts.mean() < 0.7 and not body.legless):
        return "it neither steps along nor stands quietly"
    return None
