"""Paired moves, getting up, walls, and following another player."""

import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from tests import stuntman
from tests.pycore.runtime.driving import drive

DT = 1 / 60


def standing(position=(0, 0, 0), yaw=0.0, **options):
    hero = mm.Character(stuntman.database(), **options)
    hero.reset(position, yaw)
    hero.update(DT)
    return hero


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.floats(0.6, 2.2), st.floats(-3, 3), st.floats(-3, 3))
def test_two_characters_meet_and_shake_hands_in_step(distance, bearing, yaw):
    pair = standing(), standing((distance * math.sin(bearing), 0, distance * math.cos(bearing)), yaw)
    assert pair[0].play_pair("handshake", pair[1])
    gaps = []
    while pair[0].action:
        for hero in pair:
            hero.update(DT)
        assert pair[0].action == pair[1].action
        assert not pair[0].action or pair[0].time == pair[1].time
        gaps.append(math.dist(*(hero.bone_position("right_hand") for hero in pair)))
    assert np.count_nonzero(np.array(gaps) < 0.25) * DT > 0.5
    assert abs(math.remainder(pair[0].yaw - pair[1].yaw, math.tau)) == pytest.approx(math.pi, abs=0.03)


def test_a_pair_is_refused_whole_and_is_cut_whole():
    hero, near, far = standing(), standing((0, 0, 1.2), 3), standing((0, 0, 20))
    assert "out of reach" in hero.play_pair("handshake", far).reason
    near.play_action("hit")
    assert "the other character" in hero.play_pair("handshake", near).reason
    assert not hero.action
    near.cancel_action()
    assert hero.play_pair("handshake", near)
    near.play_action("hit")
    hero.update(DT)
    assert not hero.action


@pytest.mark.parametrize("clip", ["GetUpFront", "GetUpBack"])
@pytest.mark.parametrize("turn", [0, 2.0])
def test_it_gets_up_with_the_clip_that_fits_from_where_it_lies(clip, turn):
    hero = standing((3, 0, 1), 0.5)
    lying = hero.database.sample(clip, 0)._seen_from((0.4, 0, -0.2), turn)
    bones = ("head", "hips", "left_foot")
    before = [mm.runtime.pose.in_world(hero.position, hero.yaw, lying.bone_position(bone)) for bone in bones]
    assert hero.get_up("get_up", lying)
    assert hero.clip == clip
    for _ in range(6):
        hero.update(DT)
    assert np.array([hero.bone_position(bone) for bone in bones]) == pytest.approx(np.array(before), abs=0.1)
    drive(hero, 2.5)
    assert hero.bone_position("head")[1] > 1.4


def test_it_slows_before_a_wall_that_it_sees():
    def arrival(sees):
        hero = standing(collide=lambda _, end: (*end[:2], min(end[2], 8)), sees_obstacles=sees)
        run = drive(hero, 5, (0, 0, 4))
        assert run.positions[-1, 2] > 7.8
        return run.speeds[np.argmax(run.positions[:, 2] > 7.8) - 1], run.clips[-1]

    assert arrival(False)[0] > 3.5
    assert arrival(True)[0] < 1.5
    assert arrival(True)[1] == "Idle"


def test_it_turns_along_a_wall_that_it_meets_at_a_slant():
    hero = standing(collide=lambda _, end: (*end[:2], min(end[2], 4)), sees_obstacles=True)
    run = drive(hero, 5, (2, 0, 2))
    assert run.yaws[np.argmax(run.positions[:, 2] > 3.9)] > 1.1
    assert run.yaws[-1] == pytest.approx(math.pi / 2, abs=0.1)


@pytest.mark.parametrize("rate", [10, 20])
@pytest.mark.parametrize("whole", [False, True])
def test_a_twin_walks_smoothly_after_late_and_lost_reports(rate, whole):
    hero, twin, chance, post = standing(), standing(), random.Random(1), []

    def step(frame):
        seconds = frame * DT
        hero.update(DT, (0, 0, 1.4) if seconds < 4 else (3.5, 0, 0) if seconds < 7 else (0, 0, 0))
        if frame % (60 // rate) == 0 and chance.random() > 0.1:
            post.append((frame + chance.randint(6, 8), hero.sync_state, hero.position))
        for due, report, position in post:
            if due == frame and whole:
                twin.sync_state = report
            elif due == frame:
                twin.follow_position(position)

    run = drive(twin, 9, each=step)
    assert len(hero.sync_state) <= 32
    assert twin.position == pytest.approx(hero.position, abs=0.08)
    assert run.speeds[120:230] == pytest.approx(1.4, abs=0.3)
    assert np.linalg.norm(np.diff(run.bones[60:240, :2, ::2], axis=0), axis=-1).min(axis=1).mean() / DT < 0.08
    assert run.clips[-1] == "Idle"


@pytest.mark.parametrize("seed", [19, 176, *range(8)])
def test_a_twin_that_hears_late_of_an_action_catches_up_with_no_jerk(seed):
    hero, twin = mm.Character(stuntman.database()), mm.Character(stuntman.database())
    chance, post, positions = random.Random(seed), [], []
    phase = chance.randrange(4)
    for frame in range(330):
        if frame == 150:
            assert hero.play_action("hit")
        hero.update(DT, (3, 0, 0) if frame < 60 else (0, 0, 0))
        if frame % 4 == phase and chance.random() > 0.1:
            post.append((frame + chance.randint(4, 8), hero.sync_state))
        for due, report in post:
            if due == frame:
                twin.sync_state = report
        twin.update(DT)
        positions.append(twin.position)
    assert np.abs(np.diff(positions, 2, axis=0)).max() / DT**2 < 3 * 9.81
    assert twin.position == pytest.approx(hero.position, abs=0.08)


def test_a_twin_plays_each_action_once_and_holds_what_is_held():
    hero, twin, events = standing(), standing(), []
    twin.on_event(events.append)
    for frame in range(360):
        if action := {10: "hit", 100: "hit", 200: "aim"}.get(frame):
            assert hero.play_action(action)
        if frame == 300:
            assert twin.actions.get("upper_body") == "aim"
            hero.release_action("aim")
        hero.update(DT)
        if frame % 6 == 0:
            twin.sync_state = hero.sync_state
        twin.update(DT)
    assert [event.name for event in events if event.kind == "action_started"] == ["hit", "hit", "aim"]
    assert not twin.actions.get("upper_body")


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.binary(min_size=29, max_size=29) | st.binary(max_size=40))
def test_no_report_breaks_the_pose(data):
    twin = standing()
    try:
        twin.sync_state = data
    except mm.MotionMatchError as error:
        assert "sync_state" in str(error)
    assert np.isfinite(drive(twin, 0.1).bones).all()
