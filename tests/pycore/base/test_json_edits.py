"""Editing JSON in place."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_document import JsonDocument
from motion_match.base.json_edits import rewritten
from motion_match.base.json_reading import parse_json

TEXT = """// The hero.
{
\t"scale": .50,  // as in Blender
\t"model": "models\\hero.glb",
\t"clips": [
\t\t"Idle",  /* first */
\t\t// Too slow?
\t\t{"clip": "Walk", "tags": ["a", "b"]},
\t\t"Run"  # last
\t]
}
"""


def edited(change):
    value = parse_json(TEXT, "")
    change(value)
    return rewritten(TEXT, value)


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (lambda v: v.update(scale=0.5), "", ""),
        (lambda v: v.update(scale=2.0), ".50", "2"),
        (lambda v: v["clips"][1].update(end=1.5), '"b"]}', '"b"], "end": 1.5}'),
        (lambda v: v["clips"][1].pop("tags"), ', "tags": ["a", "b"]', ""),
        (lambda v: v["clips"][1]["tags"].pop(0), '"a", ', ""),
        (lambda v: v["clips"].append("Jump"), '"Run"  # last', '"Run",  # last\n\t\t"Jump"'),
        (lambda v: v["clips"].insert(0, "Jump"), '"Idle"', '"Jump",\n\t\t"Idle"'),
        (lambda v: v["clips"].pop(0), '\t\t"Idle",  /* first */\n', ""),
        (lambda v: v["clips"].pop(), ',\n\t\t"Run"  # last', ""),
        (lambda v: v.update(name="é"), "\t]\n", '\t],\n\t"name": "é"\n'),
    ],
)
def test_only_what_changes_is_touched(change, before, after):
    assert edited(change) == TEXT.replace(before, after)


@pytest.mark.parametrize("new", [lambda old: {"clips": old}, lambda old: [], lambda old: "// Idle"])
def test_the_comments_in_a_value_that_is_replaced_go_above_it(new):
    text = edited(lambda value: value.update(clips=new(value["clips"])))
    assert '\t/* first */\n\t// Too slow?\n\t# last\n\t"clips": ' in text
    assert parse_json(text, "")["clips"] == new(parse_json(TEXT, "")["clips"])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["", "//", '"]', 0.5]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abcd"), inner),
    max_leaves=12,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\n  ", " // [,\n", " /* , */ ", "\n# x\n "])


def spelt(value, draw):
    if isinstance(value, dict):
        items = [f'"{key}"{draw(GAPS)}:{draw(GAPS)}{spelt(item, draw)}' for key, item in value.items()]
    elif isinstance(value, list):
        items = [spelt(item, draw) for item in value]
    else:
        return json.dumps(value)
    inside = ",".join(draw(GAPS) + item + draw(GAPS) for item in items)
    inside += "," * (bool(items) and draw(st.booleans())) + draw(GAPS)
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


def mutated(value, draw):
    if draw(st.integers(0, 5)) == 5:
        return draw(VALUES)
    if isinstance(value, dict):
        kept = {key: mutated(item, draw) for key, item in value.items() if draw(st.integers(0, 2)) < 2}
        return kept | draw(st.dictionaries(st.sampled_from("xy"), st.booleans()))
    if isinstance(value, list):
        kept = [mutated(item, draw) for item in value if draw(st.integers(0, 2)) < 2]
        at = draw(st.integers(0, len(kept)))
        return kept[:at] + draw(st.lists(st.booleans(), max_size=2)) + kept[at:]
    return value


@settings(max_examples=60)
@given(st.lists(VALUES, min_size=1, max_size=4), st.data())
def test_any_change_to_any_layout_reads_back(old, data):
    new = mutated(copy.deepcopy(old), data.draw)
    text = rewritten(spelt(old, data.draw), new)
    assert json.dumps(parse_json(text, text), sort_keys=True) == json.dumps(new, sort_keys=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_keeps_its_encoding_and_line_ends(tmp_path, encoding):
    path = tmp_path / "hero.json"
    path.write_bytes('{\r\n  "é": 1\r\n}\r\n'.encode(encoding))
    document = JsonDocument(path)
    document.text = document.text_for({"é": 2})
    document.save()
    assert path.read_bytes() == '{\r\n  "é": 2\r\n}\r\n'.encode(encoding)
    assert not document.is_edited


def test_a_file_that_changed_on_disk_is_overwritten_only_when_asked(tmp_path):
    path = tmp_path / "hero.json"
    path.write_text("[1]")
    document = JsonDocument(path)
    document.text = document.text_for([2])
    path.write_text("[3]")
    with pytest.raises(MotionMatchError, match="changed on disk"):
        document.save()
    assert path.read_text() == "[3]"
    document.save(overwrite=True)
    assert path.read_text() == "[2]"
