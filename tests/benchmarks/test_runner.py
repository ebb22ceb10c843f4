import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import Report

ROOT = Path(__file__).parents[2]


def run(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "MOTION_MATCH_TEST_DATA"}
    command = [sys.executable, "-m", "benchmarks", *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=600)


def test_a_quick_run_gives_figures_and_judges_none(data, tmp_path):
    names = ["bake", "search", "search_in_play"]
    result = run(*names, "--quick", "--data", data, "--json", tmp_path / "figures.json")
    assert result.returncode == 0, result.stdout + result.stderr
    figures = json.loads((tmp_path / "figures.json").read_text())
    for name in names:
        assert {record["verdict"] for record in figures[name] if "verdict" in record} == {"not judged"}


def test_missing_data_is_named():
    result = run("bake")
    assert (result.returncode, "needs o3de_locomotion_bvh" in result.stderr) == (1, True)


def test_a_figure_past_its_limit_is_a_miss(capsys):
    report = Report(None, quick=False)
    report.target("fast", 20, at_least=18)
    report.target("slow", 1.6, at_most=1.5)
    report.target("unknown", float("nan"), at_most=1)
    assert report.missed == ["slow", "unknown"]
    assert "- fast: 20 (at least 18: met)" in capsys.readouterr().out
