import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from tests.pycore.runtime.fighter import DB

DT = 1 / 60


def sticks(count, seed=0):
    velocities = np.random.default_rng(seed).uniform(-2, 2, (count, 3))
    return (velocities * (1, 0, 1)).astype(np.float32)


def run(crowd, frames, seed=0):
    for frame in range(frames):
        crowd.update(DT, sticks(len(crowd), seed + frame // 40))
    return np.array(crowd.bones), np.array(crowd.positions), np.array(crowd.yaws)


@pytest.mark.parametrize("movement", ["controller", "root_motion"])
def test_each_member_is_exactly_a_character_with_its_seed(movement):
    crowd = mm.Crowd(DB, 5, seed=10, movement=movement)
    heroes = [mm.Character(DB, seed=10 + index, movement=movement) for index in range(5)]
    for frame in range(150):
        velocities = sticks(5, frame // 40)
        crowd.update(DT, velocities)
        for hero, velocity in zip(heroes, velocities, strict=True):
            hero.update(DT, velocity)
    for member, hero in zip(crowd, heroes, strict=True):
        assert (member.clip, member.time, member.position, member.yaw) == (
            hero.clip,
            hero.time,
            hero.position,
            hero.yaw,
        )
        assert member.bone_position("left_toe") == pytest.approx(hero.bone_position("left_toe"), abs=1e-5)
    assert np.asarray(crowd.positions) == pytest.approx(np.array([hero.position for hero in heroes]))


@settings(max_examples=10)
@given(st.integers(1, 400), st.integers(2, 5), st.integers(0, 20))
def test_the_number_of_threads_changes_nothing(count, threads, budget):
    alone, shared = (run(mm.Crowd(DB, count, threads=n, search_budget=budget), 60) for n in (1, threads))
    assert all(a.tobytes() == b.tobytes() for a, b in zip(alone, shared, strict=True))


def test_a_crowd_that_turns_at_once_spreads_its_searches_and_nobody_waits_for_ever():
    crowd, searches = mm.Crowd(DB, 200, search_budget=10), []
    for _ in range(50):
        crowd.update(DT, [(0, 0, 0.5)] * 200)
        searches.append(crowd.searches)
    assert set(searches) == {10}
    assert {member.clip for member in crowd} <= {"idle", "walk"}
    assert all(member.cost > 0 for member in crowd)


def test_levels_of_detail_move_alike_and_pose_less():
    places = [(0, 0, 0), (15, 0, 0), (50, 0, 0), (0, 0, 0)]
    full, cheap = mm.Crowd(DB, 4), mm.Crowd(DB, 4)
    cheap.set_detail((0, 0, 0), 10, 30, visible=[True, True, True, False])
    poses = []
    for crowd in (full, cheap):
        crowd.reset(places)
        for _ in range(121):
            crowd.update(DT, [(0, 0, 1.2)] * 4)
            poses.append(np.array(crowd.bones))
    assert np.array_equal(full.positions, cheap.positions)
    assert np.array_equal(np.array(full.bones)[0], np.array(cheap.bones)[0])
    assert np.diff(poses[-61:], axis=0).any(axis=(2, 3)).sum(axis=0).tolist() == [60, 60, 20, 0]
    assert {member.clip for member in cheap} == {"walk"}
    cheap.set_detail()
    cheap.update(DT)
    assert not np.array_equal(np.array(cheap.bones)[3], poses[-1][3])


def test_an_action_is_never_late_however_far_or_unseen():
    crowd, heard = mm.Crowd(DB, 3), [[], [], []]
    crowd.reset([(0, 0, 0), (50, 0, 0), (0, 0, 0)])
    crowd.set_detail((0, 0, 0), 10, 30, visible=[True, True, False])
    frames = []
    for member, own in zip(crowd, heard, strict=True):
        member.on_event(lambda event, own=own: event.name == "hit" and own.append(len(frames)))
        member.force("attack1")
    for frame in range(60):
        crowd.update(DT)
        frames.append(frame)
    assert len(heard[0]) == 1
    assert heard[1:] == [heard[0]] * 2


def test_a_member_has_its_own_actions_tags_settings_and_events():
    crowd, heard = mm.Crowd(DB, 100, threads=2), []
    crowd[-1].on_event(heard.append)
    crowd[-1].play_action("attack")
    crowd[1].set_tags(required="run")
    crowd[2].acceleration_halflife = 5
    crowd.braking_halflife = 1
    for _ in range(45):
        crowd.update(DT, [(0, 0, 1.2)] * 100)
    assert [crowd[index].clip for index in (0, 1, 2, 99)] == ["walk", "run", "idle", "attack1"]
    assert [event.name for event in heard] == ["attack", "trail", "hit", "trail"]
    assert (crowd[2].acceleration_halflife, crowd[2].braking_halflife, crowd[2].seed) == (5, 1, 2)


def test_a_member_can_be_saved_restored_and_reset():
    crowd = mm.Crowd(DB, 3)
    run(crowd, 50)
    saved, first = crowd[1].save(), run(crowd, 50, seed=5)
    crowd[1].reset((9, 0, 9), 1.0)
    assert (crowd.positions[1, 0], crowd.yaws[1]) == (9, 1)
    crowd[1].restore(saved)
    assert np.array_equal(run(crowd, 50, seed=5)[0][1], first[0][1])


def test_bodies_that_the_game_holds_back_stand():
    crowd = mm.Crowd(DB, 2)
    for frame in range(150):
        crowd.update(DT, [(0, 0, 1.2)] * 2, positions=[(0, 0, 0), (0, 0, 1.2 * DT * frame)])
    assert [member.clip for member in crowd] == ["idle", "walk"]


@pytest.mark.parametrize("movement", ["controller", "root_motion"])
@pytest.mark.parametrize("start", [0, 50_000])
def test_positions_that_are_fed_back_change_nothing(movement, start):
    free, fed = (mm.Crowd(DB, 5, movement=movement) for _ in range(2))
    for crowd in free, fed:
        crowd.reset([(start, 0, 0)] * 5)
    for frame in range(150):
        free.update(DT, sticks(5, frame // 40))
        fed.update(DT, sticks(5, frame // 40), positions=fed.positions)
    assert np.array_equal(fed.positions, free.positions)
    assert np.array_equal(fed.bones, free.bones)


def test_positions_that_are_corrected_climb_a_slope_and_stop_at_a_wall_until_it_opens():
    crowd, free, depths = mm.Crowd(DB, 2), mm.Crowd(DB, 1), []
    for frame in range(360):
        places = np.array(crowd.positions)
        places[0, 1] = 0.2 * places[0, 2]
        places[1, 2] = min(places[1, 2], 1 if frame < 240 else 9)
        crowd.update(DT, [(0, 0, 1.2)] * 2, positions=places)
        free.update(DT, [(0, 0, 1.2)])
        depths.append((crowd[1].position[2], crowd[1].clip))
    far = free[0].position[2]
    assert crowd[0].position == pytest.approx((0, 0.2 * far, far), abs=0.005)
    assert depths[200:240] == [(pytest.approx(1 + 1.2 * DT, abs=0.001), "idle")] * 40
    assert depths[-1] == (pytest.approx(1 + 2 * 1.2, abs=0.05), "walk")


@pytest.mark.parametrize("reads_them_back", [False, True])
def test_bodies_that_the_game_moves_by_their_velocities_are_where_it_puts_them(reads_them_back):
    crowd, places = mm.Crowd(DB, 5), np.zeros((5, 3))
    for frame in range(150):
        velocities = sticks(5, frame // 40)
        places += velocities * DT
        given = np.array(crowd.positions) + velocities * DT if reads_them_back else places
        crowd.update(DT, velocities, positions=given)
        assert np.asarray(crowd.positions) == pytest.approx(places, abs=0.001)


def test_two_threads_may_update_one_crowd():
    shared, plain, velocities = mm.Crowd(DB, 300, threads=2), mm.Crowd(DB, 300), sticks(300)
    callers = [
        threading.Thread(target=lambda crowd=crowd: [crowd.update(DT, velocities) for _ in range(20)])
        for crowd in (shared, shared, plain, plain)
    ]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    assert np.array_equal(shared.bones, plain.bones)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm.Crowd(DB, 0), "count is 0"),
        (lambda: mm.Crowd(DB, 2.5), "whole number"),
        (lambda: mm.Crowd(DB, 10**12), "to 1,000,000"),
        (lambda: mm.Crowd(DB, 2, threads=0), "threads is 0"),
        (lambda: mm.Crowd(DB, 2).update(DT, np.zeros((3, 2))), "velocities: expected 2 x 3.*3 x 2"),
        (lambda: mm.Crowd(DB, 2).update(DT, [(0, 0, 0), (0, np.nan, 0)]), r"velocities\[1\]\[1\] is NaN"),
        (lambda: mm.Crowd(DB, 2).update(-1, sticks(2)), "dt is -1"),
        (lambda: mm.Crowd(DB, 2).reset(sticks(2), [0]), "yaws: expected 2"),
        (lambda: mm.Crowd(DB, 2).set_detail(visible=[True]), "visible: expected 2"),
    ],
)
def test_counts_and_shapes_that_do_not_fit_are_named(call, message):
    with pytest.raises(mm.MotionMatchError, match=message):
        call()
