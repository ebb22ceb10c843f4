"""Every command that writes follows one rule."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from motion_match.cli.main import main
from tests import mannequin, sprite_sheets, walker

SIMULATE = ("simulate", "walker.mmdb", "--seconds", "1")
# A command, a name for its output, and the name of a user's file that it would take for one.
WRITERS = {
    "record": ((*SIMULATE, "--record"), "run.mmrec", "mine.glb"),
    "run plot": ((*SIMULATE, "--plot"), "run.svg", "mine.png"),
    "coverage plot": (("inspect", "walker.mmdb", "--plot"), "a.png", "mine.png"),
    "atlas plot": (("inspect", "sheet.json", "--plot"), "a.png", "mine.png"),
    "bake": (("bake", "hero.glb", "-o"), "a.mmdb", "mine.glb"),
    "init": (("init", "hero.glb", "-o"), "a.json", "mine.json"),
    "init cels": (("init", "sheet.json", "-o"), "a.cels.json", "mine.json"),
    "prepare": (("prepare", "hero.glb", "-o"), "a.glb", "mine.glb"),
    "package": (("package", "-o"), "a.zip", "mine.zip"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))
    shutil.copy(mannequin.glb("Idle", "Walk", in_place=True, with_mesh=False), "hero.glb")
    walker.database(*walker.gaits()).save("walker.mmdb")
    sprite_sheets.aseprite(tmp_path)


def run(*arguments, status=0):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def forced(command):
    return ("--force",) if command[0] in ("init", "prepare") else ()


@pytest.mark.parametrize("writer", WRITERS)
def test_a_users_file_is_kept_by_its_name_and_through_a_link(writer):
    command, output, mine = WRITERS[writer]
    Path(mine).write_text("a year's work")
    Path(output).symlink_to(mine)
    for name in (mine, output):
        assert f"{name}: the file exists" in run(*command, name, status=1)
    assert Path(mine).read_text() == "a year's work" and Path(output).is_symlink()


@pytest.mark.parametrize("writer", WRITERS)
def test_a_read_only_file_is_kept_even_by_force(writer):
    command, output, _ = WRITERS[writer]
    Path(output).touch(0o444)
    assert "read-only" in run(*command, output, *forced(command), status=1)
    assert Path(output).read_bytes() == b""


@pytest.mark.parametrize("writer", ["record", "run plot", "bake", "init", "init cels", "prepare"])
def test_an_earlier_output_is_replaced_and_a_link_to_it_stays(writer):
    command, output, _ = WRITERS[writer]
    run(*command, output)
    Path(output).chmod(0o640)
    before = Path(output).stat()
    (link := Path(f"link {output}")).symlink_to(output)
    run(*command, link.name, *forced(command))
    after = Path(output).stat()
    assert link.is_symlink() and after.st_ino != before.st_ino and after.st_mode == before.st_mode


@pytest.mark.parametrize("suffix", ["png", "pdf", "jpg", "webp"])
def test_each_kind_of_plot_is_known_for_ours(suffix):
    for _ in range(2):
        run("inspect", "sheet.json", "--plot", f"a.{suffix}")


def test_a_source_under_another_name_is_kept_even_by_force():
    Path("same.glb").hardlink_to("hero.glb")
    assert "being read" in run("prepare", "hero.glb", "-o", "same.glb", "--force", status=1)


def test_a_damaged_database_can_be_baked_again():
    Path("a.mmdb").write_text("version https://git-lfs")
    run("bake", "hero.glb", "-o", "a.mmdb")
    run("inspect", "a.mmdb")
