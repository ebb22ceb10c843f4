"""When each foot is planted: its toe is still, on the ground."""

import numpy as np

from motion_match.bake import spans
from motion_match.bake.gait import Gait
from motion_match.bake.motion import GROUND, Flags


def find_contacts(gait: Gait) -> Flags:
    """[frames, 2], over all of the gait's frames."""
    size = gait.body.size
    pace = spans.blur(spans.speeds(gait.path.positions, gait.step), gait.frames(0.1))
    contacts = []
    for toe in np.moveaxis(gait.toes, 1, 0):
        speed = spans.speeds(toe * GROUND, gait.step)
        height = toe[:, 1] - gait.body.toe_height
        slack = 0.15 * size + 0.12 * pace
        planted = spans.grown_from(
            (speed < slack) & (height < 0.05 * size), (speed < 2 * slack) & (height < 0.06 * size)
        )
        planted = spans.without_short_gaps(planted, gait.frames(0.08))
        contacts.append(spans.without_short_runs(planted, gait.frames(0.045)))
    return np.stack(contacts, axis=1)
