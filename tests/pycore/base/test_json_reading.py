import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from motion_match.base.errors import MotionMatchError
from motion_match.base.json_reading import parse_json, portable_path, read_json

VALUE = {"name": "Zoë\u2019s café", "clips": [1, -2.5, True, None, {}, []]}
TEXT = json.dumps(VALUE, indent=2, ensure_ascii=False)

names = st.text(st.characters(exclude_characters=".", exclude_categories=["Cs"]), max_size=8)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | names
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(names, inner), max_leaves=12)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_every_way_of_saving_reads_the_same(tmp_path, encoding, line_end):
    path = tmp_path / "a.json"
    path.write_bytes(f"// mine\n{TEXT}\n".replace("\n", line_end).encode(encoding))
    assert read_json(path) == VALUE


@given(values, st.booleans())
def test_it_agrees_with_the_standard_reader(value, escaped):
    text = json.dumps(value, ensure_ascii=escaped)
    assert parse_json(text, "a") == parse_json(f"/* a comment */ {text}", "a") == value


@given(st.text('{}[]",:\\/*-.1eu \ntruen', max_size=14))
def test_any_text_gives_a_value_or_our_error(text):
    try:
        json.dumps(parse_json(text, "a"), allow_nan=False)
    except MotionMatchError as error:
        assert str(error).startswith("a: ")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"a": [1, 2,], /* b */ "c": "//d", // e\n}', {"a": [1, 2], "c": "//d"}),
        ("[.5, +1, 2., 1E3, True, FALSE]", [0.5, 1, 2.0, 1000.0, True, False]),
        (r'["clips\run.bvh", "My Clips\Walk", "a\\b.glb"]', [r"clips\run.bvh", r"My Clips\Walk", r"a\b.glb"]),
        (r'["anim\\caf\u00e9.bvh", "users\u1.glb"]', ["anim\\café.bvh", r"users\u1.glb"]),
        (r'"two\nlines"', "two\nlines"),
    ],
)
def test_what_people_type_is_read_as_they_meant_it(text, value):
    assert parse_json(text, "a") == value


def test_a_folder_typed_with_backslashes_is_mended():
    assert portable_path(parse_json(r'"clips\turns\new"', "a")) == "clips/turns/new"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1,\n "a": 2}', 'line 2, column 2: "a" is given twice'),
        ("[1,\n  NaN]", "line 2, column 3: NaN is not a finite number"),
        ("[1e999]", "not a finite number"),
        ("[" + "9" * 5000 + "]", "not a finite number"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: .*Add the comma"),
        ('{"a": 1,5}', "decimals with a point"),
        ("{'a': 1}", "straight double quotes"),
        ('{"a": walk}', "Put text in double quotes"),
        ('{"a": [1', "the file ends"),
        ('{"a": "C:\\clips\\"}', "use / instead"),
        ("[1,,2]", "expected a value"),
        ("[1}", "expected a comma or ]"),
        ("{} {}", "more after the end"),
        (" // nothing", "empty"),
    ],
)
def test_a_fault_is_placed_and_explained(text, message):
    with pytest.raises(MotionMatchError, match=f"a.json: .*{message}"):
        parse_json(text, "a.json")


@pytest.mark.parametrize("limit", [3, 5000])
def test_nesting_is_allowed_up_to_the_limit_and_no_further(limit):
    assert len(parse_json("[" * limit + "]" * limit, "a", depth_limit=limit)) == 1
    with pytest.raises(MotionMatchError, match=f"column {limit + 1}: this is nested more than"):
        parse_json("[" * (limit + 1) + "]" * (limit + 1), "a", depth_limit=limit)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(TEXT)
    with pytest.raises(MotionMatchError, match="the limit is 10"):
        read_json(tmp_path / "a.json", size_limit=10)
