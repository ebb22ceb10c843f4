"""Users' names reach the terminal as text."""

import json
import re

import pytest
from click.testing import CliRunner

from motion_match import CelGraph, MotionMatchError
from motion_match.cli.main import main
from tests import sprite_sheets

NAME = "a\x1b]0;b\x07\x9b2J\r\u202e\nerror: c"


@pytest.mark.parametrize(
    "arguments",
    [
        ("inspect", "good.cels.json"),
        ("validate", "good.cels.json"),
        ("validate", "bad.cels.json"),
        ("inspect", "bad.cels.json"),
        ("inspect", "lost.cels.json", "--plot", "a.svg"),
        ("inspect", "sheet.json"),
        ("init", "sheet.json"),
        ("bake", NAME),
        ("install", NAME),
        ("simulate", "a.mmdb", "b" + NAME),
    ],
)
def test_no_control_character_is_printed(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sprite_sheets.aseprite(tmp_path, [{"name": NAME, "from": 0, "to": 1}])
    for name, graph in {
        "good": {"atlas": "sheet.json", "root": {"driver": NAME, "cels": [NAME]}},
        "lost": {"atlas": NAME, "root": NAME},
        "bad": {"root": {"ref": NAME}},
    }.items():
        (tmp_path / f"{name}.cels.json").write_text(json.dumps(graph))
    output = CliRunner().invoke(main, arguments, catch_exceptions=False, color=True).output
    assert re.search(r"\\x1b|\\u001b", output)
    assert not re.search("\x1b]|[\x07\x9b\r\u202e]|\nerror: c", output)


def test_an_error_that_python_prints_is_text_too():
    with pytest.raises(MotionMatchError) as raised:
        CelGraph({"root": "a"}).create().set(NAME, float("nan"))
    assert r"\x1b" in str(raised.value) and "\x1b" not in str(raised.value)
