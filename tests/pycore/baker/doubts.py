"""Answers a doubt as the dock's buttons do."""

import copy


def answered(profile, answer):
    """`profile` is a draft: it lists its clips."""
    profile = copy.deepcopy(profile)
    target, clips = profile, profile["animations"]["clips"]
    if answer.skeleton:
        target = profile["animations"].setdefault("skeletons", {}).setdefault(answer.skeleton, {})
    elif answer.clip:
        named = (entry for entry in clips if answer.clip in (entry.get("name"), entry.get("clip")))
        if (target := next(named, clips[0] if "clip" not in clips[0] else None)) is None:
            clips.append(target := {"clip": answer.clip})
        if answer.leave_out:
            clips.remove(target)
    for field, value in answer.fields.items():
        target.pop(field, None) if value is None else target.update({field: value})
    return profile
