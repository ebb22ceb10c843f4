"""Damaged sources, and files cut short.

What a game loads is fuzzed under sanitizers, in test_sanitizers.py.
"""

import json
import re
import subprocess
import sys

import pytest

import motion_match as mm
from motion_match import assets
from motion_match.baker.documents.loading import read_recipe
from motion_match.runtime.debugging import file_format
from tests import walker
from tests.hardening.fuzz import sources, stored
from tests.hardening.sanitized import ROOT
from tests.pycore.assets.gltf_files import swinging_leg
from tests.pycore.cels.test_bad_input import WALK

DATABASE = walker.database(walker.take("walk", (0, 0, 1), rate=4))


@pytest.mark.parametrize(
    ("targets", "cases"), [(["gltf", "bvh", "atlas"], 600), (["profile"], 40), (["mocap"], 12)]
)
def test_damaged_sources_work_or_are_refused(targets, cases):
    command = [sys.executable, "-m", "tests.hardening.fuzz", f"--cases={cases}", *targets]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-6000:]
    assert len(re.findall(r"[1-9]\d* worked, [1-9]\d* refused", done.stdout)) == len(targets)


def short_recording():
    hero = mm.Character(DATABASE)
    recorder = mm.Recorder(hero, 1)
    for _ in range(3):
        hero.update(0.1, (0, 0, 1))
    return recorder.recording()


FILES = {
    "a.mmdb": (DATABASE.save, mm.load),
    "a.mmrec": (lambda path: short_recording().save(path), mm.Recording.load),
    "a.gltf": (swinging_leg().save, assets.load),
    "a.cels.json": (lambda path: path.write_text(json.dumps(WALK)), mm.CelGraph.load),
    "profile.json": (lambda path: path.write_text(json.dumps(sources.PROFILE)), read_recipe),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_at_any_length_is_refused_by_name(tmp_path, name):
    (write, read), path = FILES[name], tmp_path / name
    write(path)
    with path.open("r+b") as file:
        for length in reversed(range(path.stat().st_size)):
            file.truncate(length)
            with pytest.raises(mm.MotionMatchError, match=name):
                read(path)


def test_a_state_cut_at_any_length_is_refused():
    hero = mm.Character(DATABASE)
    whole = hero.save()
    for length in range(len(whole)):
        with pytest.raises(mm.MotionMatchError, match="saved state"):
            hero.restore(whole[:length])


def test_a_database_cut_at_any_length_and_sealed_again_is_refused():
    manifest, body = stored.opened_database(bytes(DATABASE._data))
    assert mm.Database(stored.sealed_database(manifest, body)).clips == DATABASE.clips
    for length in range(max(offset + size for offset, size, _ in manifest["sections"].values())):
        with pytest.raises(mm.MotionMatchError, match="lies outside the file"):
            mm.Database(stored.sealed_database(manifest, body[:length]))


def test_a_tape_cut_at_any_length_and_sealed_again_replays_its_whole_frames(tmp_path):
    short_recording().save(path := tmp_path / "a.mmrec")
    manifest, tape = file_format.unpack(path.read_bytes(), "")
    lengths = set()
    for length in range(0, len(tape), 4):
        path.write_bytes(file_format.pack(manifest, tape[:length]))
        try:
            recording = mm.Recording.load(path)
        except mm.MotionMatchError as error:
            assert "damaged" in str(error)
        else:
            lengths.add(len(recording))
            assert mm.Replay(recording, DATABASE).compare().identical
    assert lengths == {1, 2}
