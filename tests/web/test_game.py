"""One game, played on this machine and then, from Godot's own export, in Chromium.

GODOT_WEB_THREADS_TEMPLATE names a template with threads, to play it with that too.
"""

import base64
import gzip
import io
import marshal
import os
import shutil

import numpy as np
import pytest
from PIL import Image

from motion_match.base.errors import MotionMatchError
from motion_match.godot.c_sources import build_id
from tests import sprite_sheets
from tests.godot.harness import Project
from tests.web import games
from tools import browser

THREADS_TEMPLATE = os.environ.get("GODOT_WEB_THREADS_TEMPLATE")


@pytest.fixture(scope="module")
def source(godot, runtime, tmp_path_factory):
    project = Project(godot, tmp_path_factory.mktemp("source") / "my $game é")
    games.add_game(project)
    project.import_assets()
    return project


@pytest.fixture(scope="module")
def desktop(source):
    return source.launch("--fixed-fps", "60")


@pytest.fixture(scope="module", params=["nothreads", *["threads"] * bool(THREADS_TEMPLATE)])
def exported(request, source, desktop, web_template, tmp_path_factory):
    folder, threads = tmp_path_factory.mktemp("exported") / request.param, request.param == "threads"
    status, run = games.export(source, THREADS_TEMPLATE if threads else web_template, folder, threads=threads)
    assert (status, run.faults) == (0, []), run.log
    browser.give_arguments(folder / "index.html", ["--fixed-fps", "60"])
    return folder


@pytest.fixture(scope="module")
def web(exported, chromium, screenshots):
    visit = browser.Visit(chromium, viewport={"width": 640, "height": 400})
    with browser.serving(exported) as address:
        visit.page.goto(address)
        pictures = [Image.open(io.BytesIO(base64.b64decode(each))) for each in visit.wait_for("pictures")]
    visit.page.close()
    assert visit.errors == []
    screenshots.mkdir(parents=True, exist_ok=True)
    pictures[0].save(screenshots / f"game-{exported.name}.png")
    return visit.reports | {"pictures": [np.asarray(picture.convert("RGB"), int) for picture in pictures]}


@pytest.mark.parametrize("stage", ["walk 1", "walk 4", "action", "after"])
def test_both_playbacks_move_as_on_a_desktop_and_go_on_from_its_saves(web, desktop, stage):
    assert all(web["restored"])
    for (clip, numbers), (expected_clip, expected) in zip(web[stage], desktop[stage], strict=True):
        assert clip == expected_clip
        assert numbers == pytest.approx(expected, abs=1e-4)


def test_they_walk_run_and_act_with_the_same_signals(web, desktop):
    for stage, clip in ("walk 1", "Walk"), ("walk 4", "Run"), ("action", "Wave"):
        assert [clip in each[0] for each in web[stage]] == [True, True]
    assert web["signals"] == desktop["signals"]
    assert {"attack", "footstep_left"} <= {name for _, name in web["signals"]}


def test_a_crowd_that_asks_for_threads_moves_as_on_a_desktop(web, desktop):
    assert web["crowd"] == desktop["crowd"]
    assert "Wave" in web["crowd"][1][3]


def test_the_crowd_and_the_characters_are_drawn(web):
    everything, no_crowd, neither = web["pictures"]
    assert (everything != no_crowd).any(axis=2).sum() > 2000
    assert (no_crowd != neither).any(axis=2).sum() > 1000


def test_every_kind_of_atlas_plays_and_is_drawn(web, desktop):
    assert web["cels"] == desktop["cels"]
    drawings = [np.asarray(sprite_sheets.drawing(index), int) for index in (2, 3, 4)]
    for index, kind in enumerate(sprite_sheets.EXPORTERS):
        shown = web["pictures"][0][:20, 32 * index : 32 * index + 16]
        gaps = [np.abs(shown - drawing[..., :3])[drawing[..., 3] == 255].max() for drawing in drawings]
        assert min(gaps) <= 4, kind


def test_the_projects_own_node_has_the_standard_library(web, desktop):
    assert web["python"]["platform"] == ["emscripten", "wasm"]
    assert web["python"]["answers"] == desktop["python"]["answers"]


def test_a_database_loads_in_the_background(web, exported):
    assert web["threads"] == [exported.name == "threads", ["attack"]]


def test_it_adds_at_most_3_mb_gzipped_and_no_path_of_this_machine(exported, source, runtime):
    (library,) = exported.glob("motion_match.*")
    pack = (source.folder / ".godot/motion_match/export/web_modules.bin").read_bytes()
    assert len(gzip.compress(library.read_bytes(), 6)) + len(gzip.compress(pack, 6)) <= 3e6
    assert not [name for name in marshal.loads(pack)[2] if ".baker" in name or ".editor" in name]
    for place in source.folder, games.games.ROOT, runtime.parents[1]:
        assert bytes(place) not in pack + library.read_bytes()


def test_it_carries_the_licence_of_all_that_is_in_it(exported):
    text = (exported / "index.licenses.txt").read_text(encoding="utf-8")
    holders = "Python Software Foundation", "Jean-loup Gailly", "Expat maintainers", "Unicode, Inc.", "HACL*"
    for words in (
        *holders,
        "Emscripten authors",
        "Juan Linietsky",
        "FreeType",
        "== cffi ==",
        "== Motion Match ==",
    ):
        assert words in text


def test_a_pack_from_another_export_is_named_as_the_fault(exported, chromium, tmp_path):
    folder = shutil.copytree(exported, tmp_path / "mixed")
    library = next(folder.glob("motion_match.*"))
    library.write_bytes(library.read_bytes().replace(build_id().encode(), b"0" * 16))
    visit = browser.Visit(chromium, viewport={"width": 64, "height": 64})
    with browser.serving(folder) as address, pytest.raises(MotionMatchError):
        visit.page.goto(address)
        visit.wait_for("pictures")
    visit.page.close()
    assert "not from one export" in visit.errors[0]


def test_a_preset_without_extensions_names_the_box_and_leaves_nothing(source, web_template, tmp_path):
    status, run = games.export(source, web_template, tmp_path / "out", extensions=False)
    assert status != 0
    assert "tick Variant > Extensions Support" in run.faults[0]
    assert list((tmp_path / "out").iterdir()) == []
