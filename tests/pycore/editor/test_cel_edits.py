"""The graph editor's changes, judged by what the graph then shows."""

import copy
import json
import random

import pytest

import motion_match as mm
from addons.motion_match.editor.cel_graphs.edits import GraphEdits
from addons.motion_match.editor.cel_graphs.forms import forms
from addons.motion_match.editor.cel_graphs.moves import after_moves
from addons.motion_match.editor.cel_graphs.outline import Outline
from motion_match.assets.sprites import read_atlas
from tests import sprite_sheets

GRAPH = {
    "x-mine": [1],
    "defs": {"run": {"cels": ["run_0", {"cel": "run_1", "duration": 2}], "driver": "frame", "comment": "!"}},
    "root": {
        "driver": "state",
        "nodes": ["idle", {"ref": "run"}, ["jump", "fall"], {"node": {"ref": "run"}, "with": {"run": "axe"}}],
        "transitions": [{"from": 2, "to": 3, "cels": ["land"]}, {"from": 0, "anim": ["start"]}],
    },
}


def branch(index):
    return ["root", "nodes", index]


@pytest.fixture
def edits():
    return GraphEdits(copy.deepcopy(GRAPH), "")


def shown(edits, count=4):
    states = [mm.CelGraph(edits.document).create({"state": state}) for state in range(count)]
    for state in states:
        state.resolve()
    return [state.cel for state in states]


def cels_in(document):
    return {cel for node in Outline(document, "").nodes for cel in node.names()}


def test_a_wire_leads_to_its_target_and_what_it_replaced_is_kept(edits):
    edits.connect(branch(2), [*branch(2), 1])
    edits.connect(branch(1), branch(0))
    edits.disconnect([*branch(3), "with", "run"])
    assert shown(edits) == ["idle", "idle", "fall", None]
    assert cels_in(edits.document) == cels_in(GRAPH)


def test_renaming_a_node_carries_its_wires_and_swaps_along(edits):
    edits.set(["defs", "run"], [], "id", "sprint")
    assert shown(edits) == ["idle", "run_0", "jump", "axe"]
    assert edits.document["defs"] == {"sprint": GRAPH["defs"]["run"]}
    with pytest.raises(mm.MotionMatchError, match="Another node"):
        edits.set(branch(0), [], "id", "sprint")


def test_deleting_a_node_cuts_its_wires_and_keeps_its_children(edits):
    edits.delete([["defs", "run"], branch(2)])
    assert shown(edits) == ["idle", None, None, None]
    assert cels_in(edits.document) == cels_in(GRAPH) - {"run_0", "run_1"}


def test_removing_a_branch_renumbers_the_transitions(edits):
    edits.remove_port(["root"], branch(0))
    assert shown(edits, 3) == ["run_0", "jump", "axe"]
    assert edits.document["root"]["transitions"] == [{"from": 1, "to": 2, "cels": ["land"]}]
    assert cels_in(edits.document) == cels_in(GRAPH)


def test_a_new_list_of_cels_keeps_what_was_said_of_each(edits):
    edits.set(["defs", "run"], [], "cels", ["run_1", "run_2"])
    assert edits.document["defs"]["run"]["cels"] == [{"cel": "run_1", "duration": 2}, "run_2"]


def test_a_cel_that_is_listed_twice_keeps_what_was_said_of_each_showing():
    cels = ["swing", {"cel": "swing", "drivers": {"hit": 1}}, {"cel": "swing", "duration": 2}]
    edits = GraphEdits({"root": {"cels": cels.copy(), "driver": "frame"}}, "")
    edits.set(["root"], [], "cels", ["swing", "swing", "rest", "swing", "swing"])
    assert edits.document["root"]["cels"] == [*cels[:2], "rest", cels[2], "swing"]


def two_graphs():
    """Both have an "idle" of their own, and the slime also has its own "hurt"."""
    nodes = [{"ref": "idle"}, {"ref": "hurt"}, {"ref": "either"}]
    graphs = {
        name: {"defs": {"idle": f"{name}_idle"}, "root": {"driver": "state", "nodes": copy.deepcopy(nodes)}}
        for name in ("fox", "slime")
    }
    graphs["slime"]["defs"]["hurt"] = "splat"
    return GraphEdits({"defs": {"hurt": "stars", "either": [{"ref": "idle"}]}, "graphs": graphs}, "fox")


@pytest.mark.parametrize(
    "change",
    [
        lambda edits: edits.delete([["graphs", "fox", "defs", "idle"]]),
        lambda edits: edits.delete([["defs", "hurt"]]),
        lambda edits: edits.set(["defs", "hurt"], [], "id", "dazed"),
    ],
)
def test_a_change_leaves_alone_what_another_graph_means_by_the_same_name(change):
    edits, before = two_graphs(), two_graphs().document
    change(edits)
    assert edits.document["graphs"]["fox"]["root"] != before["graphs"]["fox"]["root"]
    assert edits.document["graphs"]["slime"] == before["graphs"]["slime"]
    assert edits.document["defs"]["either"] == before["defs"]["either"]


def test_a_name_that_a_shared_node_finds_in_each_graph_is_not_changed_in_one():
    with pytest.raises(mm.MotionMatchError, match="Another graph"):
        two_graphs().set(["graphs", "fox", "defs", "idle"], [], "id", "rest")


def act(edits, chance):
    outline = Outline(edits.document, "hero").describe()
    if not outline["boxes"]:
        return edits.add("switch", [0, 0], [])
    box = chance.choice(outline["boxes"])
    assert forms(Outline(edits.document, "hero"), box["place"], True)[0]["fields"][0][1] == "Name"
    slot = chance.choice([outline["root"], *(port for each in outline["boxes"] for port in each["ports"])])
    choices = [
        lambda: edits.add(
            chance.choice(["switch", "direction", "anim", "cel", "swap"]), [1, 2], slot["slot"]
        ),
        lambda: edits.connect(slot["slot"], box["path"]),
        lambda: edits.disconnect(slot["slot"]),
        lambda: edits.move([[box["path"], [3, 4]]]),
        lambda: edits.set(box["path"], [], "id", f"name{chance.random()}"),
        lambda: edits.set(box["path"], [], "mirror", True),
        lambda: edits.delete([box["path"]]),
    ]
    if box["kind"] == "switch":
        choices.append(lambda: edits.add_port(box["path"], chance.choice(["branch", "transition"]), ""))
        if box["ports"]:
            choices.append(lambda: edits.remove_port(box["path"], chance.choice(box["ports"])["slot"]))
    which = chance.randrange(len(choices))
    before = cels_in(edits.document)
    choices[which]()
    assert cels_in(edits.document) == before or which == 6, which
    return None


@pytest.mark.parametrize(
    "document", [GRAPH, {"defs": GRAPH["defs"], "graphs": {"hero": {"root": GRAPH["root"]}}}]
)
def test_any_run_of_edits_leaves_a_sound_graph_and_loses_no_cel(document):
    for seed in range(25):
        chance, edited = random.Random(seed), copy.deepcopy(document)
        for _ in range(10):
            edits = GraphEdits(edited, "hero")
            act(edits, chance)
            edited = json.loads(json.dumps(edits.document))
            mm.CelGraph(edited)
        assert "x-deleted" not in json.dumps(edited)
        assert edited.get("x-mine") == document.get("x-mine")


def test_a_cel_that_is_renamed_keeps_its_event():
    edits = GraphEdits(
        {"root": {"cels": ["a", {"cel": "b", "drivers": {"hit": 1}}, "c"], "play": "loop"}}, ""
    )
    edits.set(["root"], [], "cels", ["new", "a", "bee", "c"])
    edits.set(["root"], ["cels", 2], "cel", "blow")
    edits.set(["root"], [], "id", "attack")
    assert edits.document["root"]["cels"] == ["new", "a", {"cel": "blow", "drivers": {"hit": 1}}, "c"]


def test_a_branchs_name_is_followed_when_it_changes_and_survives_a_wire():
    turn = {"from": "idle", "to": "run", "cels": ["start"]}
    root = {
        "driver": "state",
        "nodes": ["idle", {"name": "run", "cel": "r"}, {"tag": "idle"}],
        "transitions": [turn],
    }
    edits = GraphEdits({"drivers": {"state": "run"}, "root": root}, "")
    edits.set(branch(1), [], "id", "dash")
    assert (edits.document["drivers"], turn["to"]) == ({"state": "dash"}, "dash")
    edits.connect(branch(0), branch(2))
    assert Outline(edits.document, "").graph.root.labels() == ["idle", "dash", "idle"]


def test_a_mirrored_direction_can_be_drawn_and_left_out_again():
    edits = GraphEdits({"root": None}, "")
    edits.add("direction", [0, 0], ["root"])
    for side in ("right", "left"):
        edits.add("cel", [0, 0], slot := ["root", "directions", side])
        edits.set(slot, [], "cel", side)
    assert mm.CelGraph(edits.document).create({"facing": "left"}).resolve() == "left"
    edits.remove_port(["root"], slot)
    assert mm.CelGraph(edits.document).create({"facing": "left"}).resolve() == "right"


def test_events_go_from_a_tag_to_a_list_of_cels_and_back(tmp_path):
    edits = GraphEdits({"root": {"tag": "run"}}, "", read_atlas(sprite_sheets.aseprite(tmp_path)))
    edits.set(["root"], ["events", 1], "drivers", {"step": 1})
    edits.set(["root"], [], "cels", ["run_1", "run_0"])
    assert edits.document["root"]["cels"] == [{"cel": "run_1", "drivers": {"step": 1}}, "run_0"]
    edits.set(["root"], [], "tag", "run")
    assert edits.document["root"]["events"] == [{"frame": 1, "drivers": {"step": 1}}]


@pytest.mark.parametrize(
    ("atlas", "moves", "graph", "expected"),
    [
        ("a.ase", {"res://x/a.ase": "res://y/b.ase"}, "res://x/g", "../y/b.ase"),
        ("a.ase", {"res://x/g": "res://g"}, "res://g", "x/a.ase"),
        ("a.ase", {"res://x/": "res://z/"}, "res://z/g", "a.ase"),
        (
            "res://art/all",
            {"res://art/": "res://pics/", "res://ar/": "res://no/"},
            "res://g",
            "res://pics/all",
        ),
        (
            {"image": "s.png", "cell": [8, 8]},
            {"res://s.png": "res://t.png"},
            "res://g",
            {"image": "t.png", "cell": [8, 8]},
        ),
    ],
)
def test_a_graph_names_its_art_where_either_has_moved_to(atlas, moves, graph, expected):
    assert (
        after_moves({"graphs": {"a": {"atlas": atlas}}}, graph, moves, None)["graphs"]["a"]["atlas"]
        == expected
    )
