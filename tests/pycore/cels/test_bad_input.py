import copy
import gc
import json
import math
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest

from motion_match import MotionMatchError
from motion_match.cels import CelGraph
from motion_match.cels.checks import check
from motion_match.cels.parse import parse
from tests.pycore.cels.random_graphs import random_calls, random_graph

SAVED = Path(__file__).with_name("saved_v1.json")
WALK = {"root": {"type": "anim", "cels": ["a", "b"], "driver": "x"}}
JUNK = [None, True, -1, 0.5, 10**400, math.nan, "", "text", [], [[]], {}, {"type": 3}, {1: 2}, 2**31, 1, 2, 5]


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        (WALK | {"fps": -12}, "fps: must be more than 0"),
        (WALK | {"fps": math.inf}, "fps: expected a finite number"),
        (WALK | {"drivers": {"x": math.nan}}, r"drivers\.x: expected a finite number"),
        (WALK | {"mirrordriver": "x"}, 'Did you mean "mirrorDriver"'),
        ({}, 'needs "root"'),
        ([], 'an object with a "root"'),
        (WALK["root"], "a node, not a graph"),
        ({"root": [{"type": "anime"}]}, r'root\[0\]\.type: unknown type "anime"\. Did you mean "anim"'),
        ({"root": {"type": "anim"}}, 'needs "cels"'),
        ({"root": {"cels": "a"}}, r"root\.cels: expected a list"),
        ({"root": {"cels": [{"cel": "a", "duration": 0}]}}, r"cels\[0\]\.duration: must be more than 0"),
        ({"root": {"cels": [{"cel": "a", "mirror": True}]}}, "no meaning here"),
        ({"root": {"ref": "rnu"}, "defs": {"run": "a"}}, r'root\.ref: .* Did you mean "run"'),
        ({"root": [{"id": "a", "cel": "a"}, {"id": "a", "cel": "b"}]}, r"already that of root\[0\]"),
        ({"root": {"nodes": ["a"], "transitions": [{"to": 1, "cels": []}]}}, r"to: .* from 0 to 0, not 1"),
        ({"root": {"cels": ["a"], "play": "twice"}}, r'root\.play: "twice" means nothing here'),
        ({"root": {"cels": ["a"], "play": "once", "percentage": True}}, "a percentage picks the cel"),
        ({"root": {"directions": {"rigth": "a"}}}, 'Did you mean "right"'),
        ({"root": {"tag": "run"}}, 'names no art. Give it an "atlas"'),
        ({"root": {"tag": "run", "events": [{"frame": 1}]}}, r"events\[0\]: an event is written"),
        (
            {"drivers": {"x": "rnu"}, "root": {"driver": "x", "nodes": ["run"]}},
            r'drivers\.x: .* Did you mean "run"',
        ),
        ({"root": {"nodes": ["a"], "transitions": [{"to": "b", "cels": []}]}}, 'no one branch is called "b"'),
        ({"graphs": {"a": WALK, "b": WALK}}, 'name one of its graphs. Choose from "a", "b"'),
        ({"root": {"cels": ["a"] * 300_000}}, "more than 250,000"),
    ],
)
def test_a_fault_is_named_with_its_place(definition, message):
    with pytest.raises(MotionMatchError, match=message):
        CelGraph(definition)


def test_a_graph_nested_ten_thousand_deep_works(tmp_path):
    path = tmp_path / "deep.json"
    path.write_text('{"root": ' + '{"type": "switch", "nodes": [' * 10_000 + '"a"' + "]}" * 10_000 + "}")
    state = CelGraph.load(path).create()
    assert state.resolve() == "a"
    state.restore(json.dumps(state.save()))
    assert len(state._native.path()) == 10_001


def test_a_graph_that_doubles_sixty_times_works():
    defs = {
        f"n{i}": {"driver": f"d{i}", "nodes": [{"ref": f"n{i + 1}"}, {"ref": f"n{i + 1}"}]} for i in range(60)
    }
    definition = {"root": {"ref": "n0"}, "defs": defs | {"n60": "leaf"}}
    assert CelGraph(definition).create().resolve() == "leaf"
    assert check(parse(definition)[0]) == []


@pytest.mark.parametrize("value", [math.nan, math.inf, "1", None, 10**400])
def test_a_value_that_is_not_a_finite_number_changes_nothing(value):
    state = CelGraph(WALK).create({"x": 1})
    before = state.save()
    for call in (lambda: state.update({"y": 1, "x": value}), lambda: state.reset({"x": value})):
        with pytest.raises(MotionMatchError, match='driver "x": expected a finite number'):
            call()
    for dt in (value, -1):
        with pytest.raises(MotionMatchError, match="dt must be"):
            state.tick(dt)
    assert state.save() == before


def test_a_batch_takes_any_array_and_refuses_what_does_not_fit():
    batch = CelGraph(WALK).create_batch(3, {"x": 1})
    for values, message in [
        ([0, math.nan, 0], "value 1 is nan"),
        ([0], "1 values for 3"),
        (np.zeros((3, 2)), "flat"),
    ]:
        with pytest.raises(MotionMatchError, match=message):
            batch.set("x", values)
    assert list(batch.get("x")) == [1, 1, 1]
    for values in (np.arange(3), np.arange(3, dtype="f4"), np.arange(0, 3, 0.5)[::2], range(3)):
        batch.set("x", values)
        batch.resolve()
        assert np.asarray(batch.cel_indices).tolist() == [0, 1, 0]
    with pytest.raises(MotionMatchError, match=r'no driver "xx"\. Did you mean "x"'):
        batch.set("xx", 1)
    for count in (-1, 10**12, 1.5):
        with pytest.raises(MotionMatchError, match="a batch of this graph holds"):
            batch.graph.create_batch(count)
    empty = batch.graph.create_batch(0, {"x": 1})
    empty.tick(1)
    assert empty.cels == []


def test_a_state_outlives_its_batch():
    state = CelGraph(WALK).create_batch(100, {"x": 1})[-1]
    gc.collect()
    assert state.resolve() == "b"


def test_a_save_from_before_an_edit_keeps_its_drivers():
    state = CelGraph(WALK).create()
    state.restore(CelGraph({"root": "a"}).create({"x": 1, "gold": 7}).save())
    assert (state.resolve(), state.get("gold")) == ("b", 7)


def test_a_save_from_another_version_is_refused():
    state = CelGraph(WALK).create()
    with pytest.raises(MotionMatchError, match="version 3"):
        state.restore(state.save() | {"version": 3})
    with pytest.raises(MotionMatchError, match="not a saved cel state"):
        state.restore("{")
    state.restore(CelGraph(WALK | {"fps": 30}).create({"x": 1}).save())
    assert state.resolve() == "b"


def test_a_version_1_save_still_loads():
    stored = json.loads(SAVED.read_text())
    state = CelGraph(stored["graph"]).create()
    state.restore(stored["state"])
    assert state.save().items() >= (stored["state"] | {"version": 2}).items()
    assert [state.tick(0.04) and state.cel for _ in range(5)] == [False, "turn_1", False, False, "left_0"]


def spoil(document, random):
    """Replaces or removes one value somewhere inside."""
    while True:
        key = random.choice(list(document) if isinstance(document, dict) else range(len(document)))
        if isinstance(document[key], dict | list) and document[key] and random.random() < 0.8:
            document = document[key]
        elif random.random() < 0.2:
            del document[key]
            return
        else:
            document[key] = copy.deepcopy(random.choice(JUNK))
            return


def test_a_spoilt_graph_works_or_is_refused():
    refused = 0
    for seed in range(800):
        random = Random(seed)
        definition = random_graph(random, plays=seed % 2)
        spoil(definition, random)
        check(parse(definition)[0])
        try:
            state = CelGraph(definition).create()
        except MotionMatchError:
            refused += 1
            continue
        for name, arguments in random_calls(random, 10):
            getattr(state, name)(*arguments)
    assert 200 < refused < 750


def test_a_spoilt_save_works_or_changes_nothing():
    for seed in range(150):
        random = Random(seed)
        state = CelGraph(random_graph(random, plays=seed % 2)).create()
        for name, arguments in random_calls(random, 30):
            getattr(state, name)(*arguments)
            before, spoilt = state.save(), state.save()
            spoil(spoilt, random)
            with suppress(MotionMatchError):
                state.restore(spoilt)
                state.trace()
                continue
            assert state.save() == before
