"""The tags that a clip's motion and name show, frame by frame."""

import numpy as np

from motion_match.bake import clip_names, spans
from motion_match.bake.gait import Gait
from motion_match.bake.motion import Flags

CONTEXTS = ("crouch", "jump", "fall", "land", "stumble")
GAITS = ("idle", "walk", "run")


def guess_tags(gait: Gait, contacts: Flags, said: frozenset[str], loop: bool) -> dict[str, Flags]:
    pace = spans.speeds(gait.path.positions, gait.step) / gait.body.size
    moving = pace > 0.15
    running = spans.blur(contacts.mean(axis=1), gait.frames(0.4)) < 0.4
    tags = {"idle": ~moving, "walk": moving & ~running, "run": moving & running}
    for tag, names in (("crouch", clip_names.CROUCH), ("jump", clip_names.JUMP)):
        if said & names:
            tags[tag] = np.ones_like(moving)
    return tags
