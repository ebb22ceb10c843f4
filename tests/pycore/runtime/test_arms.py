"""Aiming, held hands, and layers that are dimmed or interrupted."""

import math

import numpy as np
import pytest

import motion_match as mm
from tests import stuntman

DT = 1 / 60


def play(hero, seconds, velocity=(0, 0, 0), facing=None):
    for _ in range(round(seconds / DT)):
        hero.update(DT, velocity, facing)
    return hero


def aiming():
    hero = mm.Character(stuntman.database())
    assert hero.play_action("aim")
    return play(hero, 0.6)


def barrel(hero):
    """The mannequin aims with its right arm straight."""
    line = np.subtract(hero.bone_position("right_hand"), hero.bone_position("RightUpperArm"))
    return line / np.linalg.norm(line)


@pytest.mark.parametrize("velocity", [(0, 0, 0), (0, 0, 1.4), (1.2, 0, 0), (0, 0, 4)])
@pytest.mark.parametrize(("yaw", "pitch"), [(1.2, 0), (-0.9, 0.7), (0.2, -0.9)])
def test_the_arms_turn_to_the_aim_whatever_the_legs_do(velocity, yaw, pitch):
    hero = aiming()
    x, y, z = barrel(hero)
    y, z = y * math.cos(pitch) + z * math.sin(pitch), z * math.cos(pitch) - y * math.sin(pitch)
    wanted = x * math.cos(yaw) + z * math.sin(yaw), y, z * math.cos(yaw) - x * math.sin(yaw)
    hero.aim((math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)))
    play(hero, 1, velocity, 0)
    errors = [math.acos(min(barrel(play(hero, DT, velocity, 0)) @ wanted, 1)) for _ in range(60)]
    assert math.degrees(max(errors)) < 4


def test_a_hand_stays_on_a_point_and_goes_back():
    hero, twin = (play(mm.Character(stuntman.database(), seed=1), 0.2) for _ in range(2))
    lever = (0.3, 1.3, 0.35)
    assert hero.hold_hand("left", lever)
    path = [play(hero, DT).bone_position("left_hand") for _ in range(60)]
    assert path[-1] == pytest.approx(lever, abs=0.002)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 0.12
    hero.release_hand("left")
    assert play(hero, 1).bone_position("left_hand") == pytest.approx(
        play(twin, 2).bone_position("left_hand"), abs=1e-4
    )


def test_a_hand_follows_a_grip_that_the_other_carries():
    hero = aiming()
    assert hero.hold_hand("left", (0, 0, 0), bone="right_hand")
    hero.aim((0.5, 0.3, 1))
    play(hero, 1, (0, 0, 1.4))
    gaps = [
        math.dist(*map(play(hero, DT, (0, 0, 1.4)).bone_position, ("left_hand", "right_hand")))
        for _ in range(40)
    ]
    assert max(gaps) < 0.02


@pytest.mark.parametrize(("point", "reason"), [((0, 1, 3), "reach"), ((0, math.inf, 0), "not finite")])
def test_a_bad_grip_is_refused(point, reason):
    hero = aiming()
    assert reason in hero.hold_hand("left", point).reason
    assert np.isfinite(play(hero, 0.2).bone_position("left_hand")).all()


def test_a_hand_lets_go_of_what_it_walks_away_from():
    hero = play(mm.Character(stuntman.database()), 0.2)
    assert hero.hold_hand("right", (-0.3, 1.2, 0.3))
    play(hero, 3, (0, 0, 1.4))
    assert hero.bone_position("right_hand")[1] < 1.05


def test_a_layers_weight_can_change_while_it_plays():
    hero, heights = aiming(), []
    for weight in (1, 0.5, 0):
        hero.set_layer_weight("upper_body", weight)
        heights.append(play(hero, DT).bone_position("right_hand")[1])
    plain = play(mm.Character(stuntman.database()), 0.65).bone_position("right_hand")[1]
    assert heights[0] > heights[1] + 0.1 > heights[2] + 0.2
    assert heights[2] == pytest.approx(plain, abs=0.02)


@pytest.mark.parametrize("released", [False, True])
def test_a_held_action_resumes_after_a_hit_unless_it_was_released(released):
    hero = aiming()
    assert hero.play_action("hit")
    play(hero, 0.1)
    assert not hero.actions.get("upper_body")
    if released:
        hero.release_action("aim")
    assert play(hero, 2).actions.get("upper_body") == (None if released else "aim")
