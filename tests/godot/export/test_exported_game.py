"""Godot's own export, with the real release template."""

import json
import shutil
import sys
import zipfile

import pytest

import motion_match as mm
from motion_match.godot.platforms import this_platform
from motion_match.godot.shipping.game import signable
from motion_match.project.editor import exporting
from tests import mannequin
from tests.godot.export import games
from tests.godot.harness import Project

RUNTIME = f"motion_match.{this_platform().name}"


@pytest.fixture(scope="module")
def source(godot, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("source") / "my $game é")
    games.add_game(project)
    return project


@pytest.fixture(scope="module")
def game(source, template, tmp_path_factory):
    """Moved after the export, to a path with spaces and accents."""
    folder = tmp_path_factory.mktemp("exported")
    games.write_preset(source, template, processor=this_platform().processor)
    status, run = games.export(source, folder / "first/game.bin")
    assert (status, run.faults) == (0, []), run.log
    return (folder / "first").rename(folder / "Mes Jeux déjà vus 日本") / "game.bin"


def test_it_plays_with_every_python_hidden_and_ignores_the_players_settings(game, source, program, tmp_path):
    program("unshare")
    version = "{}.{}".format(*sys.version_info)
    user_site = tmp_path / f"lib/python{version}/site-packages"
    user_site.mkdir(parents=True)
    for name in "json.py", "sitecustomize.py", "usercustomize.py", "motion_match.py", "trap.pth":
        for folder in tmp_path, user_site:
            (folder / name).write_text("import os; os._exit(3)\n")
    settings = dict.fromkeys(["PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "VIRTUAL_ENV"], tmp_path)
    settings |= {"PYTHONEXECUTABLE": tmp_path / "python", "PYTHONIOENCODING": "none", "LC_ALL": "C"}
    hidden = games.hiding([*games.python_places(), source.folder])

    run = games.play(game, hidden, tmp_path, **settings)

    games.assert_plays(run)
    used = [path for kind in ("path", "modules", "libraries") for path in run["python"][kind]]
    assert len(used) > 50
    assert [path for path in used if not path.startswith(str(game.with_name(RUNTIME)))] == []


def test_it_uses_its_own_python_when_started_from_the_projects_folder(game, source):
    run = games.play(game, folder=source.folder)
    assert all(path.startswith(str(game.parent)) for path in run["python"]["path"])


def test_it_adds_at_most_20_mb_with_no_tools_and_no_path_of_this_machine(game, source):
    assert games.added_bytes(game) <= 20e6
    licenses = {path.name for path in game.with_name(RUNTIME).glob("licenses/*")}
    assert licenses >= {"Python.txt", "Software in Python.txt", "cffi.txt", "Motion Match.txt"}
    with zipfile.ZipFile(game.with_name(RUNTIME) / "game.zip") as code:
        assert not [name for name in code.namelist() if "/baker/" in name or "/editor/" in name]
        packed = b"".join(map(code.read, code.namelist()))
    assert not [path for path in (source.folder, games.ROOT) if bytes(path) in packed]


@pytest.mark.parametrize("lost", ["python.cfg", "python._pth", "stdlib.zip", "game.zip", "libpython*"])
def test_with_a_file_missing_it_says_so_and_does_not_crash(game, lost):
    path = next(game.with_name(RUNTIME).glob(lost))
    away = shutil.move(path, game.parent)
    try:
        assert "Install the game again" in games.play(game).faults[0]
    finally:
        shutil.move(away, path)


def test_an_export_of_chosen_scenes_in_one_file_plays(source, template, tmp_path):
    options = "binary_format/embed_pck=true\n"
    games.write_preset(
        source, template, processor=this_platform().processor, only_scenes=True, options=options
    )
    status, run = games.export(source, tmp_path / "out/game.bin")
    assert (status, run.faults) == (0, []), run.log
    games.assert_plays(games.play(tmp_path / "out/game.bin"))


def test_with_automatic_bakes_off_a_stale_database_is_exported_with_a_warning(source, capsys):
    model = source.copy(mannequin.glb("Idle", "Walk"), "old/man.glb")
    profile = source.write("old/man.json", '{"model": "man.glb"}')
    mm.bake(profile).save(model.with_suffix(".mmdb"))
    profile.write_text('{"model": "man.glb", "scale": 2}')
    exporting.main(str(source.folder), this_platform().system, this_platform().processor)
    shutil.rmtree(model.parent)
    assert json.loads(capsys.readouterr().out)["warnings"] == [
        "old/man.mmdb: man.json has changed since the bake. Bake it again."
    ]


def test_the_game_gets_a_new_bake_of_a_stale_database(source, template, tmp_path):
    model = source.copy(mannequin.glb("Idle", "Walk"), "old/man.glb")
    profile = source.write("old/man.json", '{"model": "man.glb"}')
    mm.bake(profile).save(stale := model.with_suffix(".mmdb"))
    profile.write_text('{"model": "man.glb", "scale": 2}')
    mm.bake(profile).save(fresh := tmp_path / "fresh.mmdb")
    before = stale.read_bytes()
    games.write_preset(source, template, processor=this_platform().processor)
    status, run = games.export(source, tmp_path / "out/game.bin")
    after = stale.read_bytes()
    shutil.rmtree(model.parent)
    assert (status, run.faults) == (0, []), run.log
    packed = (tmp_path / "out/game.pck").read_bytes()
    assert (fresh.read_bytes() in packed, before in packed, after == before) == (True, False, True)


def test_a_failed_export_leaves_the_earlier_one(source, template, tmp_path):
    (out := tmp_path / "out").mkdir()
    earlier = dict.fromkeys(["game.bin", "game.pck", "game.txt"], b"earlier")
    for name, contents in earlier.items():
        (out / name).write_bytes(contents)
    node = source.write("python/heavy.py", "import sqlite3\n")
    games.write_preset(source, template, processor=this_platform().processor)
    status, run = games.export(source, out / "game.bin")
    node.unlink()
    assert status != 0
    assert "heavy.py" in run.faults[0]
    assert {path.name: path.read_bytes() for path in out.iterdir()} == earlier


def test_an_export_for_a_platform_with_no_runtime_fails_and_says_what_to_run(source, template, tmp_path):
    stand_in = tmp_path / "template.exe"  # Godot only reads which processor it is for.
    stand_in.write_bytes(b"MZ".ljust(60, b"\0") + b"\x40\0\0\0PE\0\0\x64\x86".ljust(512, b"\0"))
    games.write_preset(source, stand_in, "Windows Desktop", options="application/modify_resources=false\n")
    status, run = games.export(source, tmp_path / "out/game.exe")
    assert status != 0
    assert "Run `motion-match package --platform windows-x86_64`" in run.faults[0]
    assert list((tmp_path / "out").iterdir()) == []


def test_it_plays_with_its_modules_named_as_they_are_for_macos(game, tmp_path):
    folder = shutil.copytree(game.parent, tmp_path / "game") / RUNTIME
    for module in [*folder.glob("extensions/*.so"), *folder.glob("native/*.so")]:
        module.rename(module.with_name(signable(module.name)))
    assert (folder / "native/_core.dylib").is_file()
    games.assert_plays(games.play(folder.with_name(game.name)))


def test_it_carries_the_licence_of_all_that_is_in_it(game):
    text = "".join(path.read_text("utf-8") for path in game.with_name(RUNTIME).glob("licenses/*"))
    for holder in (
        "Python Software Foundation",
        "Juan Linietsky",
        "OpenSSL",
        "Motion Match",
        "---- Apache-2.0 ----",
    ):
        assert holder in text
