import pytest

from motion_match.cels.checks import check
from motion_match.cels.parse import parse


def warnings(definition):
    definitions, problems = parse(definition)
    return {problem.place: problem.message for problem in problems + check(definitions)}


def by(driver, *nodes, **fields):
    return {"driver": driver, "nodes": list(nodes), **fields}


@pytest.mark.parametrize(
    ("definition", "place", "words"),
    [
        ({"root": by("Speed ", "a"), "drivers": {"speed": 1}}, "root", "are two drivers"),
        ({"root": ["a", "b"]}, "root[1]", 'with no "driver"'),
        ({"root": {"cels": ["a", "b"]}}, "root.cels[1]", 'with no "driver"'),
        ({"root": by("x", by("x", "a", "b"), "c")}, "root.nodes[0].nodes[1]", "a switch above"),
        ({"root": by("x", "a", "b", setDrivers={"x": -1})}, "root.nodes[0]", 'holds "x" at -1'),
        ({"root": "a", "defs": {"my run": "b"}}, 'defs["my run"]', 'no "ref" leads here'),
        (
            {"root": {"ref": "a"}, "defs": {"a": by("x", "b", {"ref": "a"})}},
            "defs.a.nodes[1]",
            "cycle back to defs.a",
        ),
        ({"root": {"cel": "a", "colour": "red"}}, "root.colour", "unknown field"),
        ({"root": {"node": "sword", "with": {"swrod": "axe"}}}, "root.with.swrod", 'Did you mean "sword"'),
        ({"root": by("time", "a"), "temporary": ["tiem"]}, "temporary[0]", 'Did you mean "time"'),
        (
            {"root": by("x", "a", "b", transitions=[{"cels": ["t"]}, {"to": 1, "cels": ["u"]}])},
            "root.transitions[1]",
            "earlier",
        ),
    ],
)
def test_each_doubt_has_its_json_path(definition, place, words):
    found = warnings(definition)
    assert list(found) == [place]
    assert words in found[place]


@pytest.mark.parametrize(
    "definition",
    [
        {"root": by("x", by("x", "a", "b", "c"), "d"), "comment": "x = 0, 2, 4 reach all three", "_mine": 1},
        {"root": by("x", {"ref": "n"}, {"ref": "n"}), "defs": {"n": by("x", "a", "b")}},
        {
            "root": by("x", "a", "b", transitions=[{"anim": {"ref": "t"}}]),
            "defs": {"t": {"cels": ["t0", "t1"]}},
        },
        {"defs": {"n": "a"}, "graphs": {"one": {"root": "b"}, "two": {"root": {"ref": "n"}}}},
    ],
)
def test_a_sound_graph_has_no_warning(definition):
    assert warnings(definition) == {}
