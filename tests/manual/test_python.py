"""The manual's Python runs, page by page, with no error or warning."""

import shutil
from functools import cache
from pathlib import Path

import pytest

import motion_match as mm
from tests import mannequin
from tests.manual.pages import PAGES, ROOT

_IN_THE_ENGINE = PAGES["docs/bridge.md"]
_bake = cache(mm.bake)


@pytest.mark.filterwarnings("error::motion_match.MotionMatchWarning")
def test_the_pages_python_runs(tmp_path, monkeypatch, subtests):
    """One test, so that one process bakes the mannequin."""
    monkeypatch.setattr(mm, "bake", lambda source: _bake(Path(source).resolve()))
    for page in PAGES.values():
        if page is _IN_THE_ENGINE or not page.blocks("python"):
            continue
        folder = tmp_path / page.name
        folder.mkdir(parents=True)
        monkeypatch.chdir(folder)
        for name in ("profiles", "demo_project"):
            (folder / name).symlink_to(ROOT / name)
        shutil.copyfile(mannequin.glb(*mannequin.BASIC), "hero.glb")
        mm.bake("profiles/mannequin.json").save("hero.mmdb")
        names = {}
        with subtests.test(page.name):
            for block in page.blocks("python"):
                exec(block.compiled(), names)


def test_the_python_that_needs_the_engine_compiles():
    assert [block.compiled() for block in _IN_THE_ENGINE.blocks("python")]
