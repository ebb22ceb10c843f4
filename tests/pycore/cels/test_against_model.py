"""C against the plain model, on random graphs and calls."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion_match.cels import CelGraph
from motion_match.cels.checks import check
from motion_match.cels.parse import parse
from tests.cel_model import Model, index_among
from tests.pycore.cels.random_graphs import DRIVERS, VALUES, random_calls, random_graph


def seen(state):
    return state.cel, state.flip, [state.get(name) for name in [*DRIVERS, "unknown"]]


def test_c_agrees_with_the_model_on_three_thousand_graphs():
    shown = transitions = 0
    for seed in range(3000):
        random = Random(seed)
        definition = random_graph(random)
        graph, model = CelGraph(definition), Model(definition)
        state, heard = graph.create(), []
        state.on_event(lambda *write, heard=heard: heard.append(write))
        for step, (name, arguments) in enumerate(random_calls(random, 50)):
            answers = getattr(state, name)(*arguments), getattr(model, name)(*arguments)
            assert seen(state) == seen(model), (seed, step)
            assert name != "tick" or answers[0] == answers[1], (seed, step)
            assert len(state._native.path()) <= graph._flat.tables.longest_path
        assert heard == model.heard, seed
        shown += state.cel is not None
        transitions += any(step.transition is not None for step in state.trace())
    assert shown > 1500 and transitions > 30


def test_a_loaded_state_goes_on_as_the_saved_one_does():
    for seed in range(500):
        random = Random(seed)
        graph = CelGraph(random_graph(random, plays=seed % 2))
        first, second = graph.create(), graph.create()
        for state in (first, second):
            for name, arguments in random_calls(random, 20):
                getattr(state, name)(*arguments)
        # Godot's JSON reads every number as a float.
        second.load(json.loads(json.dumps(first.save(), allow_nan=False, sort_keys=True), parse_int=float))
        assert second.trace() == first.trace()
        for name, arguments in random_calls(random, 20):
            assert getattr(first, name)(*arguments) == getattr(second, name)(*arguments)
            assert seen(first) == seen(second), seed
            assert len(first._native.path()) <= graph._flat.tables.longest_path
        assert first.save() == second.save()


def test_a_batch_does_what_its_states_would_do_alone():
    for seed in range(200):
        random = Random(seed)
        definition = random_graph(random)
        batch = CelGraph(definition).create_batch(4)
        models, heard = [Model(definition) for _ in range(4)], []
        batch[2].on_event(lambda *write, heard=heard: heard.append(write))
        for name, arguments in random_calls(random, 30):
            if name == "set" and arguments[0] in batch.graph.drivers:
                values = random.choices(VALUES, k=4)
                batch.set(arguments[0], values)
                for model, value in zip(models, values, strict=True):
                    model.set(arguments[0], value)
            elif name in ("tick", "resolve"):
                for each in (batch, *models):
                    getattr(each, name)(*arguments)
            assert batch.cels == [model.cel for model in models]
            assert list(batch.flips) == [model.flip for model in models]
        assert [seen(state) for state in batch] == [seen(model) for model in models]
        assert heard == models[2].heard


def test_nothing_that_is_called_unreachable_is_ever_reached():
    warned = 0
    for seed in range(400):
        random = Random(seed)
        definition = random_graph(random)
        problems = check(parse(definition)[0])
        places = {p.place for p in problems if "setDrivers holds" in p.message or "switch above" in p.message}
        warned += bool(places)
        state = CelGraph(definition).create()
        nodes = state.graph._flat.nodes
        for name, arguments in random_calls(random, 30):
            getattr(state, name)(*arguments)
            for step in state._native.path():
                if step.transition >= 0:
                    break
                node = nodes[step.node]
                if node.kind == "switch" and step.choice >= 0:
                    assert str(node.place / "nodes" / step.choice) not in places, seed
    assert warned > 30


@pytest.mark.parametrize("percentage", [False, True])
@settings(max_examples=150)
@given(value=st.floats(allow_nan=False, allow_infinity=False), count=st.integers(1, 9))
def test_any_double_picks_the_index_that_exact_arithmetic_does(percentage, value, count):
    root = {"cels": [f"c{n}" for n in range(count)], "driver": "x", "percentage": percentage}
    assert (
        CelGraph({"root": root}).create({"x": value}).resolve() == f"c{index_among(count, value, percentage)}"
    )
