"""Each limit in docs/limits.md has an input in oversized.py that is refused quickly, under a memory cap."""

import json
import re
import subprocess
import sys

import pytest

from tests.hardening.sanitized import ROOT

_PAGE = (ROOT / "docs/limits.md").read_text(encoding="utf-8").partition("## Bad input")[0]
ROWS = dict(re.findall(r"^\| (.+) \| (\d.*) \|$", _PAGE, re.MULTILINE))
UNITS = {"MB": 1 << 20, "GB": 1 << 30, "hours": 3600}


@pytest.fixture(scope="module")
def messages():
    command = [sys.executable, "-m", "tests.hardening.oversized"]
    return json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)


def test_every_case_has_its_row(messages):
    assert messages.keys() == ROWS.keys()


@pytest.mark.parametrize("row", ROWS)
def test_input_past_a_limit_is_refused_with_the_documented_figure(messages, row):
    figure, _, unit = ROWS[row].partition(" ")
    limit = int(figure.replace(",", "")) * UNITS.get(unit, 1)
    for message in messages[row]:
        numbers = re.findall(r"\d+(?:e\+\d+)?", message.replace(",", ""))
        assert "FAULT" not in message and limit in map(float, numbers), message
