"""`motion-match replay`, and recordings in `simulate`."""

import json

import pytest
from click.testing import CliRunner

import motion_match as mm
from motion_match.cli.main import main
from tests import walker


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    walker.database(*walker.gaits()).save("hero.mmdb")
    (tmp_path / "stick.csv").write_text("time,x,z\n0,0,0\n0.5,0,1.2\n2,3,0\n4,0,0\n")
    run("simulate", "hero.mmdb", "--stick", "stick.csv", "--record", "run.mmrec")
    return tmp_path


def test_a_recording_finds_its_database_and_replays_bit_for_bit(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    output = run("replay", folder / "run.mmrec", "--check", "--history")
    assert "360 frames" in output and "bit for bit" in output and "run at" in output


def test_other_settings_and_weights_list_the_differences(folder):
    report = json.loads(run("replay", "run.mmrec", "--set", "improvement_margin=1000", "--json"))
    assert report["altered"] and not report["identical"]
    assert ("run", "walk") in {
        (each["recorded_clip"], each["replayed_clip"]) for each in report["differences"]
    }
    assert "choices differ from" in run("replay", "run.mmrec", "--weight", "path=0", "--check", status=1)


def test_another_bake_is_named_as_one(folder):
    walker.database(*walker.gaits()[:2]).save("slow.mmdb")
    output = run("replay", "run.mmrec", "slow.mmdb")
    assert "slow.mmdb: another bake" in output and "run at" in output


def test_a_moment_is_explained(folder):
    switch = mm.Recording.load("run.mmrec").entries[0]
    assert "Switched" in run("replay", "run.mmrec", "--explain", switch.seconds)
    report = json.loads(run("replay", "run.mmrec", "--explain", switch.seconds, "--json"))["explanation"]
    assert [each["clip"] for each in report["candidates"] if each["verdict"] == "chosen"] == [switch.clip]
    assert report["query"] == report["recorded"]["query"]


def test_a_recording_is_a_stick(folder):
    scripted, recorded = (
        json.loads(run("simulate", "hero.mmdb", "--stick", stick, "--json"))
        for stick in ("stick.csv", "run.mmrec")
    )
    assert recorded.pop("clips") == scripted.pop("clips")
    assert recorded.pop("gait") == scripted.pop("gait")
    assert recorded == pytest.approx(scripted, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["replay", "hero.mmdb"], "hero.mmdb: this is not a recording"),
        (["replay", "rum.mmrec"], 'Did you mean "run.mmrec"'),
        (["replay", "run.mmrec", "--weight", "path"], "CHANNEL=NUMBER"),
        (["replay", "run.mmrec", "--weight", "path=nan"], "finite number"),
        (["replay", "run.mmrec", "--explain", "60"], "from 0.00 to 6.00"),
        (["simulate", "hero.mmdb", "--record", "hero.mmdb"], "one of the files being read"),
    ],
)
def test_mistakes_are_named(folder, arguments, message):
    assert message in run(*arguments, status=1)


def test_a_database_that_has_gone_is_asked_for(folder):
    (folder / "hero.mmdb").unlink()
    assert "hero.mmdb, which is not here" in run("replay", "run.mmrec", status=1)


@pytest.mark.parametrize("moved", ["baked/hero.mmdb", "baked/renamed.mmdb", "hero.mmdb"])
def test_the_recorded_bake_is_found_nearby(folder, moved):
    for name in ("runs", "baked"):
        (folder / name).mkdir()
    (folder / "run.mmrec").rename("runs/run.mmrec")
    (folder / "hero.mmdb").rename(moved)
    walker.database(*walker.gaits()[:2]).save("runs/hero.mmdb")
    assert "bit for bit" in run("replay", "runs/run.mmrec", "--check")


def test_a_recording_that_is_saved_far_away_finds_its_database(folder, tmp_path_factory, monkeypatch):
    far = tmp_path_factory.mktemp("far") / "a/b"
    run("simulate", "hero.mmdb", "--seconds", 1, "--record", far / "run.mmrec")
    monkeypatch.chdir(far)
    assert "bit for bit" in run("replay", "run.mmrec", "--check")
