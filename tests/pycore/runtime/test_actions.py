import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from motion_match.baker.takes.actions import Action, Cancel, Layer, Move
from motion_match.baker.takes.take import Event
from tests import walker
from tests.pycore.runtime.driving import drive
from tests.pycore.runtime.fighter import ACTIONS, DB, SIDES, TAKES, gesture

WALK = (0, 0, 1.2)
LOCOMOTION = {"idle", "walk", "run"}


def listening(db=DB, **settings):
    hero, heard = mm.Character(db, **settings), []
    hero.on_event(heard.append)
    return hero, heard


def story(heard):
    return [(event.name, event.kind, event.clip) for event in heard if event.clip not in LOCOMOTION]


def blow(clip, *tail):
    return [("attack", "action_started", clip), ("trail", "begin", clip), ("hit", "instant", clip), *tail]


def test_a_listener_that_is_stopped_hears_no_more_and_leaves_no_backlog():
    hero, first, second = mm.Character(DB), [], []
    stop = hero.on_event(first.append)
    hero.play_action("attack")
    stop()
    drive(hero, 3, (0, 0, 0))
    hero.on_event(second.append)
    hero.play_action("attack")
    assert [event.kind for event in first] == [event.kind for event in second] == ["action_started"]


def test_an_action_plays_in_order_and_then_matches_back():
    hero, heard = listening()
    drive(hero, 1)
    assert hero.play_action("attack").outcome == "started"
    times = []
    clips = drive(hero, 1.5, each=lambda _: times.append(hero.time)).clips
    assert clips == ["attack1"] * 60 + ["idle"] * 30
    assert times[:60] == pytest.approx(np.arange(60) / 60, abs=1e-5)
    ending = [("trail", "end"), ("done", "instant"), ("attack", "action_ended")]
    assert story(heard) == blow("attack1", *((*event, "attack1") for event in ending))
    assert hero.action is None


def test_action_clips_never_play_unasked():
    hero = mm.Character(DB)
    assert {*drive(hero, 3, (2, 0, 0), facing=0).clips, *drive(hero, 2).clips} <= LOCOMOTION


def test_a_character_that_is_asked_to_move_leaves_once_it_may():
    hero = mm.Character(DB)
    hero.play_action("attack")
    assert drive(hero, 2, WALK).clips.count("attack1") == 54


@pytest.mark.parametrize(
    ("seconds", "action", "outcome"),
    [
        (0.2, "attack", "protected"),
        (0.35, "attack", "queued"),
        (0.7, "attack", "started"),
        (0.4, "dodge", "protected"),
        (0.55, "dodge", "started"),
        (0.55, "block", "outranked"),
        (0.55, "wave", "outranked"),
        (0.85, "block", "started"),
        (0.1, "hit", "started"),
        (0.1, "flinch", "started"),
    ],
)
def test_priorities_and_windows_say_what_may_interrupt(seconds, action, outcome):
    hero = mm.Character(DB)
    hero.play_action("attack")
    drive(hero, seconds)
    result = hero.play_action(action)
    assert result.outcome == outcome
    assert bool(result) == (result.reason == "") == (outcome in ("started", "queued"))
    assert hero.action == (action if result and action != "flinch" else "attack")


@pytest.mark.parametrize("rate", [6, 30, 60, 144])
def test_a_fight_tells_the_same_story_at_any_frame_rate(rate):
    hero, heard = listening()
    for action, wait in [("attack", 1 / 3), ("attack", 2 / 3), ("attack", 1 / 2), ("hit", 3 / 2)]:
        assert hero.play_action(action)
        drive(hero, wait, rate=rate)
    chained = [[("trail", "end", clip), ("attack", "action_ended", clip)] for clip in ("attack1", "attack2")]
    cut = [("trail", "end", "attack3"), ("attack", "action_cut", "attack3")]
    assert story(heard) == [
        *blow("attack1", *chained[0]),
        *blow("attack2", *chained[1]),
        *blow("attack3")[:2],
        *cut,
        ("hit", "action_started", "hit_front"),
        ("hit", "action_ended", "hit_front"),
    ]


def test_a_held_action_enters_loops_and_leaves():
    hero, heard = listening()
    hero.play_action("block")
    clips = drive(hero, 3.5, WALK).clips
    assert hero.play_action("block").outcome == "held"
    hero.release_action("block")
    clips += drive(hero, 1.5).clips
    assert list(dict.fromkeys(clips)) == ["raise", "guard", "lower", "idle"]
    assert [kind for name, kind, _ in story(heard) if name == "shield"] == ["begin", "end"] * 3
    assert [kind for name, kind, _ in story(heard) if name == "block"] == ["action_started", "action_ended"]


@given(st.floats(-math.pi, math.pi), st.floats(-3, 3))
def test_a_dodge_goes_the_way_asked_without_turning(direction, yaw):
    hero = mm.Character(DB)
    hero.reset(yaw=yaw)
    hero.play_action("dodge", direction)
    drive(hero, 1, rate=20)
    assert hero.position == pytest.approx((2 * math.sin(direction), 0, 2 * math.cos(direction)), abs=0.01)
    assert hero.yaw == pytest.approx(yaw, abs=1e-4)


@pytest.mark.parametrize("side", SIDES)
def test_a_reaction_fits_the_side_that_the_hit_came_from(side):
    hero = mm.Character(DB)
    hero.reset(yaw=1)
    hero.play_action("hit", 1 + SIDES[side] + 0.6)
    assert hero.clip == f"hit_{side}"
    assert drive(hero, 1).yaws == pytest.approx(1)


def test_an_action_with_no_direction_of_its_own_turns_to_the_one_asked():
    hero = mm.Character(DB)
    hero.play_action("attack", (1, 0, 0))
    assert drive(hero, 2).yaws[[24, -1]] == pytest.approx(math.pi / 2, abs=1e-4)


def test_an_action_is_entered_where_its_window_best_fits_the_pose():
    stride = walker.take("strike", WALK, loop=False)
    db = walker.database(
        *walker.gaits(), stride, actions=[Action("strike", (Move("strike", entry=(0.2, 0.6)),))]
    )
    for time, expected in [(0.4, 0.4), (0.12, 0.2), (0.63, 0.6)]:
        hero = mm.Character(db, blend_halflife=0, rate_warping=False)
        hero.force("walk", time - 0.05)
        drive(hero, 0.05, WALK)
        hero.play_action("strike")
        assert hero.time == pytest.approx(expected, abs=0.035)
    hero.cancel_action()
    hero.exclude_clips("strike")
    assert hero.play_action("strike").outcome == "no_clip"


def test_a_server_can_force_a_clip_and_a_time():
    hero, heard = listening()
    hero.play_action("hit")
    hero.force("attack2", 0.3)
    drive(hero, 0.2)
    assert (hero.action, hero.clip, hero.time) == ("attack", "attack2", pytest.approx(0.5))
    assert story(heard)[2:] == blow("attack2")
    hero.force("run", 0.1)
    hero.update(0.05)
    assert (hero.action, hero.clip, hero.time) == (None, "run", pytest.approx(0.15, abs=1e-3))


@given(st.lists(st.floats(0, 0.05) | st.floats(0, 10), max_size=30))
def test_events_of_a_loop_fire_once_a_cycle_however_time_is_cut(steps):
    hero, heard = listening()
    hero.force("idle", 0)
    for dt in steps:
        hero.update(dt)
    laps = round(sum(steps) - hero.time)
    whole = [("breath", "instant"), ("sigh", "begin"), ("sigh", "end")]
    expected = whole * laps + [
        event for event, time in zip(whole, (0, 0.25, 0.75), strict=True) if time < hero.time
    ]
    assert [(event.name, event.kind) for event in heard] == expected


@pytest.mark.parametrize("transition", ["inertialization", "crossfade"])
def test_footsteps_alternate_at_the_pace_of_the_walk(transition):
    hero, heard = listening(transition=transition)
    drive(hero, 2, WALK)
    heard.clear()
    drive(hero, 10 * walker.cycle_time(WALK), WALK)
    assert Counter(event.name for event in heard) == {"footstep_left": 10, "footstep_right": 10}
    assert all(a.name != b.name for a, b in pairwise(heard))


def test_a_listener_may_ask_for_another_action():
    hero, heard = listening()
    hero.on_event(lambda event: event[:2] == ("hit", "instant") and hero.play_action("hit"))
    hero.play_action("attack")
    drive(hero, 0.5)
    assert [kind for _, kind, _ in story(heard)[2:]] == ["instant", "end", "action_cut", "action_started"]


def bows(hero):
    return [2 * math.asin(rotation[0]) for rotation, _ in hero.pose.transforms[1:3]]


def test_an_override_layer_has_a_soft_edge_and_leaves_the_legs_matching():
    plain, waving = mm.Character(DB), mm.Character(DB)
    for hero in (plain, waving):
        drive(hero, 2, WALK)
    waving.play_action("wave")
    runs = [drive(hero, 0.5, WALK) for hero in (plain, waving)]
    assert (waving.actions, waving.clip) == ({"upper": "wave"}, "walk")
    assert np.array_equal(runs[0].bones[:, :4], runs[1].bones[:, :4])
    assert bows(waving) == pytest.approx([0.2, 0.4], abs=0.005)
    waving.cancel_action("wave")
    assert drive(waving, 1, WALK).accelerations[:, -1].max() < 40
    assert bows(waving) == pytest.approx([0, 0], abs=1e-4)


def test_a_flinch_adds_to_anything():
    hero = mm.Character(DB)
    hero.play_action("attack")
    hero.play_action("flinch")
    drive(hero, 0.5)
    assert bows(hero) == pytest.approx([0.4, 0.2], abs=0.005)


def test_it_looks_aside_and_back():
    hero = mm.Character(DB)
    for direction, expected in [((1, 1, 1), np.ones(3) / math.sqrt(3)), (None, (0, 0, 1))]:
        hero.look(direction)
        drive(hero, 2)
        front = walker.quaternions.rotate(np.array(hero.pose.bone_rotation("head")), np.array([0, 0, 1.0]))
        assert front == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("rate", [30, 60, 150])
@pytest.mark.parametrize("drift", [0, 1.0])
def test_warping_lands_on_a_target_even_a_moving_one(rate, drift):
    hero = mm.Character(DB)
    drive(hero, 1, WALK)
    start = np.add(hero.position, (0.8, 0, 1.7))
    hero.play_action("lunge")
    run = drive(
        hero,
        0.6,
        rate=rate,
        each=lambda frame: hero.set_warp_target(np.add(start, (drift * frame / rate, 0, 0)), 0.9),
    )
    assert hero.position == pytest.approx(np.add(start, (drift * 0.6, 0, 0)), abs=0.005)
    assert hero.yaw == pytest.approx(0.9, abs=0.005)
    assert np.abs(np.diff(run.speeds)).max() * rate < 60


def test_warping_keeps_to_its_limit_and_forgets_the_target_afterward():
    hero = mm.Character(DB)
    for target, expected in [((0, 0, 50), 3.5), (None, 5)]:
        hero.play_action("lunge", target=target)
        drive(hero, 1.5)
        assert hero.position[2] == pytest.approx(expected, abs=0.05)


NAMES = [action.name for action in ACTIONS]
BUTTONS = st.lists(
    st.tuples(
        st.sampled_from([*NAMES, "attack", "attack", "release", "crouch", None]),
        st.floats(-3, 3),
        st.sampled_from([0, 0, 1.2, 3]),
        st.sampled_from([0, 1 / 144, 1 / 30, 0.1, 0.25, 0.4, 1.7]),
    ),
    max_size=40,
)


def press(hero, button, direction, speed, dt):
    if button == "release":
        hero.release_action("block")
    elif button == "crouch":
        hero.set_tags(favoured=["run"] * (direction > 0))
    elif button:
        hero.play_action(button, direction)
    hero.update(dt, (speed * math.sin(direction), 0, speed * math.cos(direction)))


def may_cut(move, time, action, by):
    _, end = move.protected or {"hold": (0, math.inf), "leave": (0, 0)}.get(move.stage, (0, 1))
    windows = [cancel.span for cancel in move.cancels if by.name in cancel.by]
    return by.priority > action.priority or time > end - 1e-3 or any(a - 1e-3 < time < b for a, b in windows)


@settings(max_examples=300)
@given(BUTTONS)
def test_button_mashing_breaks_no_rule_and_loses_no_event(buttons):
    hero, heard = listening()
    for button in [*buttons, ("release", 0, 0, 0), *[(None, 0, 0, 0.5)] * 8]:
        press(hero, *button)
    assert (hero.actions, hero.clip) == ({}, "idle")

    actions = {action.name: action for action in ACTIONS}
    moves = {move.clip: move for action in ACTIONS for move in action.moves}
    for index, event in enumerate(heard):
        if event.kind == "action_cut":
            cutter = next(later for later in heard[index:] if later.kind == "action_started")
            assert may_cut(moves[event.clip], event.time, actions[event.name], actions[cutter.name])
        if (event.name, event.kind) == ("attack", "action_started"):
            rest = [later for later in heard[index + 1 :] if later.clip == event.clip]
            played = rest[: next(i for i, later in enumerate(rest) if later.name == "attack") + 1]
            reached = played[-1].time
            assert reached >= 0.6 - 1e-3 or played[-1].kind == "action_cut"
            for name, time, count in [("hit", 0.4, 1), ("trail", 0.2, 2)]:
                assert (
                    sum(e.name == name for e in played) == count * (reached > time)
                    or abs(reached - time) < 1e-6
                )
    hero.reset()
    for name in ("trail", "shield", "hello", "sigh"):
        kinds = [event.kind for event in heard if event.name == name]
        assert kinds == ["begin", "end"] * (len(kinds) // 2)


@given(BUTTONS, BUTTONS, st.sampled_from(["inertialization", "crossfade"]))
def test_a_restored_state_replays_bit_for_bit(before, after, transition):
    hero, heard = listening(movement="root_motion", transition=transition)
    for button in before:
        press(hero, *button)
    saved = hero.save()

    def replay(character, events):
        events.clear()
        frames = [
            press(character, *button) or (character.position, character.pose.transforms) for button in after
        ]
        return frames, list(events)

    first = replay(hero, heard)
    other, others = listening()
    for character, events in [(hero, heard), (other, others)]:
        character.restore(saved)
        assert replay(character, events) == first


def test_an_unknown_action_gets_a_suggestion():
    with pytest.raises(mm.MotionMatchError, match=r'no action "atack"\. Did you mean "attack"'):
        mm.Character(DB).play_action("atack")


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        (
            {"actions": [Action("a", (Move("wav"),))]},
            'actions.a: there is no clip "wav". Did you mean "wave"',
        ),
        (
            {"actions": [Action("a", (Move("wave", entry=(0, 1.5)),))]},
            "actions.a: wave: entry: 0 to 1.5 s.*1.000 s",
        ),
        ({"actions": [Action("a", (Move("wave", protected=(0.6, 0.2)),))]}, "protected: 0.6 to 0.2"),
        ({"actions": [Action("a", (Move("wave", cancels=(Cancel((0, 1), ("b",)),)),))]}, 'no action "b"'),
        ({"actions": [Action("a", (Move("wave", direction="travel"),))]}, "does not travel"),
        ({"actions": [Action("a", (Move("wave", combo=(0, 1)),))]}, "comes next"),
        ({"actions": [Action("a", (Move("wave"),), layer="arms")]}, 'no layer "arms"'),
        ({"actions": [Action("a", ())]}, "no clip to start"),
        ({"layers": [Layer("l", ("head",), without=("head",))]}, "layers.l: its mask has no bones"),
        ({"layers": [Layer("l", ("spnie",))]}, "Did you mean"),
        (
            {"layers": [Layer("a", ("head",)), Layer("b", ("hips",), disjoint_from=("a",))]},
            'with "a", from "Head"',
        ),
    ],
)
def test_a_bad_declaration_is_named(declared, message):
    with pytest.raises(mm.MotionMatchError, match=f"walker: .*{message}"):
        walker.database(TAKES[0], gesture("wave"), **declared)


def test_an_event_outside_its_clip_is_named():
    with pytest.raises(mm.MotionMatchError, match='clip "wave": event "hit" is at 2 s'):
        walker.database(gesture("wave", events=[Event("hit", 2)]))
