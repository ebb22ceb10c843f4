"""The editor's background jobs, without the editor."""

import json
import shutil
from dataclasses import replace

import pytest

import motion_match as mm
from motion_match.assets import load
from motion_match.assets.glb_writer import write_glb
from motion_match.project.checks.paces import paces
from motion_match.project.editor import jobs
from tests import mannequin, walker
from tools.mannequin import take


@pytest.fixture
def bake(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTION_MATCH_CACHE", str(tmp_path / "cache"))
    shutil.copy(mannequin.glb("Idle", "Walk"), tmp_path / "hero.glb")
    (tmp_path / "schema.json").write_text('{"extends": "locomotion"}')
    (tmp_path / "hero.json").write_text('{"model": "hero.glb", "schema": "schema.json"}')

    def run(when):
        paths = (str(tmp_path / name) for name in ("hero.mmdb", "draft", "report"))
        result = jobs.bake(*paths, progress=lambda *_: None, when=when)
        if result["baked"]:
            (tmp_path / "draft").replace(tmp_path / "hero.mmdb")
        return result

    return run


@pytest.mark.parametrize("source", ["schema.json", "hero.glb"])
def test_a_source_that_is_edited_after_the_bake_makes_it_stale(bake, tmp_path, source):
    assert str(tmp_path / source) in bake("stale")["files"]
    assert not bake("stale")["baked"]
    if source == "hero.glb":
        shutil.copy(mannequin.glb("Idle", "Run"), tmp_path / source)
    else:
        (tmp_path / source).write_text('{"extends": "locomotion_hands"}')
    old = (tmp_path / "hero.mmdb").read_bytes()
    assert bake("never")["stale"] == f"{source} has changed"
    assert (tmp_path / "hero.mmdb").read_bytes() == old
    assert bake("stale")["baked"]
    assert mm.load(tmp_path / "hero.mmdb").checksum == mm.bake(tmp_path / "hero.json").checksum


@pytest.mark.parametrize(
    ("file", "text", "problem"),
    [
        ("schema.json", '{"channels": []}', "schema.json: channels: the schema has no channels"),
        ("hero.json", '{"model": "hero.glb", "animations": {"clips": []}}', "there are no clips"),
        ("hero.json", "{", "hero.json: line 1"),
    ],
)
def test_a_faulty_document_is_named_and_leaves_the_database(bake, tmp_path, file, text, problem):
    bake("always")
    old = (tmp_path / "hero.mmdb").read_bytes()
    (tmp_path / file).write_text(text)
    result = bake("stale")
    assert problem in result["problem"]
    assert str(tmp_path / file) in result["files"]
    assert (tmp_path / "hero.mmdb").read_bytes() == old


def test_the_report_counts_in_the_source_clips_own_seconds(bake, tmp_path):
    clips = ["Idle", {"clip": "Walk", "start": 0.2, "speed": 2, "contacts": {"left": [[0.4, 0.7]]}}]
    (tmp_path / "hero.json").write_text(json.dumps({"model": "hero.glb", "animations": {"clips": clips}}))
    bake("always")
    walk = json.loads((tmp_path / "report").read_text())["clips"][1]
    assert walk["contacts"]["left"] == [pytest.approx([0.4, 0.7], abs=0.04)]
    assert walk["end"] == pytest.approx(take("Walk").duration, abs=0.02)


def test_a_clip_that_its_file_marks_as_a_loop_is_taken_for_one(tmp_path):
    """Godot's import turns Jump_Loop into Jump and a loop mode, which a snapshot has to carry."""
    asset = load(mannequin.glb("Idle", "Walk", "Fall"))
    guessed = {}
    for marked in False, True:
        clips = [
            replace(c, name="Jump", marked_as_loop=marked) if c.name == "Fall" else c for c in asset.clips
        ]
        write_glb(tmp_path / "hero.glb", asset.skeleton, clips)
        jump = next(clip for clip in mm.bake(tmp_path / "hero.glb").clips if clip.name == "Jump")
        guessed[marked] = jump.loop, "fall" in jump.tags
    assert guessed == {False: (False, False), True: (True, True)}


def test_the_controller_runs_at_the_slower_of_two_running_loops():
    gaits = {"idle": 0, "walk": 1.4, "jog": 4, "sprint": 7}
    database = walker.database(*(walker.take(name, (0, 0, speed)) for name, speed in gaits.items()))
    assert (paces(database)["walk"], paces(database)["run"]) == (1.4, 4)
