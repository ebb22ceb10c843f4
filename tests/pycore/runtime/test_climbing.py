"""Ledges are boxes in the ground, so their edges and tops are known exactly."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from tests import stuntman
from tools.mannequin.stunts import MANTLE_HEIGHT, VAULT_HEIGHT

DT = 1 / 60


def before_a_box(height, gap=0.7, depth=math.inf, yaw=0.0):
    hero = mm.Character(stuntman.database(), ground=lambda x, z: height if gap <= z < gap + depth else 0)
    hero.reset((0, 0, 0), yaw)
    hero.update(DT)
    return hero


def climb(hero):
    """For each frame: the time in the clip, then the body, the hips and both hands."""
    assert (result := hero.climb("climb", hero.find_ledge())), result.reason
    rows = []
    while hero.action:
        hero.update(DT)
        rows.append([hero.position, *map(hero.bone_position, ("hips", "left_hand", "right_hand"))])
    return np.array(rows)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.floats(0.7, 1.4), st.floats(0.4, 1.1), st.floats(-0.5, 0.5))
def test_a_mantle_ends_on_top_with_its_hands_on_the_edge(share, gap, yaw):
    height = share * MANTLE_HEIGHT
    hero = before_a_box(height, gap, yaw=yaw)
    ledge = hero.find_ledge()
    assert ledge.edge == pytest.approx((gap * math.tan(yaw), height, gap), abs=0.01)
    rows = climb(hero)
    assert rows[-1, 0, 1] == pytest.approx(height, abs=0.02)
    assert 0.1 < rows[-1, 0, 2] - gap < 0.5
    assert hero.yaw == pytest.approx(0, abs=0.05)
    off_the_edge = np.hypot(rows[:, 2:, 1] - height, rows[:, 2:, 2] - gap).max(axis=1)
    assert np.count_nonzero(off_the_edge < 0.08) * DT > 0.3  # A wrist is 5 cm from what the palm holds.
    assert rows[:, 0, 1].min() > -1e-3
    assert (rows[:, 1, 1] - rows[:, 0, 1]).max() < 1.05, "the pose rises as well as the body"
    assert np.abs(np.diff(rows, axis=0)).max() < 0.17


@pytest.mark.parametrize("share", [0.7, 1, 1.4])
def test_named_windows_land_on_their_own_targets(share):
    hero, height = mm.Character(stuntman.database()), share * MANTLE_HEIGHT
    hero.update(DT)
    hero.force("Mantle")
    assert hero.set_warp_target((0.2, height, 0.8), window="edge")
    assert hero.set_warp_target((0.2, height, 1.2), window="top")
    while hero.action:
        hero.update(DT)
    assert hero.position == pytest.approx((0.2, height, 1.2), abs=0.03)


def test_a_clip_that_climbs_lifts_the_body_by_itself():
    hero = mm.Character(stuntman.database())
    hero.force("Mantle")
    while hero.action:
        hero.update(DT)
    assert hero.position == pytest.approx((0, MANTLE_HEIGHT, 0.8), abs=0.03)


@pytest.mark.parametrize(("depth", "clip", "end"), [(0.3, "Vault", 0), (math.inf, "Mantle", 1)])
def test_depth_chooses_between_a_vault_and_a_mantle(depth, clip, end):
    hero = before_a_box(1.0, depth=depth)
    assert hero.climb("climb", hero.find_ledge())
    assert hero.clip == clip
    while hero.action:
        hero.update(DT)
    assert hero.position[1] == pytest.approx(end, abs=0.02)
    assert hero.position[2] > 0.7 + min(depth, 0.1)


def test_a_vault_clears_what_it_crosses():
    hero = before_a_box(VAULT_HEIGHT, depth=0.3)
    assert hero.climb("climb", hero.find_ledge())
    while hero.action:
        hero.update(DT)
        for _, y, z in map(hero.bone_position, ("hips", "left_foot", "right_foot")):
            assert y > VAULT_HEIGHT or not 0.7 < z < 1.0


def test_what_cannot_be_climbed_is_refused_with_the_reason():
    assert before_a_box(0).find_ledge() is before_a_box(9).find_ledge() is None
    hero = before_a_box(2.3)
    assert "too high" in hero.climb("climb", hero.find_ledge()).reason
    assert "not finite" in hero.climb("climb", mm.Ledge((0, math.nan, 1), (0, 0, -1), 1, 1, 1)).reason
    assert "no action" in hero.set_warp_target((0, 1, 1), window="edge").reason
    hero.force("Mantle")
    assert "out of reach" in hero.set_warp_target((0, 1, 30), window="edge").reason


def test_a_climb_is_the_same_after_a_rollback():
    hero = before_a_box(1.0)
    assert hero.climb("climb", hero.find_ledge())
    for _ in range(20):
        hero.update(DT)
    saved, ends = hero.save(), []
    for _ in range(2):
        hero.restore(saved)
        for _ in range(50):
            hero.update(DT)
        ends.append((hero.position, hero.pose.transforms))
    assert ends[0] == ends[1]
