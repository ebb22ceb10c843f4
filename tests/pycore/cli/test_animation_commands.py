import hashlib
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import motion_match as mm
from motion_match.base.json_writing import write_json
from motion_match.cli import kaykit
from motion_match.cli.main import main
from tests import mannequin as files
from tests.databases import own_features
from tests.web_server import serving
from tools import mannequin

CLIPS = Path("my clips é")
HERO = CLIPS / "hero.glb"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work" / CLIPS).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))
    shutil.copy(files.glb("Idle", "Walk", in_place=True, with_mesh=False), HERO)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def report(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)


def problems(*arguments, status=0):
    found = report("validate", *arguments, status=status)["problems"]
    return [(problem["severity"], problem["check"], problem["place"]) for problem in found]


def profile(*clips):
    write_json("hero.json", {"model": HERO.as_posix(), "animations": {"clips": ["Idle", *clips]}})
    return "hero.json"


def test_bake_takes_a_folder_and_says_what_it_guessed():
    said = run("bake", CLIPS, "-o", "out/hero.mmdb").stdout
    assert "Walk: in place" in said
    assert f"{len(own_features(mm.load('out/hero.mmdb'))):,} poses in 2 clips" in said
    baked = report("bake", HERO)
    assert (baked["output"], baked["clips"], baked["dimensions"]) == ("hero.mmdb", ["Idle", "Walk"], 27)
    assert Path("hero.mmdb").read_bytes() == Path("out/hero.mmdb").read_bytes()


@pytest.mark.parametrize("arguments", ["--nope", "nope", "bake", "bake --nope", "inspect a --steps x"])
def test_a_misused_command_exits_with_1_and_shows_its_usage(arguments):
    assert "Usage: motion-match" in run(*arguments.split(), status=1).stderr


def test_the_profile_that_init_writes_bakes_the_same_from_any_folder():
    run("init", HERO, "-o", "profiles/hero.json")
    np.testing.assert_allclose(mm.bake("profiles/hero.json").features, mm.bake(HERO).features, atol=1e-5)


def test_a_model_is_found_under_assets():
    write_json("hero.json", {"model": "hero.glb"})
    assert "--assets" in run("bake", "hero.json", status=1).stderr
    assert report("bake", "hero.json", "--assets", CLIPS)["clips"] == ["Idle", "Walk"]


def test_a_model_is_downloaded_only_on_request_and_then_kept(monkeypatch):
    write_json("hero.json", {"model": "hero.glb"})
    with serving({"/hero.glb": HERO.read_bytes()}) as (address, asked):
        monkeypatch.setattr(kaykit, "SOURCE", address)
        monkeypatch.setattr(kaykit, "MODELS", {"hero.glb": hashlib.sha256(HERO.read_bytes()).hexdigest()})
        run("bake", "hero.json", status=1)
        assert asked == []
        run("bake", "hero.json", "--download")
        run("bake", "hero.json")
        assert asked == ["/hero.glb"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["init", HERO, "-o", "mine.json"], "--force"),
        (["init", HERO, "-o", HERO, "--force"], "End the name in .json"),
        (["bake", HERO, "-o", "mine.json"], "is not a database"),
        (["prepare", HERO, "--profile", "mine.json"], "--force"),
        (["prepare", CLIPS, "-o", HERO, "--force"], "one of the files being read"),
    ],
)
def test_no_file_of_the_users_is_replaced_unasked(arguments, message):
    Path("mine.json").write_text("edited")
    before = HERO.read_bytes()
    assert message in run(*arguments, status=1).stderr
    assert (Path("mine.json").read_text(), HERO.read_bytes()) == ("edited", before)


def test_force_replaces_a_profile_and_a_failed_bake_keeps_the_database():
    Path("hero.json").write_text("edited")
    run("init", HERO, "--force")
    run("bake", "hero.json")
    before = Path("hero.mmdb").read_bytes()
    assert 'Did you mean "Walk"' in run("bake", profile("Wlak"), status=1).stderr
    assert Path("hero.mmdb").read_bytes() == before


@pytest.mark.parametrize("command", ["bake", "init", "inspect", "validate", "prepare"])
@pytest.mark.parametrize(
    "name", ["absent.glb", "cut.glb", "cut.json", "cut.mmdb", "n" * 300 + ".bvh"], ids=lambda n: n[:9]
)
def test_bad_input_exits_with_1_and_names_the_file(command, name):
    for cut in ("cut.glb", "cut.json", "cut.mmdb"):
        Path(cut).write_bytes(HERO.read_bytes()[:500])
    assert name[:3] in run(command, name, status=1).stderr


def test_inspect_lists_a_file_as_it_is():
    (listed,) = report("inspect", HERO)["files"]
    assert [clip["name"] for clip in listed["clips"]] == ["Idle", "Walk"]
    assert {"name": "Hips", "parent": "Root"} in listed["bones"]
    assert "\n    Hips\n" in run("inspect", HERO, "--bones").stdout


def test_inspect_reports_and_draws_the_coverage():
    run("bake", HERO)
    found = report("inspect", "--plot", "hero.mmdb")
    assert found["clips"][1]["median_speed"] == pytest.approx(mannequin.WALK_SPEED, rel=0.05)
    assert "back" in found["coverage"]["holes"]["walking"]
    assert "forward" not in found["coverage"]["holes"]["walking"]
    with Image.open(found["plot"]) as picture:
        assert len(picture.convert("RGB").getcolors(1 << 24)) > 100
    assert "(left_foot)" in run("inspect", "hero.mmdb", "--bones").stdout


def test_names_cannot_steer_the_terminal():
    run("bake", profile({"clip": "Walk", "name": "a\x1b[2J$\\frac$"}))
    assert r"a\x1b[2J" in run("inspect", "hero.mmdb", "--plot", "a.svg").stdout


def test_validate_warns_of_what_a_profile_gets_wrong():
    assert problems(profile("Walk"), "--strict") == []
    assert problems(profile({"clip": "Walk", "velocity": [0, 0, 3]})) == [("warning", "speed", "Walk")]
    assert "1 warning" in run("validate", "hero.json", "--strict", status=1).stdout
    assert ("warning", "loop", "Walk") in problems(profile({"clip": "Walk", "end": 0.6, "loop": True}))
    assert problems(profile("Wlak"), status=1) == [("error", "input", "")]


def test_an_edited_source_makes_the_database_stale(tmp_path):
    database = tmp_path / "far/away/hero.mmdb"
    run("bake", profile("Walk"), "-o", database)
    assert problems(database) == []
    profile({"clip": "Walk", "speed": 2})
    assert problems(database, status=1) == [("error", "stale", "hero.json")]
    profile("Walk")
    shutil.copy(files.glb("Idle", "Walk", with_mesh=False), HERO)
    assert problems(database, status=1) == [("error", "stale", HERO.as_posix())]


def test_the_sources_of_someone_elses_database_are_looked_for_nearby(tmp_path):
    mm.bake(HERO).save("hero.mmdb")
    assert problems("hero.mmdb") == []
    moved = shutil.move(HERO, tmp_path / "cache.glb")
    assert problems("hero.mmdb") == [("warning", "stale", "")]
    shutil.move(moved, HERO)
    assert problems("hero.mmdb", HERO) == []


def test_prepare_writes_a_glb_and_its_profile():
    written = report("prepare", profile("Walk"), "--profile", "out/again.json")
    assert (written["output"], written["root"]) == ("hero.prepared.glb", "Root")
    np.testing.assert_allclose(mm.bake("out/again.json").features, mm.bake("hero.json").features, atol=0.005)


def test_sprites_go_to_the_cel_graph_commands():
    Image.radial_gradient("L").resize((64, 16)).save("sheet.png")
    graph = report("init", "sheet.png", "--grid", "16x16")["output"]
    assert report("validate", graph)["ok"]
    assert "need no bake" in run("bake", graph, status=1).stderr
    assert "--grid is for sprites" in run("init", HERO, "--grid", "16", status=1).stderr


def test_force_replaces_nothing_that_the_profile_leads_to():
    shutil.copy(files.glb("Attack1", with_mesh=False), attack := CLIPS / "attack.glb")
    write_json("set.json", {"files": CLIPS.as_posix()})
    write_json("hero.json", {"animations": "set.json"})
    write_json(path := CLIPS / "Walk.motion.json", {"times": [0, 1], "positions": [[0, 0], [0, 1.4]]})
    for kept, *arguments in (
        (Path("set.json"), "prepare", "hero.json", "--profile"),
        (attack, "prepare", "hero.json", "-o"),
        (path, "init", CLIPS, "-o"),
    ):
        before = kept.read_bytes()
        assert "being read" in run(*arguments, kept, "--force", status=1).stderr
        assert kept.read_bytes() == before


def test_a_folder_of_vrm_files_with_a_picture_is_no_sprite_sheet():
    HERO.rename(HERO.with_suffix(".vrm"))
    Image.new("RGB", (8, 8)).save(CLIPS / "thumbnail.png")
    assert report("bake", CLIPS)["clips"] == ["Idle", "Walk"]


@pytest.mark.parametrize("option", ["--seconds", "--speed", "--rate"])
def test_nan_is_refused_where_a_range_is_asked_for(option):
    assert f"{option} nan: give a number" in run("simulate", "hero.mmdb", option, "nan", status=1).stderr


def test_a_bake_lists_the_actions_and_how_high_a_climb_goes(tmp_path):
    source = files.glb("Idle", "Mantle", "Wave", with_mesh=False)
    output = CliRunner().invoke(main, ["bake", str(source), "-o", str(tmp_path / "a.mmdb")]).output
    assert "wave: Wave" in output
    rise = re.search(r"climb: Mantle \(rises ([\d.]+) m; windows edge, top\)", output)[1]
    assert float(rise) == pytest.approx(1.3, abs=0.03)
