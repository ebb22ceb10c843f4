"""Many matchers in one tick: its threads, its search budget, and handlers that act on each other."""

import numpy as np

_GROUP = """
func group(prefix: String, count: int, properties := {}) -> void:
    for i in count:
        var own := {"playback": i % 2, "seed": i, "bones": ["LeftToes"]}.merged(properties, true)
        spawn("%s%d" % [prefix, i], "", "res://man.mmdb", own)

func put_away() -> void:
    _finish()
    for actor in actors.values():
        actor.free()
    actors.clear()

func share(setting: String, value: Variant) -> void:
    ProjectSettings.set_setting("motion_match/matchers/" + setting, value)
    await frames(1)
"""


def first_frame_in(clip, frames):
    return [frame["clip"] for frame in frames].index(clip)


def test_the_number_of_threads_changes_nothing(stage):
    run = stage.play(
        """
        for threads in [1, 3]:
            await share("threads", threads)
            group("on%d_" % threads, 70)
            await hold(Vector3(0, 0, 1.4), 0.7)
            report("threads %d" % threads, DirAccess.get_directories_at("/proc/self/task").size())
            await hold(Vector3(3.5, 0, 0), 1)
            put_away()
        """,
        members=_GROUP,
    )
    assert run["threads 3"] == run["threads 1"] + 2
    for i in range(70):
        alone, shared = ([frame["bones"] for frame in run[f"on{n}_{i}"]] for n in (1, 3))
        assert run[f"on3_{i}"][-1]["switches"] > 1
        np.testing.assert_array_equal(alone, shared)


def test_searches_past_the_budget_wait_unless_the_character_is_saved_or_recorded(stage):
    run = stage.play(
        """
        for budget in [1000, 1]:
            await share("search_budget", budget)
            group("at%d_" % budget, 12, {"seed": 1, "playback": 1})
            actors["at%d_10" % budget].matcher.save_state()
            var debugger := MotionDebugger.new()
            actors["at%d_11" % budget].add_child(debugger)
            await hold(Vector3(0, 0, 1.4), 1.5)
            await hold(Vector3(0, 0, 3.5), 1)
            put_away()
        """,
        members=_GROUP,
    )
    free, held = ([first_frame_in("Run", run[f"at{n}_{i}"]) for i in range(12)] for n in (1000, 1))
    assert len(set(free)) == 1
    assert len(set(held[:10])) == 10, "one a frame"
    assert max(held) < free[0] + 20, "and each has its turn"
    assert held[10:] == free[10:]


def test_a_bad_project_setting_is_named_and_the_game_goes_on(stage):
    run = stage.play(
        """
        await share("threads", "many")
        group("", 1)
        await hold(Vector3(0, 0, 1.4), 1)
        """,
        members=_GROUP,
        errors=["motion_match/matchers/threads is 'many'. Pass a whole number"],
    )
    assert run["0"][-1]["clip"] == "Walk"


def test_a_handler_may_free_stop_or_rebind_a_character_that_has_selected_already(stage):
    run = stage.play(
        """
        group("", 5)
        await hold(Vector3.ZERO, 0.3)
        var meddle := func(_clip: String) -> void:
            actors["1"].free()
            actors.erase("1")
            actors["2"].matcher.active = false
            actors["3"].matcher.database = load("res://in_place.mmdb")
            actors["3"].matcher.get_clip()
            group("late", 70)
        actors["0"].matcher.clip_changed.connect(meddle, CONNECT_ONE_SHOT)
        await hold(Vector3(0, 0, 1.4), 1)
        """,
        members=_GROUP,
    )
    assert [run[key][-1]["clip"] for key in "034"] == ["Walk"] * 3
    assert run["2"][-1]["bones"] != run["0"][-1]["bones"]
    assert len(run["late69"]) > 30


def test_characters_with_no_seed_are_out_of_step_and_the_same_each_time(stage):
    run = stage.play("""
        for lap in 2:
            for i in 6:
                var own := {"playback": 1, "seed": [1, 1, 2, 0, 0, 0][i]}
                spawn(str(i), "res://man.glb", "res://man.mmdb", own)
            await frames(20)
            report("lap %d" % lap, actors.values().map(func(actor): return actor.matcher.get_time()))
            var saved: PackedByteArray = actors["4"].matcher.save_state()
            actors["4"].matcher.restore_state(saved)
            check(actors["4"].matcher.seed == 0 and actors["4"].matcher.save_state() == saved, "rollback")
            actors["5"].matcher.restore_state(saved)
            check(actors["5"].matcher.save_state() == saved, "a state brings its seed")
            for actor in actors.values():
                actor.free()
    """)
    times = run["lap 0"]
    assert times == run["lap 1"]
    assert times[0] == times[1]
    assert len(set(times[1:])) == 5
