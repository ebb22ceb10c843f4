import json
import re
from random import Random

import jsonschema
import pytest

from motion_match.base.bundled import bundled
from tests.pycore.cels.random_graphs import random_graph
from tools.cel_schema import schema_text

SCHEMA = json.loads(bundled("profiles/json_schemas/cel_graph.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)


def test_it_is_current():
    VALIDATOR.check_schema(SCHEMA)
    assert json.loads(schema_text()) == SCHEMA, "run: python -m tools.cel_schema"


def test_it_accepts_the_demo_the_manual_and_random_graphs(pytestconfig):
    VALIDATOR.validate(json.loads(bundled("demo_project/platformer/characters.cels.json").read_text()))
    manual = "".join(page.read_text(encoding="utf-8") for page in pytestconfig.rootpath.glob("docs/cel*.md"))
    for example in map(json.loads, re.findall(r"```json\n(.*?)```", manual, re.DOTALL)):
        VALIDATOR.validate(example)
    for seed in range(60):
        try:
            text = json.dumps(random_graph(Random(seed), plays=True))
        except ValueError:  # It contains itself.
            continue
        VALIDATOR.validate(json.loads(text))


@pytest.mark.parametrize(
    "graph",
    [{}, {"root": "a", "fps": -1}, {"root": {"type": "anim"}}, {"root": {"cel": "a", "mirorr": True}}],
)
def test_it_rejects_faults(graph):
    assert not VALIDATOR.is_valid(graph)
