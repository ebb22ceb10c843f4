"""What it takes for a database to walk."""

import numpy as np
import pytest

import motion_match as mm


def assert_walks(database, speed, hips_height, biped=True):
    """Upright on the floor, left on the left, knees ahead, and stepping rather than gliding along +Z."""
    hero, frames = mm.Character(database, foot_lock=False), []
    roles = ("hips", "head", "left_foot", "right_foot", "left_toe", "right_toe", "left_thigh", "left_knee")
    for _ in range(270):
        hero.update(1 / 60, velocity=(0, 0, speed))
        frames.append([hero.bone_position(role) for role in roles])
    hips, head, left, right, left_toe, right_toe, thigh, knee = np.swapaxes(frames[90:], 0, 1)
    assert (hips[-1, 2] - hips[0, 2]) / 3 == pytest.approx(speed, rel=0.15)
    assert np.median(hips[:, 1]) == pytest.approx(hips_height, rel=0.15)
    assert (left - right)[:, 0].mean() > 0
    assert (knee - (thigh + left) / 2)[:, 2].mean() > 0
    assert abs(np.median(np.minimum(left_toe[:, 1], right_toe[:, 1]))) < 0.2 * hips_height
    assert np.ptp((left - right)[:, 2]) > 0.5 * hips_height
    slower = np.minimum(np.diff(left_toe[:, 2]), np.diff(right_toe[:, 2])) * 60
    assert abs(np.median(slower)) < 0.45 * speed
    trunk = (head - hips).mean(axis=0)
    assert trunk[1 if biped else 2] > 0.85 * np.linalg.norm(trunk)
