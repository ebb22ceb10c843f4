"""What one call leaves behind must not spoil the next."""

import math

import numpy as np
import pytest

import motion_match as mm
from tests import walker
from tests.pycore.runtime.driving import drive
from tests.pycore.runtime.fighter import DB


@pytest.mark.parametrize("movement", ["controller", "root_motion", "blend"])
def test_a_turntable_turns_a_character_and_its_planted_feet(movement):
    hero = mm.Character(DB, movement=movement)
    drive(hero, 0.5)
    x, y, z = hero.bone_position("left_toe")
    drive(hero, 3, each=lambda _: hero.carry((0, 0, 0), math.pi / 120))
    assert hero.yaw == pytest.approx(-math.pi / 2, abs=1e-3)
    assert hero.bone_position("left_toe") == pytest.approx((-z, y, x), abs=5e-3)


def test_root_motion_keeps_its_speed_through_a_change_of_context():
    hero = mm.Character(DB, movement="root_motion")
    hero.add_database("other", walker.database(*walker.gaits()))
    drive(hero, 3, (0, 0, 1.2))
    before, hero.context = hero.position, "other"
    hero.update(1 / 60, (0, 0, 1.2))
    assert math.dist(before, hero.position) * 60 == pytest.approx(1.2, abs=0.02)


def test_a_change_of_context_still_blends_from_a_pose_that_was_handed_over():
    hero = mm.Character(DB)
    hero.add_database("other", walker.database(*walker.gaits()))
    hero.blend_from(DB.sample("attack1", 0.5))
    head, hero.context = hero.bone_position("head"), "other"
    hero.update(1 / 60)
    assert math.dist(head, hero.bone_position("head")) < 0.02


@pytest.mark.parametrize("earlier", ["attack", "wave"])
def test_an_action_is_not_warped_to_the_target_of_an_earlier_one(earlier):
    hero = mm.Character(DB)
    hero.update(0.1)
    hero.play_action(earlier, target=(1, 0, 1))
    drive(hero, 0.85 if earlier == "attack" else 2)
    assert hero.play_action("lunge")
    assert np.abs(drive(hero, 1).positions[:, 0]).max() < 1e-4


@pytest.mark.parametrize(
    ("teleport", "way"), [(None, (1, 0)), ((0, 0, 0), (0, 1)), ((0, 0, 2), (0, 1)), ((1, 0, 4), (1, 0))]
)
def test_a_reset_rejoins_a_path_where_it_is_nearest(teleport, way):
    hero = mm.Character(DB)
    hero.follow_path([(0, 0, 1), (0, 0, 4), (9, 0, 4)])
    drive(hero, 5)
    hero.reset(teleport)
    positions = drive(hero, 0.7).positions
    moved = (positions[-1] - positions[0])[::2]
    assert moved / np.linalg.norm(moved) == pytest.approx(way, abs=0.05)


def test_a_jump_leaves_no_vertical_speed_behind():
    air = [walker.take(tag, tags=[tag]) for tag in ("jump", "fall")]
    hero = mm.Character(walker.database(*walker.gaits(), *air))
    drive(hero, 0.5, each=lambda frame: {"position": (0, frame * 0.05, 0), "airborne": True})
    assert hero.clip == "jump"
    hero.reset((0, 0, 0))
    assert "jump" not in drive(hero, 0.5, each=lambda _: {"airborne": True}).clips


def test_a_trajectory_moves_whatever_the_movement_setting():
    plain, other = mm.Trajectory(), mm.Trajectory()
    other.movement = "root_motion"
    for trajectory in (plain, other):
        trajectory.update(1, (0, 0, 1))
    assert other.position == plain.position != (0, 0, 0)


def test_a_layer_blends_out_across_a_change_of_context():
    hero = mm.Character(DB)
    hero.add_database("other", walker.database(*walker.gaits()))
    upright = hero.bone_position("head")
    hero.play_action("wave")
    heads = [drive(hero, 0.5).bones[-1, -1]]
    hero.context = "other"
    heads += [*drive(hero, 1).bones[:, -1]]
    assert math.dist(heads[0], upright) > 0.05
    assert np.linalg.norm(np.diff(heads, axis=0), axis=1).max() < 0.015
    assert heads[-1] == pytest.approx(upright, abs=1e-3)
