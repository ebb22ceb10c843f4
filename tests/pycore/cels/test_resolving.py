"""What docs/cel-reference.md promises, with the answers worked out by hand."""

import pytest

from motion_match.cels import CelGraph


def anim(*cels, driver="time", **fields):
    return {"type": "anim", "cels": list(cels), "driver": {"name": driver, "auto": True}, **fields}


def switch(driver, *nodes, **fields):
    return {"type": "switch", "driver": driver, "nodes": list(nodes), **fields}


def start(root, **fields):
    return CelGraph({"root": root, **fields}).create()


def play(state, count, **drivers):
    state.update(drivers)
    return [state.resolve() for _ in range(count)]


def test_a_percentage_picks_idle_run_or_mirrored_run():
    run = ["run_0", "run_1"]
    state = start(
        switch({"name": "x", "percentage": True}, anim("idle"), anim(*run), anim(*run, mirror=True))
    )
    assert (play(state, 3, x=0.5), state.flip) == (["run_0", "run_1", "run_0"], False)
    assert (play(state, 1, x=1), state.flip) == (["run_1"], True)
    assert (play(state, 1, x=-4), state.flip) == (["idle"], False)
    assert state.get("time") == 5


@pytest.mark.parametrize(
    ("value", "cel"), [(0, "a"), (1.9, "b"), (3, "a"), (-1, "c"), (-0.9, "a"), (True, "b")]
)
def test_a_plain_driver_is_truncated_and_wrapped(value, cel):
    assert play(start(switch("x", "a", "b", "c")), 1, x=value) == [cel]


def test_a_percentage_never_increments():
    state = start({"type": "anim", "cels": ["a", "b"], "driver": "x", "auto": True, "percentage": True})
    assert (play(state, 2), state.get("x")) == (["a", "a"], 0)


def test_unnamed_counters_belong_to_their_nodes_and_states():
    graph = CelGraph({"root": switch("x", {"cels": ["a", "b"], "auto": True}, anim("c", "d", driver=None))})
    one, other = graph.create(), graph.create()
    assert play(one, 1) + play(one, 1, x=1) + play(one, 1, x=0) + play(other, 1) == ["a", "c", "b", "a"]
    assert one.values() == {"x": 0}


def test_a_parent_sets_the_counter_of_an_auto_child():
    for temporary in ([], ["time"]):
        state = start(switch(None, anim("a", "b", "c"), setDrivers={"time": 2}), temporary=temporary)
        assert play(state, 2) == ["c", "c"]


def test_a_node_sees_its_own_set_drivers():
    assert play(start(switch("x", "a", "b", setDrivers={"x": 1})), 1, x=0) == ["b"]


def test_an_increment_is_seen_at_once_below():
    assert play(start(switch({"name": "n", "auto": True}, switch("n", "even", "odd"))), 2) == ["odd", "even"]


@pytest.mark.parametrize("node", [{"type": "termination"}, [], None, anim(), switch("x"), anim(None)])
def test_what_shows_nothing(node):
    state = start(switch("hide", {"type": "override", "cel": "a"}, node))
    assert play(state, 1) + play(state, 1, hide=1) == ["a", None]


def test_two_flips_cancel_and_the_mirror_driver_is_one():
    state = start(switch(None, {"cel": "a", "mirror": True}, mirror=True), mirrorDriver="left")
    assert (play(state, 1), state.flip) == (["a"], False)
    assert (play(state, 1, left=-1), state.flip) == (["a"], True)


def test_asymmetric_art_is_shown_unflipped():
    state = start({"cel": "sword_r", "left": "sword_l"}, mirrorDriver="left")
    assert play(state, 1) + play(state, 1, left=1) == ["sword_r", "sword_l"]
    assert not state.flip


def test_a_node_that_contains_itself_ends_where_it_recurs():
    outer = switch("x", "a")
    inner = switch("y", "b", outer)
    outer["nodes"].append(inner)
    state = start(switch("door", outer, inner))
    assert play(state, 1, x=1) + play(state, 1, y=1) + play(state, 1, door=1, x=0) == ["b", None, "a"]


def test_cels_write_after_the_increment_to_hold_and_to_end():
    assert play(start(anim("a", {"cel": "b", "drivers": {"time": 1}})), 4) == ["a", "b", "b", "b"]
    once = anim("wind", {"cel": "hit", "drivers": {"attack": 0}})
    state = start(switch("attack", "idle", once), temporary=["time"])
    assert play(state, 3, attack=1) + play(state, 1, attack=1) == ["wind", "hit", "idle", "wind"]


def test_a_temporary_write_is_seen_once():
    state = start(switch("jolt", "calm", "jolted"), temporary=["jolt"])
    assert play(state, 2, jolt=1) == ["jolted", "calm"]
    state = start(switch("jolt", anim({"cel": "a", "drivers": {"jolt": 1}}), "b"), temporary=["jolt"])
    assert play(state, 3) == ["a", "b", "a"]


def test_a_temporary_counter_restarts_on_entry_even_if_it_is_shared():
    state = start(switch("x", anim("a0", "a1", "a2"), anim("b0", "b1", "b2")), temporary=["time"])
    assert play(state, 2) + play(state, 2, x=1) + play(state, 1, x=0) == ["a0", "a1", "b0", "b1", "a0"]
    assert play(state, 1, x=1, time=2) == ["b2"]


def test_a_switch_keeps_reading_a_counter_that_has_restarted_below_it():
    state = start(switch("time", anim("a"), anim("b0", "b1")), temporary=["time"])
    assert play(state, 4) == ["a", "b0", "b1", "a"]


def test_swaps_replace_nodes_and_cels_inner_first():
    body = switch("x", {"ref": "hold"}, anim("sword_0", "sword_1"))
    axe = {
        "type": "swap",
        "node": body,
        "with": {"hold": {"ref": "hold", "mirror": True}, "sword_1": "axe_1"},
    }
    state = start({"type": "swap", "node": axe, "with": {"axe_1": "gold_axe_1"}}, defs={"hold": "stand"})
    assert (play(state, 1), state.flip) == (["stand"], True)
    assert play(state, 2, x=1) == ["sword_0", "gold_axe_1"]


@pytest.mark.parametrize(
    ("interruptible", "expected"),
    [(True, ["t0", "right", "right", "right"]), (False, ["t0", "t1", "t2", "right"])],
)
def test_a_transition_plays_once_in_between(interruptible, expected):
    turn = {"from": 0, "to": 1, "cels": ["t0", "t1", "t2"], "interruptible": interruptible}
    state = start(switch("x", "right", "left", transitions=[turn]))
    assert play(state, 1, x=1) + play(state, 1, x=0) == ["left", "right"]
    assert play(state, 1, x=1) + play(state, 3, x=0) == expected
    assert play(state, 5, x=1) == ["t0", "t1", "t2", "left", "left"]


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_the_clock_keeps_its_rate(rate):
    state = start(anim("a"), fps=12)
    assert sum(state.tick(1 / rate) for _ in range(10 * rate + 1)) == 121


def test_a_stall_brings_no_burst():
    state = start(anim("a"), fps=10)
    assert [state.tick(dt) for dt in (0, 5.09, 0.02, 0.07, 0.01)] == [True, True, False, False, True]
    assert state.get("time") == 3


def test_without_fps_every_tick_decides():
    state = start(anim("a"))
    assert all(state.tick(0) for _ in range(3))


def test_catching_up_loses_no_event_up_to_its_limit():
    walk = anim("a", {"cel": "b", "drivers": {"step": 1}})
    state, heard = start(walk, fps=10, catchUp=20, temporary=["step"]), []
    stop = state.on_event(lambda *write: heard.append(write), "step")
    state.tick(0)
    state.tick(1.05)
    assert (heard, state.get("time")) == ([("step", 1)] * 5, 11)
    stop()
    state.tick(1e9)
    assert (len(heard), state.get("time"), state.tick(0.05)) == (5, 31, False)


@pytest.mark.parametrize(("responsive", "expected"), [(False, "long"), (True, "walk")])
def test_a_duration_holds_unless_the_graph_is_responsive(responsive, expected):
    state = start(
        switch("x", anim({"cel": "long", "duration": 1}, "b"), "walk"), fps=10, responsive=responsive
    )
    assert [state.tick(0.25) for _ in range(7)] == [True, False, False, False, True, True, False]
    state.set("x", 0.5)
    assert not state.tick(0.01)
    state.set("x", 1)
    state.tick(0.01)
    assert state.cel == expected


def test_the_trace_gives_each_value_and_choice():
    leaf = anim("a", "b", id="walk")
    state = start(switch("x", "idle", leaf))
    assert (state.trace(), state.node(), state.cel) == ([], None, None)
    play(state, 2, x=3)
    steps = [(step.path, step.driver, step.value, step.choice) for step in state.trace()]
    assert steps == [("root", "x", 3, 1), ("root.nodes[1]", "time", 1, 1)]
    assert [str(step) for step in state.trace()] == ["switch: x = 3 -> 1", "walk: time = 1 -> 1"]
    assert state.node() is leaf


def test_create_and_reset_lay_values_over_the_graphs():
    state = CelGraph({"root": anim("a"), "drivers": {"x": 1, "y": 2}}).create({"y": 3, "extra": 4})
    state.tick(1)
    assert (state.values(), state.get("never")) == ({"x": 1, "y": 3, "time": 1, "extra": 4}, 0)
    state.reset({"x": 5})
    assert (state.values(), state.cel) == ({"x": 5, "y": 2, "time": 0}, None)


def test_graphs_in_one_file_share_its_other_fields(tmp_path):
    path = tmp_path / "all.cels.json"
    path.write_text(
        '{"fps": 8, "defs": {"x": "shared"}, "graphs": {"hero": {"root": {"ref": "x"}}, '
        '"slime": {"fps": 4, "defs": {"x": "own"}, "root": {"ref": "x"}}}}'
    )
    graphs = CelGraph.load_all(path)
    assert [(g.fps, g.create().resolve()) for g in graphs.values()] == [(8, "shared"), (4, "own")]
    assert CelGraph.load(path, "slime").name == "slime"
