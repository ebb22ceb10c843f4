"""Transitions, warping and feet, seen through the bones of a character."""

import math

import numpy as np
import pytest

import motion_match as mm
from motion_match.runtime.settings import SETTINGS
from tests import walker
from tests.pycore.runtime.driving import drive

WALK = (0, 0, 1.2)
DB = walker.database(*walker.gaits()[:2])
LEANS = walker.database(walker.take("a", lean=0.0), walker.take("b", lean=0.5))
TRANSITIONS = SETTINGS["transition"].choices
HEAD_TRAVEL = 0.4 * 0.5


@pytest.mark.parametrize("transition", TRANSITIONS)
@pytest.mark.parametrize("frames", [1, 3, 8, 40])
def test_interrupted_transitions_do_not_pop(transition, frames):
    hero = mm.Character(LEANS, transition=transition)
    hero.exclude_clips("b")
    drive(hero, 0.5)
    run = drive(hero, 2, each=lambda frame: hero.exclude_clips("ab"[frame // frames % 2]))
    assert hero.switches >= 120 // frames
    assert run.accelerations.max() < 0.1 * HEAD_TRAVEL * 60**2


@pytest.mark.parametrize("transition", TRANSITIONS)
@pytest.mark.parametrize("rate", [30, 150])
def test_a_transition_is_half_done_on_time_and_then_ends(transition, rate):
    hero = mm.Character(LEANS, transition=transition, blend_halflife=0.1, blend_time=0.2)
    hero.exclude_clips("b")
    drive(hero, 0.5)
    hero.exclude_clips("a")
    leans = np.arcsin(drive(hero, 1, rate=rate).bones[:, -1, 2] / 0.4)
    assert leans[rate // 10 - 1] == pytest.approx(0.25, abs=0.005)
    assert leans[-1] == pytest.approx(0.5, abs=1e-3)
    assert leans.max() < 0.501


@pytest.mark.parametrize("transition", TRANSITIONS)
def test_it_blends_back_from_a_cutscene(transition):
    hero = mm.Character(DB, transition=transition)
    drive(hero, 0.5)
    hero.blend_from(LEANS.sample("b", 0))
    heads = drive(hero, 1).bones[:, -1, 2]
    assert heads[0] == pytest.approx(0.4 * math.sin(0.5), abs=0.01)
    assert heads[-1] == pytest.approx(0, abs=1e-3)
    assert np.abs(np.diff(heads)).max() < 0.15 * HEAD_TRAVEL


def steady(velocity, facing=None, **settings):
    hero = mm.Character(DB, **settings)
    drive(hero, 2, velocity, facing)
    return drive(hero, 3, velocity, facing)


OFF = {"foot_lock": False, "rate_warping": False, "stride_warping": False, "orientation_warping": False}


@pytest.mark.parametrize(
    ("feature", "velocity"),
    [
        ("foot_lock", (0.2, 0, 1.0)),
        ("rate_warping", (0, 0, 1.6)),
        ("stride_warping", (0, 0, 0.95)),
        ("orientation_warping", (0.72, 0, 0.96)),
    ],
)
def test_each_feature_alone_takes_the_slide_out(feature, velocity):
    assert steady(velocity, 0, **OFF).slide > 0.2
    assert steady(velocity, 0, **OFF | {feature: True}).slide < 0.04


def test_orientation_warping_keeps_the_chest_to_the_front():
    hero = mm.Character(DB)
    drive(hero, 3, (0.85, 0, 0.85), facing=0)
    hips, chest = (2 * math.asin(hero.pose.bone_rotation(bone)[1]) for bone in ("hips", "head"))
    assert (hips, chest) == pytest.approx((math.pi / 4, 0), abs=0.01)


def test_legs_keep_their_length_and_their_knees_point_forward():
    hero = mm.Character(DB)
    for velocity in [(0, 0, 2.5), (-2, 0, -1), (0, 0, 0), (1, 0, 0)]:
        for _ in range(80):
            hero.update(1 / 60, velocity)
            hip, knee, ankle = (
                np.array(hero.bone_position(f"left_{part}")) for part in ("thigh", "knee", "foot")
            )
            assert (math.dist(hip, knee), math.dist(knee, ankle)) == pytest.approx((0.45, 0.45), abs=1e-4)
            assert hero.pose.transforms[walker.RIG.roles["left_knee"]][0][0] > 0.04


def test_turning_with_no_turn_clip_steps_the_feet_round():
    hero = mm.Character(DB)
    run = drive(hero, 4, facing=3.0)
    assert run.slide < 0.03
    assert run.bones[:, :2, 1].max() > 0.03
    assert hero.pose.bone_position("left_toe") == pytest.approx((0.1, 0, 0.15), abs=0.12)


@pytest.mark.parametrize("rise", [0.3, -0.3])
@pytest.mark.parametrize("stairs", [False, True])
def test_planted_toes_rest_on_slopes_and_stairs(rise, stairs):
    def ground(_, z):
        return rise * (math.floor(z / 0.5) * 0.5 if stairs else z)

    def heights(**settings):
        hero = mm.Character(DB, ground=ground, **settings)
        drive(hero, 1, WALK)
        toes = drive(hero, 6, WALK).bones[:, 0]
        planted = np.linalg.norm(np.diff(toes[:, ::2], axis=0), axis=1) < 1e-3
        # A toe may hang over the edge of the stair that its heel is on.
        floors = [max(ground(x, z), ground(x, z - 0.15 * stairs)) for x, _, z in toes[1:][planted]]
        return np.abs(toes[1:, 1][planted] - floors)

    assert np.percentile(heights(), 80) < 0.015
    assert np.percentile(heights(ground_placement=False), 80) > 0.06
