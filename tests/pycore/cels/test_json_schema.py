import json
import re
from random import Random

import jsonschema
import pytest

from motion_match.base.bundled import bundled
from motion_match.cels import CelGraph, parse, parse_nodes
from tests.pycore.cels.random_graphs import random_graph

SCHEMA = json.loads(bundled("profiles/json_schemas/cel_graph.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def test_it_names_the_fields_that_the_parser_reads():
    VALIDATOR.check_schema(SCHEMA)
    expected = {kind: {*own, *parse_nodes.COMMON_FIELDS} for kind, own in parse_nodes.KIND_FIELDS.items()}
    expected |= {
        "graph": parse.GRAPH_FIELDS,
        "grid": parse.GRID_FIELDS,
        "transition": parse_nodes.TRANSITION_FIELDS,
    }
    for name, fields in expected.items():
        assert set(SCHEMA["$defs"][name]["properties"]) == set(fields)
    assert set(SCHEMA["properties"]) == {*parse.GRAPH_FIELDS, "graphs"}


def test_it_accepts_the_demo_the_manual_and_random_graphs(pytestconfig):
    VALIDATOR.validate(json.loads(bundled("demo_project/platformer/characters.cels.json").read_text()))
    manual = (pytestconfig.rootpath / "docs/cels.md").read_text(encoding="utf-8")
    for example in map(json.loads, re.findall(r"```json\n(.*?)```", manual, re.DOTALL)):
        VALIDATOR.validate(example)
        assert CelGraph(example).create().resolve()
    for seed in range(60):
        try:
            text = json.dumps(random_graph(Random(seed)))
        except ValueError:  # It contains itself.
            continue
        VALIDATOR.validate(json.loads(text))


@pytest.mark.parametrize(
    "graph",
    [{}, {"root": "a", "fps": -1}, {"root": {"type": "anim"}}, {"root": {"cel": "a", "mirorr": True}}],
)
def test_it_rejects_faults(graph):
    assert not VALIDATOR.is_valid(graph)
