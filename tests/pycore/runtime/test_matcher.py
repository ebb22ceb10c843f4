import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motion_match as mm
from motion_match.baker.takes.take import TagRange
from tests import walker

DT = 1 / 60
DB = walker.database(
    *walker.gaits(), walker.take("stride", (0, 0, 2.0), cycles=3, loop=False, tags=["walk", "proud"])
)


def row(clip, frame=3, db=DB):
    return np.asarray(db.features)[db.clips[db.find_clip(clip)].first_row + frame]


def playing(clip, time=0.0, db=DB, **settings):
    matcher = mm.Matcher(db, **settings)
    matcher.reset(clip, time)
    return matcher


def test_a_loop_advances_and_wraps_with_no_switch():
    matcher = playing("walk", improvement_margin=1e6)
    before = matcher.switches
    for _ in range(200):
        clip, time = matcher.step(DT, row("run"))
    assert (clip, matcher.switches) == ("walk", before)
    assert time == pytest.approx(200 * DT % DB.clips[1].duration, abs=1e-4)


@given(st.lists(st.floats(-2, 2), min_size=27, max_size=27))
def test_after_a_reset_it_takes_the_pose_that_a_scan_finds(query):
    db = walker.database(*walker.gaits())
    costs = (np.asarray(db.features, float) - query) ** 2 @ np.asarray(db.weights)
    costs[[clip.rows[-1] for clip in db.clips]] = np.inf
    matcher = mm.Matcher(db)
    matcher.reset()
    matcher.step(1e-5, query)
    assert matcher.cost == pytest.approx(costs.min(), rel=1e-4)


def test_it_switches_only_for_more_than_the_margin():
    gain = (row("idle") - row("walk")) ** 2 @ np.asarray(DB.weights)
    for margin, expected in [(0.9 * gain, "walk"), (1.1 * gain, "idle")]:
        matcher = playing("idle", improvement_margin=margin, min_switch_interval=0)
        assert matcher.step(DT, row("walk"))[0] == expected


@pytest.mark.parametrize(("interval", "least", "gap"), [(0.25, 0, 0.25), (0, 0.4, 0.4)])
def test_switches_wait_for_the_interval_and_the_least_time(interval, least, gap):
    matcher = playing("walk", search_interval=interval, min_switch_interval=least)
    clips = [matcher.step(DT, row("idle" if matcher.clip == "run" else "run"))[0] for _ in range(240)]
    changes = np.flatnonzero(np.array(clips[1:]) != clips[:-1])
    assert len(changes) > 5
    assert np.diff(changes) * DT == pytest.approx(gap, abs=1.01 * DT)


@pytest.mark.parametrize("bar", [0.6, 1.5])
def test_a_finished_clip_is_left_and_barred(bar):
    settings = {"finished_clip_bar": bar} if bar != 0.6 else {}
    matcher = playing("stride", DB.clips[3].duration - DT / 2, improvement_margin=0, **settings)
    clips = [matcher.step(DT, row("stride"))[0] for _ in range(120)]
    assert bar <= clips.index("stride") * DT <= bar + 0.2


def test_the_only_clip_starts_again_when_it_ends():
    db = walker.database(walker.take("once", (0, 0, 1), loop=False))
    matcher = playing("once", db=db, improvement_margin=1e6)
    times = [matcher.step(DT, row("once", db=db))[1] for _ in range(200)]
    assert np.all(np.diff(times) != 0)


def test_required_excluded_and_favoured_tags_and_excluded_clips():
    for choose, expected in [
        (lambda matcher: matcher.set_tags(required=["walk", "proud"]), "stride"),
        (lambda matcher: matcher.set_tags(excluded=["walk", "run"]), "idle"),
        (lambda matcher: matcher.set_tags(favoured="run"), "run"),
        (lambda matcher: matcher.exclude_clips(["walk", "idle", "run"]), "stride"),
    ]:
        matcher = playing("walk", favoured_bonus=1000, min_switch_interval=0)
        choose(matcher)
        assert matcher.step(DT, row("walk"))[0] == expected


def test_a_tag_that_nothing_carries_warns_and_it_plays_on():
    matcher = playing("walk", improvement_margin=1e6)
    with pytest.warns(mm.MotionMatchWarning, match='nothing carries the tag "prowd".*"proud"'):
        matcher.set_tags(required="prowd")
    assert matcher.step(DT, row("walk")) == ("walk", pytest.approx(DT))


@pytest.mark.parametrize("by_tags", [True, False])
def test_a_filter_that_leaves_nothing_is_reported_and_ignored(by_tags):
    matcher = playing("walk", improvement_margin=1e6)
    if by_tags:
        matcher.set_tags(required=["idle", "run"])
    else:
        matcher.exclude_clips([clip.name for clip in DB.clips])
    for _ in range(30):
        matcher.step(DT, row("walk"))
    assert (matcher.clip, matcher.time, matcher.filter_unmet) == ("walk", pytest.approx(0.5, abs=1e-4), True)


def test_ranges_contexts_and_bias_shape_where_it_lands():
    take = walker.take("long", (0, 0, 1), cycles=4, tags=[TagRange("crouch", 3, 4)], no_entry=((0, 1.9),))
    db = walker.database(take, walker.take("twin", (0, 0, 1), cost_bias=0.5), contexts=["crouch"])
    matcher = mm.Matcher(db)
    for tags, clips, expected in [((), (), 2.1), ("crouch", (), 3.1), ((), "long", 0.1)]:
        matcher.reset()
        matcher.set_tags(required=tags)
        matcher.exclude_clips(clips)
        assert matcher.step(1e-5, row("twin", db=db))[1] == pytest.approx(expected, abs=1e-3)
    assert matcher.cost == pytest.approx(0.5, abs=1e-3)


def test_weights_change_the_choice_while_it_runs():
    query = np.concatenate([row("idle")[:12], row("run")[12:]])
    matcher = playing("walk", min_switch_interval=0, search_interval=0)
    assert matcher.step(DT, query)[0] == "run"
    matcher.set_weights({"path": 0, "velocity": 0})
    assert matcher.step(DT, query)[0] == "idle"
    with pytest.raises(mm.MotionMatchError, match='Did you mean "path"'):
        matcher.set_weights({"pth": 1})


def test_a_game_can_run_its_own_loop_from_the_parts():
    matcher, trajectory = mm.Matcher(DB), mm.Trajectory()
    previous = pose = DB.sample(matcher.clip, matcher.time)
    for velocity, expected in [(1.2, "walk"), (3.2, "run"), (0, "idle")]:
        for _ in range(120):
            trajectory.update(DT, (velocity, 0, 0))
            query = matcher.query(trajectory, pose, previous, DT)
            previous, pose = pose, DB.sample(*matcher.step(DT, query))
        assert matcher.clip == expected


def test_a_query_for_another_schema_is_refused():
    with pytest.raises(mm.MotionMatchError, match='33 values, but the schema "locomotion" has 27'):
        mm.Matcher(DB).step(DT, [0] * 33)
