"""Explanations, against a scan in numpy and against what the character then did."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import motion_match as mm
from tests import walker
from tests.pycore.runtime import fighter

DT = 1 / 60
WALK, RUN = (0, 0, 1.2), (0, 0, 3.0)
GAITS = walker.database(*walker.gaits())


def watched(database=GAITS, **values):
    hero = mm.Character(database, **values)
    return hero, mm.Recorder(hero, megabytes=4)


def explanations(hero, recorder, seconds, velocity=(0, 0, 0)):
    result = []
    for _ in range(round(seconds / DT)):
        hero.update(DT, velocity)
        result.append(recorder.explain(20))
    return result


def verdicts(explanation):
    return {(each.clip, each.verdict) for each in (*explanation.candidates, *explanation.rejected)}


@settings(max_examples=15)
@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(-3, 3), st.integers(3, 25)), min_size=2, max_size=4))
def test_the_chosen_pose_is_what_the_character_plays_and_costs_add_up(stick):
    hero, recorder = watched(rate_warping=False, state_rules=False)
    features, weights = np.asarray(GAITS.features, float), np.asarray(GAITS.weights, float)
    for x, z, frames in stick:
        for _ in range(frames):
            switches = hero.switches
            hero.update(DT, (x, 0, z))
            explanation = recorder.explain()
            assert explanation.chosen.clip == hero.clip
            assert sum(explanation.verdicts.values()) == len(GAITS)
            assert explanation.reason.startswith("Switched") == (hero.switches != switches)
            if not explanation.reason.startswith("No search"):
                assert explanation.chosen.cost == hero.cost
            for each in (*explanation.candidates, *explanation.rejected):
                clip = GAITS.clips[GAITS.find_clip(each.clip)]
                row = clip.first_row + round(each.time / clip.duration * (clip.frame_count - 1))
                costs = weights * (features[row] - explanation.query) ** 2
                assert each.cost == pytest.approx(costs.sum(), rel=1e-4, abs=1e-4)
                assert each.channels["path"] == pytest.approx(costs[15:21].sum(), rel=1e-4, abs=1e-4)
                assert sum(each.channels.values()) + each.bias == pytest.approx(each.cost, rel=1e-4, abs=1e-4)


def test_a_pose_that_the_game_ruled_out_is_listed_with_the_rule():
    hero, recorder = watched()
    hero.set_tags(excluded="run")
    assert ("run", "tag") in verdicts(explanations(hero, recorder, 1.5, RUN)[-1])
    hero.set_tags()
    hero.exclude_clips("run")
    last = explanations(hero, recorder, 0.2, RUN)[-1]
    assert (last.rejected[0].clip, last.rejected[0].verdict) == ("run", "excluded")
    assert last.rejected[0].cost < last.chosen.cost
    assert ("idle", "state") in verdicts(last)


def test_a_search_is_explained_with_the_filter_that_it_had():
    hero, recorder = watched()
    explanations(hero, recorder, 1, RUN)
    hero.exclude_clips("run")
    hero.set_weights({"path": 9})
    before = explanations(hero, recorder, DT, RUN)[0]
    assert before.decision == "not_allowed"
    hero.exclude_clips([])
    hero.set_weights({})
    assert recorder.explain(20) == before


def test_a_range_that_cannot_be_entered():
    takes = [*walker.gaits()[:2], walker.take("run", RUN, no_entry=((0, 9),))]
    hero, recorder = watched(walker.database(*takes))
    assert ("run", "range") in verdicts(explanations(hero, recorder, 1, RUN)[-1])


def test_a_clip_that_has_ended_is_barred():
    takes = [*walker.gaits()[:2], walker.take("dash", RUN, cycles=4, loop=False)]
    hero, recorder = watched(walker.database(*takes), improvement_margin=1e5)
    explanations(hero, recorder, 1, RUN)
    hero.force("dash")
    seen = explanations(hero, recorder, 2, RUN)
    ended = next(each for each in seen if each.decision == "clip_ended")
    assert ended.continuing.clip == "dash"
    assert ("dash", "barred") in verdicts(ended)


def test_the_margin_and_the_least_time_are_told_apart():
    hero, recorder = watched(improvement_margin=1e5)
    explanations(hero, recorder, 1.5, WALK)
    searches = [each for each in explanations(hero, recorder, 2, RUN) if each.decision == "kept"]
    assert hero.clip == "walk"
    assert ("run", "margin") in verdicts(searches[-1])

    hero.improvement_margin, hero.min_switch_interval = 0, 9
    last = explanations(hero, recorder, 0.2, RUN)[-1]
    assert (last.decision, hero.clip) == ("least_time", "walk")
    assert ("run", "least_time") in verdicts(last)

    hero.min_switch_interval, hero.state_rules = 0, False
    assert explanations(hero, recorder, DT, RUN)[0].decision == "cheaper"
    assert "interval" in {each.decision for each in explanations(hero, recorder, 0.3, RUN)}


def test_an_action_holds_the_search_and_its_clips_are_never_candidates():
    hero, recorder = watched(fighter.DB)
    assert explanations(hero, recorder, 1)[-1].decision == "resting"
    hero.play_action("attack")
    seen = explanations(hero, recorder, 1.2)
    assert seen[5].decision == "action"
    assert {("idle", "action"), ("attack2", "action_clip")} <= verdicts(seen[5])
    assert "afresh" in {each.decision for each in seen}


def test_an_idle_variant_is_listed_as_chosen_whatever_it_costs():
    takes = [*walker.gaits(), walker.take("slouch", tags=["idle"], lean=0.5)]
    hero, recorder = watched(walker.database(*takes), idle_variant_interval=0.5)
    varied = []
    for _ in range(200):
        hero.update(DT)
        if (explanation := recorder.explain(1)).decision == "idle_variant":
            varied.append(explanation.chosen.clip == hero.clip != explanation.continuing.clip)
    assert varied and all(varied)


def test_a_favoured_tag_shows_as_bias_and_the_path_says_where_it_came_from():
    hero, recorder = watched(favoured_bonus=7)
    hero.set_tags(favoured="walk")
    chosen = explanations(hero, recorder, 1.5, WALK)[-1].chosen
    assert (chosen.clip, chosen.bias, chosen.path_source, chosen.tags) == ("walk", -7, "declared", ("walk",))


def test_the_scene_has_both_trajectories_and_the_feet_in_the_world():
    hero, recorder = watched()
    hero.reset((10, 0, 5), math.pi / 2)
    explanations(hero, recorder, 4, (1.4, 0, 0))
    scene, x = recorder.scene(), hero.position[0]
    assert [point.seconds for point in scene.wanted if point.compared] == [0.2, 0.4, 0.6]
    assert scene.wanted[-1].position == pytest.approx((x + 0.6 * 1.4, 0, 5), abs=0.01)
    assert scene.matched[-1].position == pytest.approx((x + 0.6 * 1.2, 0, 5), abs=0.01)
    for side, foot in zip(("left", "right"), scene.feet, strict=True):
        assert foot.toe == pytest.approx(hero.bone_position(f"{side}_toe"), abs=1e-5)
    assert any(foot.contact and foot.locked for foot in scene.feet)
