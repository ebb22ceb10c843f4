import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match.baker.takes.take import TagRange
from motion_match.runtime.schema import Channel, Schema
from motion_match.runtime.settings import SETTINGS
from tests import walker
from tests.pycore.runtime.driving import drive

DB = walker.database(*walker.gaits())
WALK = (0, 0, 1.2)
MODES = SETTINGS["movement"].choices
NO_WARPS = {"rate_warping": False, "stride_warping": False, "orientation_warping": False}


@pytest.mark.parametrize("movement", MODES)
def test_in_place_idle_walk_and_run_are_each_chosen_at_their_speed(movement):
    hero = mm.Character(DB, movement=movement)
    assert hero.clip == "idle"
    for speed, clip in [(0, "idle"), (1.2, "walk"), (3, "run"), (1.3, "walk"), (0, "idle")]:
        assert set(drive(hero, 2.5, (speed, 0, 0)).clips[-60:]) == {clip}
        assert hero.velocity == pytest.approx((speed, 0, 0), abs=0.03)


@pytest.mark.parametrize("movement", MODES)
def test_it_leaves_idle_for_each_of_eight_short_strafes(movement):
    ways = {f"strafe{i}": (math.sin(i * math.tau / 8), 0, math.cos(i * math.tau / 8)) for i in range(8)}
    db = walker.database(
        walker.take("idle", cycles=10), *(walker.take(name, way) for name, way in ways.items())
    )
    for name, way in ways.items():
        assert drive(mm.Character(db, movement=movement), 1.5, way, facing=(0, 0, 1)).clips[-1] == name


@pytest.mark.parametrize("rate", [30, 60, 144])
@pytest.mark.parametrize("movement", MODES)
def test_four_quarter_turns_make_a_whole_one(rate, movement):
    hero = mm.Character(DB, movement=movement)
    yaws = [drive(hero, 2, facing=turn * math.pi / 2, rate=rate).yaws for turn in (1, 2, 3, 4)]
    assert np.unwrap(np.concatenate(yaws))[-1] == pytest.approx(math.tau, abs=0.005)


def test_root_motion_travels_evenly_and_straight_through_switches_seams_and_ends():
    db = walker.database(walker.take("a", WALK), walker.take("b", WALK, loop=False))
    hero = mm.Character(db, movement="root_motion", **NO_WARPS)
    drive(hero, 2, WALK)
    before = hero.switches
    run = drive(hero, 8, WALK, each=lambda frame: hero.exclude_clips("ab"[frame // 110 % 2]))
    assert hero.switches > before + 4
    assert run.speeds == pytest.approx(1.2, abs=1e-3)
    assert np.ptp(run.positions[:, 0]) < 1e-4


def test_from_walk_to_run_the_root_speeds_up_with_the_pose():
    hero = mm.Character(DB, movement="root_motion", lean=0, **NO_WARPS)
    drive(hero, 3, WALK)
    run = drive(hero, 2, (0, 0, 3))
    lean = (run.bones[1:, -1, 2] - run.positions[1:, 2]) / (0.4 * math.sin(0.3))
    assert (run.speeds - 1.2) / 1.8 == pytest.approx(lean, abs=0.08)
    assert run.speeds[-1] == pytest.approx(3, abs=0.01)


def test_the_blend_mode_stays_within_its_distance_and_angle_of_the_steering():
    hero = mm.Character(DB, movement="blend", max_distance=0.05, max_angle=0.1, **NO_WARPS)
    steering, gaps = mm.Trajectory(), []
    for velocity in [(0, 0, 1.9), (-1, 0, -1), (0, 0, 0)]:
        for _ in range(90):
            hero.update(1 / 60, velocity)
            steering.update(1 / 60, velocity)
            gaps.append((math.dist(hero.position, steering.position), abs(hero.yaw - steering.yaw)))
    assert np.max(gaps, axis=0) == pytest.approx((0.05, 0.1), abs=1e-3)


@pytest.mark.parametrize("movement", MODES)
def test_at_a_wall_it_stands_and_walks_on_when_the_wall_goes(movement):
    wall = [2.0]
    hero = mm.Character(DB, movement=movement, collide=lambda _, to: (to[0], to[1], min(to[2], wall[0])))
    assert set(drive(hero, 5, WALK).clips[-150:]) == {"idle"}
    assert drive(hero, 2, (1.2, 0, 1.2)).clips[-1] == "walk"
    wall[0] = math.inf
    assert drive(hero, 2, WALK).speeds[-1] == pytest.approx(1.2, abs=0.03)


@pytest.mark.parametrize("rate", [30, 144])
def test_it_follows_a_game_s_own_controller(rate):
    hero = mm.Character(DB)
    run = drive(hero, 4, (0, 0, 3), rate=rate, each=lambda frame: {"position": (0, 0, 1.2 * frame / rate)})
    assert set(run.clips[-rate:]) == {"walk"}
    stuck = hero.position
    assert drive(hero, 2, (0, 0, 3), rate=rate, each=lambda _: {"position": stuck}).clips[-1] == "idle"


def test_a_platform_carries_it_with_no_walking():
    hero = mm.Character(DB)
    run = drive(hero, 2, each=lambda _: hero.carry((0.03, 0.01, 0)))
    assert set(run.clips) == {"idle"}
    assert hero.position == pytest.approx((3.6, 1.2, 0), abs=1e-4)
    assert np.ptp(run.bones[:, 0] - run.positions, axis=0).max() < 1e-4


@pytest.mark.parametrize("movement", MODES)
def test_it_follows_a_path_and_stops_at_its_end(movement):
    hero = mm.Character(DB, movement=movement)
    hero.follow_path([(0, 0, 3), (3, 0, 3)], speed=1.2)
    run = drive(hero, 8)
    assert np.minimum(abs(run.positions[:, 0]), abs(run.positions[:, 2] - 3)).max() < 0.4
    near = 0.15 if movement == "root_motion" else 0.1  # These clips have no stop to end on.
    assert (hero.position, hero.clip) == (pytest.approx((3, 0, 3), abs=near), "idle")


def test_it_jumps_falls_and_lands():
    flight = [walker.take(name, loop=name == "fall", tags=[name]) for name in ("jump", "fall", "land")]
    hero = mm.Character(walker.database(*walker.gaits(), *flight, contexts=["jump", "fall", "land"]))

    def body(frame):
        height = 6 * frame / 60 - 4 * (frame / 60) ** 2
        return {"position": (0, max(height, 0), 0), "airborne": height > 0}

    assert list(dict.fromkeys(drive(hero, 3.5, each=body).clips)) == ["idle", "jump", "fall", "land"]
    assert hero.clip == "idle"


def test_state_rules_keep_stops_for_braking_and_spot_turns_for_turning():
    lures = [
        walker.take("stop", (0, 0, 0.6), tags=["stop"], cost_bias=-3),
        walker.take("spin", turn=1.5, tags=["turn_in_place"], cost_bias=-3),
    ]
    db = walker.database(*walker.gaits(), *lures)
    assert drive(mm.Character(db, state_rules=False), 2, (0, 0, 0.6)).clips[-1] == "stop"
    assert not {"stop", "spin"} & set(drive(mm.Character(db), 2, (0, 0, 0.6)).clips)
    assert "spin" in drive(mm.Character(db), 1, facing=1.5).clips
    hero = mm.Character(db)
    drive(hero, 2, WALK)
    assert "stop" in drive(hero, 1).clips


def test_idle_variants_are_seeded_and_neither_repeat_nor_flicker():
    db = walker.database(*(walker.take(f"idle{i}", tags=["idle"], lean=i / 100) for i in range(4)))

    def spells(seed):
        clips = drive(mm.Character(db, seed=seed, idle_variant_interval=2), 60, rate=10).clips
        starts = [i for i in range(1, len(clips)) if clips[i] != clips[i - 1]]
        return [clips[i] for i in starts], np.diff(starts) / 10

    order, lengths = spells(1)
    assert len(set(order)) == 4
    assert all(len(set(order[i : i + 3])) == 3 for i in range(len(order) - 2))
    assert lengths.min() >= 2
    assert order == spells(1)[0] != spells(2)[0]


def test_a_context_routes_to_another_database_with_a_blend():
    hero = mm.Character(DB)
    hero.add_database("injured", walker.database(walker.take("limp", WALK, lean=0.6)))
    drive(hero, 2, WALK)
    run = drive(hero, 2, WALK, each=lambda frame: setattr(hero, "context", "injured" if frame > 9 else ""))
    assert (run.clips[9], run.clips[10]) == ("walk", "limp")
    assert run.accelerations[:, -1].max() < 70
    with pytest.raises(mm.MotionMatchError, match='Did you mean "injured"'):
        hero.context = "injurd"


def test_a_new_context_names_no_clip_before_it_has_chosen_one():
    hero = mm.Character(DB)
    hero.add_database("injured", walker.database(walker.take("limp", WALK, lean=0.6)))
    drive(hero, 2, WALK)
    shown = hero.clip, hero.time
    hero.context = "injured"
    assert (hero.clip, hero.time) == shown
    hero.update(1 / 60, WALK)
    assert hero.clip == "limp"


def test_user_channels_and_the_past_reach_the_query():
    extra = (Channel("mood", "user", 50), Channel("past", "trajectory_position", time=-0.7, axes="xz"))
    schema = Schema("moody", walker.LOCOMOTION.channels + extra)
    glad = walker.take("glad", WALK, user_channels={"mood": np.ones((29, 1))})
    hero = mm.Character(walker.database(*walker.gaits(), glad, schema=schema))
    assert drive(hero, 3, (1.2, 0, 0)).clips[-1] == "walk"
    assert hero.cost < 0.5
    hero.set_user_channel("mood", 1)
    assert drive(hero, 1, (1.2, 0, 0)).clips[-1] == "glad"


def test_a_reset_stands_it_at_its_new_place():
    hero = mm.Character(DB)
    drive(hero, 2, (3, 0, 0))
    hero.reset((10_000, 0, -10_000), yaw=1.0)
    run = drive(hero, 1)
    assert (set(run.clips), hero.position, hero.yaw) == ({"idle"}, (10_000, 0, -10_000), 1.0)
    assert np.ptp(run.bones, axis=0).max() < 1e-4


def test_updates_with_no_time_change_nothing():
    plain, padded = mm.Character(DB), mm.Character(DB)
    assert np.array_equal(
        drive(plain, 2, WALK).bones, drive(padded, 2, WALK, each=lambda _: padded.update(0, (5, 0, 0))).bones
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda hero: hero.update(math.nan), "dt is nan"),
        (lambda hero: hero.update(-1), "dt is -1"),
        (lambda hero: hero.update(0.1, (0, math.nan, 0)), "velocity is"),
        (lambda hero: hero.update(0.1, (0, 1)), "three finite numbers"),
        (lambda hero: hero.update(0.1, WALK, (math.inf, 0, 0)), "facing is"),
        (lambda hero: hero.exclude_clips("wlak"), 'Did you mean "walk"'),
        (lambda hero: setattr(hero, "movement", "rootmotion"), 'Did you mean "root_motion"'),
        (lambda hero: setattr(hero, "foot_lok", False), 'Did you mean "foot_lock"'),
        (lambda hero: setattr(hero, "turn_rate", 0), "turn_rate is 0"),
        (lambda _: mm.Character(DB, footlock=True), 'Did you mean "foot_lock"'),
        (lambda _: mm.Character("hero.mmdb"), "not a database"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, message):
    hero = mm.Character(DB)
    with pytest.raises(mm.MotionMatchError, match=message):
        call(hero)
    assert np.array_equal(drive(hero, 0.5, WALK).bones, drive(mm.Character(DB), 0.5, WALK).bones)


def any_value(setting):
    if setting.choices:
        return st.sampled_from(setting.choices)
    if isinstance(setting.default, bool):
        return st.booleans()
    numbers = st.integers if isinstance(setting.default, int) else st.floats
    return numbers(setting.low, setting.high)


@settings(max_examples=150)
@given(
    st.fixed_dictionaries({}, optional={name: any_value(setting) for name, setting in SETTINGS.items()}),
    st.lists(
        st.tuples(st.floats(0, 10) | st.floats(0, 0.05), st.floats(-50, 50), st.floats(-50, 50)), max_size=40
    ),
)
def test_poses_stay_finite_under_any_settings_and_steps(values, steps):
    hero = mm.Character(DB, **values)
    hero.reset((10_000, 0, 10_000))
    for dt, x, z in steps:
        hero.update(dt, (x, 0, z))
        assert np.isfinite([*hero.position, hero.yaw, *hero.velocity, *hero.bone_position("left_toe")]).all()


def test_it_rests_in_a_long_pause_and_not_round_and_round_a_short_one():
    short = walker.take("short", cycles=2, loop=False, tags=[TagRange("idle", 0, 0.4)], cost_bias=-1)
    db = walker.database(short, walker.take("long", cycles=5, loop=False, tags=["idle"]))
    hero = mm.Character(db)
    assert set(drive(hero, 12).clips) == {"long"}
    assert hero.switches < 10


def test_characters_with_the_default_seed_stand_out_of_step_and_repeatably():
    def breathing():
        heroes = [mm.Character(DB) for _ in range(6)]
        for index, hero in enumerate(heroes):
            hero.reset((index % 3, 0, index // 3))
        return [hero.time for hero in heroes]

    assert len({round(time, 3) for time in breathing()}) == 6
    assert breathing() == breathing()


def test_a_body_that_was_put_somewhere_else_is_not_launched():
    hero = mm.Character(DB)
    hero.update(1 / 60, position=(0, 0, 0))
    hero.update(1 / 60, position=(1, 0, 0))
    for _ in range(60):
        hero.update(1 / 60)
    assert hero.position == pytest.approx((1, 0, 0), abs=0.01)
